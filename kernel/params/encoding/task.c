#include "kernel/params/encoding/task.h"

#include "kernel/logic/subsumption.h"

cm_status task_derive(array_task *task, const wire_list *wires, bool exclusive) {
  TRY(task->logic.status);
  value *values;
  ALLOC(task->arena, values, wires->count);
  for (size_t v = 0; v < wires->count; v++)
    values[v] = (value){.holds = wires->items[v], .weight = 1};
  PUSH(task->arena, task->factors, (factor){values, wires->count, exclusive});
  return CM_OK;
}

/* For each parameter with negative values, the wire that says that it has one. */
static cm_status list_negatives(array_task *task, wire_list *negatives) {
  wire_list own = {0};
  for (size_t f = 0; f < task->factors.count; f++) {
    const factor *each = &task->factors.items[f];
    own.count = 0;
    for (size_t v = 0; v < each->count; v++)
      if (each->values[v].negative)
        PUSH(task->arena, own, each->values[v].holds);
    if (own.count)
      PUSH(task->arena, *negatives, circuit_fold(&task->logic, GATE_OR, own.items, own.count));
  }
  return task->logic.status;
}

static cm_status restrict_negatives(array_task *task, row_kind kind) {
  wire_list negatives = {0};
  TRY(list_negatives(task, &negatives));
  wire none = wire_not(circuit_fold(&task->logic, GATE_OR, negatives.items, negatives.count));
  if (kind == POSITIVE_ROWS) {
    PUSH(task->arena, task->required, none);
    return task->logic.status;
  }
  /* A factor for which parameter is the negative one allows no second, and propagates at once. */
  PUSH(task->arena, negatives, none);
  return task_derive(task, &negatives, true);
}

cm_status task_open(job *job, arena *arena, const tuple_criterion *criterion, row_kind kind,
                    array_task *opened) {
  const params *model = criterion->model;
  *opened = (array_task){.job = job, .arena = arena, .criterion = criterion};
  TRY(circuit_copy(arena, &model->logic, &opened->logic));
  for (size_t p = 0; p < model->parameters.count; p++) {
    const parameter *each = &model->parameters.items[p];
    PUSH(arena, opened->factors,
         (factor){.values = each->values.items, .count = each->values.count});
  }
  constraint_list essential;
  TRY(list_essential(arena, &model->logic, &model->constraints, &essential));
  for (size_t i = 0; i < essential.count; i++)
    PUSH(arena, opened->required, essential.items[i].holds);
  return criterion->has_negatives ? restrict_negatives(opened, kind) : CM_OK;
}

cm_status task_demand_group(array_task *task, const group *group) {
  demand added = {.strength = criterion_group_order(task->criterion, group)};
  for (size_t i = 0; i < group->members.count; i++)
    if (task->criterion->orders[group->members.items[i]])
      PUSH(task->arena, added.factors, group->members.items[i]);
  PUSH(task->arena, task->demands, added);
  return CM_OK;
}

/* For each order that some parameter has, the parameters of at least that order. */
static cm_status demand_orders(array_task *task) {
  const tuple_criterion *criterion = task->criterion;
  size_t count = criterion->model->parameters.count;
  bool *in_use;
  ALLOC(task->arena, in_use, criterion->highest + 1);
  for (size_t p = 0; p < count; p++)
    in_use[MIN(criterion->orders[p], criterion->highest)] = true;
  for (size_t order = 1; order <= criterion->highest; order++) {
    demand added = {.strength = order};
    for (uint32_t p = 0; in_use[order] && p < count; p++)
      if (criterion->orders[p] >= order)
        PUSH(task->arena, added.factors, p);
    if (added.factors.count)
      PUSH(task->arena, task->demands, added);
  }
  return CM_OK;
}

cm_status task_demand_criterion(array_task *task) {
  const tuple_criterion *criterion = task->criterion;
  const params *model = criterion->model;
  TRY(demand_orders(task));
  for (size_t g = 0; criterion->members && g < model->groups.count; g++)
    TRY(task_demand_group(task, &model->groups.items[g]));
  demand results = {.strength = 1};
  for (uint32_t p = 0; p < model->parameters.count; p++)
    if (model->parameters.items[p].result)
      PUSH(task->arena, results.factors, p);
  PUSH(task->arena, task->demands, results);
  return CM_OK;
}
