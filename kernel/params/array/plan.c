#include "kernel/params/array/plan.h"

#include "kernel/params/array/cover.h"

cm_status plan_rows(job *job, const tuple_criterion *criterion, row_kind kind, array_budget *limit,
                    suite *rows) {
  arena *scratch = arena_child(job->arena);
  NEED(scratch);
  array_task work;
  TRY(task_open(job, scratch, criterion, kind, &work));
  TRY(task_demand_criterion(&work));
  TRY(cover_task(&work, limit, rows));
  arena_free(scratch);
  return CM_OK;
}

static cm_status copy_rows(arena *arena, const suite *rows, suite *copy) {
  *copy = (suite){.arena = arena, .width = rows->width};
  for (size_t r = 0; r < rows->tests.count; r++)
    TRY(suite_add_copy(copy, &rows->tests.items[r]));
  return CM_OK;
}

/* For each different row of the group's own array, the wire that says that a row has it. */
static cm_status wire_group_rows(array_task *whole, const group *group, const suite *rows,
                                 wire_list *wires) {
  const tuple_criterion *criterion = whole->criterion;
  map seen = {.arena = rows->arena};
  wire_list cells = {0};
  for (size_t r = 0; r < rows->tests.count; r++) {
    const cell *values = rows->tests.items[r].cells;
    bool usable = !criterion_row_is_negative(criterion, values);
    cells.count = 0;
    for (size_t i = 0; i < group->members.count; i++) {
      uint32_t p = group->members.items[i];
      usable &= values[p] != CELL_NONE;
      if (usable && criterion->orders[p])
        PUSH(rows->arena, cells, params_holds(criterion->model, p, values[p]));
    }
    uint32_t index = (uint32_t)wires->count;
    if (!usable || !cells.count)
      continue;
    TRY(map_intern(&seen, (slice){(const char *)cells.items, cells.count * sizeof(wire)}, &index));
    if (index == wires->count)
      PUSH(whole->arena, *wires, circuit_fold(&whole->logic, GATE_AND, cells.items, cells.count));
  }
  return CM_OK;
}

/* For a task that comes before --time has settled on an effort, and so cannot depend on it. */
static array_budget usual_budget(const array_budget *limit, search_budget *usual) {
  *usual = (search_budget){.effort = limit->allowed->effort > 0};
  return (array_budget){usual, .share = limit->share, .seed = limit->seed, .alone = limit->alone};
}

/* Makes the rows of a sub-model's array the values of one factor. */
static cm_status add_submodel(array_task *whole, const group *group, const array_budget *limit,
                              const suite *kept, demand *units) {
  arena *scratch = arena_child(whole->arena);
  NEED(scratch);
  array_budget own = usual_budget(limit, &(search_budget){0});
  array_task part;
  suite rows;
  wire_list wires = {0};
  TRY(copy_rows(scratch, kept, &rows));
  TRY(task_open(whole->job, scratch, whole->criterion, POSITIVE_ROWS, &part));
  TRY(task_demand_group(&part, group));
  TRY(cover_task(&part, &own, &rows));
  TRY(wire_group_rows(whole, group, &rows, &wires));
  arena_free(scratch);
  if (!wires.count)
    return CM_OK;
  PUSH(whole->arena, units->factors, (uint32_t)whole->factors.count);
  return task_derive(whole, &wires, false);
}

/* As PICT does it: each sub-model takes only the rows of its own array, and those combine with the
   other parameters like values. What this leaves uncovered is for the next task. */
static cm_status combine_submodels(job *job, const tuple_criterion *criterion, array_budget *limit,
                                   suite *rows) {
  const params *model = criterion->model;
  arena *scratch = arena_child(job->arena);
  NEED(scratch);
  array_task whole;
  demand units = {.strength = criterion->strength};
  TRY(task_open(job, scratch, criterion, POSITIVE_ROWS, &whole));
  for (uint32_t p = 0; p < model->parameters.count; p++)
    if (criterion->orders[p] && !criterion_in_submodel(criterion, p))
      PUSH(scratch, units.factors, p);
  for (size_t g = 0; g < model->groups.count; g++)
    if (!model->groups.items[g].plain)
      TRY(add_submodel(&whole, &model->groups.items[g], limit, rows, &units));
  PUSH(scratch, whole.demands, units);
  TRY(task_demand_criterion(&whole));
  TRY(cover_task(&whole, limit, rows));
  arena_free(scratch);
  return CM_OK;
}

static cm_status is_complete(job *job, const tuple_criterion *criterion, const array_budget *limit,
                             const suite *rows, bool *complete) {
  arena *scratch = arena_child(job->arena);
  NEED(scratch);
  array_budget own = usual_budget(limit, &(search_budget){0});
  suite trial;
  TRY(copy_rows(scratch, rows, &trial));
  TRY(plan_rows(job, criterion, POSITIVE_ROWS, &own, &trial));
  *complete = trial.tests.count == rows->tests.count;
  arena_free(scratch);
  return CM_OK;
}

/* The first search that runs out of time fixes the effort, so it leaves as much for the others. */
cm_status plan_array(job *job, const tuple_criterion *criterion, array_budget *limit, suite *rows) {
  double deadline = limit->allowed->deadline;
  bool kept = rows->tests.count > 0, complete = false;
  if (criterion->has_submodels && kept)
    TRY(is_complete(job, criterion, limit, rows, &complete));
  if (criterion->has_submodels && !complete) {
    budget_share(limit->allowed, deadline, 2 + criterion->has_negatives);
    TRY(combine_submodels(job, criterion, limit, rows));
  }
  budget_share(limit->allowed, deadline, 1 + criterion->has_negatives);
  TRY(plan_rows(job, criterion, POSITIVE_ROWS, limit, rows));
  bool minimal = rows->minimal && !kept && !criterion->has_submodels;
  uint64_t fewest = rows->lower_bound;
  if (criterion->has_negatives) {
    budget_share(limit->allowed, deadline, 1);
    TRY(plan_rows(job, criterion, ANY_ROWS, limit, rows));
    fewest += rows->lower_bound;
  }
  rows->minimal &= minimal;
  rows->lower_bound = kept || criterion->has_submodels ? 0 : fewest;
  return CM_OK;
}
