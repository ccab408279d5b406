#include "kernel/machine/requirements.h"

#include "base/bits.h"
#include "base/union_find.h"

/* Ties the tree's variables to each other and to `other`, which may be NO_INDEX. */
static uint32_t tie(uint32_t *ties, const term *tree, uint32_t other) {
  if (!tree)
    return other;
  if (tree->op != TERM_VARIABLE)
    return tie(ties, tree->right, tie(ties, tree->left, other));
  uint32_t own = (uint32_t)tree->number;
  if (ties[own] == NO_INDEX)
    ties[own] = own;
  if (other != NO_INDEX)
    set_unite(ties, own, other);
  return own;
}

cm_status requirements_open(job *job, const machine *machine, requirement_solver *data) {
  *data = (requirement_solver){.answers = {.arena = job->arena}};
  size_t count = machine->variables.count;
  TRY(data_model_open(job, job->arena, machine, NULL, &data->logic));
  ALLOC(job->arena, data->ties, count);
  memset(data->ties, 0xff, count * sizeof *data->ties);
  for (size_t i = 0; i < machine->requirements.count; i++)
    tie(data->ties, machine->requirements.items[i].condition, NO_INDEX);
  for (uint32_t i = 0; i < count; i++)
    if (data->ties[i] != NO_INDEX)
      data->ties[i] = set_find(data->ties, i);
  return CM_OK;
}

/* Adds the values that are set to what is assumed already. */
static cm_status solve_with(requirement_solver *data, const cell *values, bool *possible) {
  job *job = data->logic.job;
  const params *model = &data->logic.model;
  if (!data->sat) {
    TRY(solver_open(job, job->arena, &model->logic, &data->sat));
    solver_require(data->sat, model->well_formed);
    for (size_t i = 0; i < model->constraints.count; i++)
      solver_require(data->sat, model->constraints.items[i].holds);
  }
  for (size_t i = 0; i < model->parameters.count; i++)
    if (values[i] != CELL_NONE)
      PUSH(job->arena, data->assumed, value_wire(&data->logic, i, values[i]));
  return solver_solve(data->sat, data->assumed.items, data->assumed.count, possible);
}

cm_status requirements_allow(requirement_solver *data, const cell *values, bool *allowed) {
  const params *model = &data->logic.model;
  *allowed = true;
  if (!model->constraints.count)
    return CM_OK;
  slice key = {(const char *)values, model->parameters.count * sizeof *values};
  uint32_t known = map_find(&data->answers, key);
  if (known != NO_INDEX) {
    *allowed = known;
    return CM_OK;
  }
  data->assumed.count = 0;
  TRY(solve_with(data, values, allowed));
  known = *allowed;
  return map_intern(&data->answers, key, &known);
}

cm_status requirements_complete(requirement_solver *data, const uint32_t *steps, size_t count,
                                const uint64_t *wanted, cell *values, bool *possible) {
  arena *lasting = data->logic.job->arena, *scratch = arena_child(lasting);
  NEED(scratch);
  constraint_list guards = {0};
  TRY(guards_along(&data->logic, steps, count, scratch, &guards));
  data->assumed.count = 0;
  for (size_t i = 0; i < guards.count; i++)
    PUSH(lasting, data->assumed, guards.items[i].holds);
  arena_free(scratch);
  TRY(solve_with(data, values, possible));
  for (size_t i = 0; *possible && i < data->logic.model.parameters.count; i++) {
    size_t value_count = data->logic.model.parameters.items[i].values.count;
    for (cell value = 0; bit_get(wanted, i) && values[i] == CELL_NONE; value++)
      if (value + 1U == value_count || solver_value(data->sat, value_wire(&data->logic, i, value)))
        values[i] = value;
  }
  return CM_OK;
}
