#include "kernel/params/row_solver.h"

#include "kernel/logic/conflict.h"

cm_status row_solver_open(job *job, arena *arena, const params *model, solver **opened) {
  TRY(solver_open(job, arena, &model->logic, opened));
  solver_require(*opened, model->well_formed);
  for (size_t c = 0; c < model->constraints.count; c++)
    solver_require(*opened, model->constraints.items[c].holds);
  return CM_OK;
}

cell solved_value(const solver *sat, const parameter *solved) {
  cell found = 0;
  while (!solver_value(sat, solved->values.items[found].holds))
    found++;
  return found;
}

cm_status unconstrained_solver(conflict_finder *why, solver **sat) {
  if (!why->sat) {
    TRY(solver_open(why->job, why->arena, &why->model->logic, &why->sat));
    solver_require(why->sat, why->model->well_formed);
  }
  *sat = why->sat;
  return CM_OK;
}

cm_status explain_conflict(conflict_finder *why, const wire *ruled_out, size_t count,
                           const char **lines) {
  solver *sat;
  TRY(unconstrained_solver(why, &sat));
  arena *scratch = arena_child(why->arena);
  NEED(scratch);
  index_list culprits;
  TRY(find_conflict(scratch, sat, &why->model->constraints, ruled_out, count, &culprits));
  NEED(*lines = conflict_labels(why->arena, &why->model->constraints, &culprits));
  arena_free(scratch);
  return CM_OK;
}

cm_status mark_constrained(arena *arena, const params *model, bool **marked) {
  const circuit *logic = &model->logic;
  bool *marks;
  ALLOC(arena, marks, logic->gates.count);
  for (size_t c = 0; c < model->constraints.count; c++)
    marks[wire_gate(model->constraints.items[c].holds)] = true;
  for (size_t g = logic->gates.count; g--;)
    for (size_t o = 0; marks[g] && o < logic->gates.items[g].count; o++)
      marks[wire_gate(gate_operands(logic, &logic->gates.items[g])[o])] = true;
  *marked = marks;
  return CM_OK;
}

bool parameter_is_marked(const parameter *checked, const bool *marked) {
  for (size_t v = 0; v < checked->values.count; v++)
    if (marked[wire_gate(checked->values.items[v].holds)])
      return true;
  return false;
}
