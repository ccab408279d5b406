#include "kernel/params/row_solver.h"

#include "kernel/logic/subsumption.h"

cm_status row_solver_open(job *job, arena *arena, const params *model, solver **opened) {
  TRY(solver_open(job, arena, &model->logic, opened));
  solver_require(*opened, model->well_formed);
  constraint_list required;
  TRY(list_essential(arena, &model->logic, &model->constraints, &required));
  for (size_t i = 0; i < required.count; i++)
    solver_require(*opened, required.items[i].holds);
  return CM_OK;
}

cell solved_value(const solver *sat, const parameter *solved) {
  cell found = 0;
  while (!solver_value(sat, solved->values.items[found].holds))
    found++;
  return found;
}

cm_status mark_constrained(arena *arena, const params *model, bool **marked) {
  ALLOC(arena, *marked, model->logic.gates.count);
  for (size_t c = 0; c < model->constraints.count; c++)
    (*marked)[wire_gate(model->constraints.items[c].holds)] = true;
  circuit_mark_cone(&model->logic, *marked);
  return CM_OK;
}

bool parameter_is_marked(const parameter *checked, const bool *marked) {
  for (size_t v = 0; v < checked->values.count; v++)
    if (marked[wire_gate(checked->values.items[v].holds)])
      return true;
  return false;
}
