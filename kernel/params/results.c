#include "kernel/params/results.h"

#include "kernel/params/row_solver.h"

struct result_finder {
  const params *model;
  solver *sat;
  wire *assumed;
};

cm_status results_open(job *job, arena *arena, const params *model, result_finder **opened) {
  result_finder *finder;
  ALLOC(arena, finder, 1);
  finder->model = model;
  ALLOC(arena, finder->assumed, model->parameters.count + 1);
  TRY(row_solver_open(job, arena, model, &finder->sat));
  *opened = finder;
  return CM_OK;
}

cm_status results_find(result_finder *finder, cell *values, bool *valid) {
  const params *model = finder->model;
  const parameter *parameters = model->parameters.items;
  size_t inputs = 0;
  for (size_t p = 0; p < model->parameters.count; p++)
    if (!parameters[p].result)
      finder->assumed[inputs++] = params_holds(model, p, values[p]);
  TRY(solver_solve(finder->sat, finder->assumed, inputs, valid));
  for (size_t p = 0; p < model->parameters.count; p++)
    if (parameters[p].result)
      values[p] = *valid ? solved_value(finder->sat, &parameters[p]) : CELL_NONE;
  for (size_t p = 0; p < model->parameters.count && *valid; p++) {
    if (!parameters[p].result)
      continue;
    bool open;
    finder->assumed[inputs] = wire_not(params_holds(model, p, values[p]));
    TRY(solver_solve(finder->sat, finder->assumed, inputs + 1, &open));
    if (open)
      values[p] = CELL_NONE;
  }
  return CM_OK;
}
