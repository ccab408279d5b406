#include "kernel/params/kept.h"

#include "kernel/params/finish.h"
#include "kernel/params/row_solver.h"
#include "kernel/params/strategies.h"
#include "kernel/params/validity.h"

cm_status params_screen(const request *request, const suite *tests, const char **reasons) {
  arena *scratch = arena_child(request->job->arena);
  NEED(scratch);
  suite values;
  row_validator check;
  bool *valid;
  TRY(input_values(scratch, request->columns, tests->width, tests, &values));
  TRY(row_validator_open(request->job, scratch, &request->model->params, &check));
  TRY(validate_suite(&check, &values, &valid));
  for (size_t r = 0; r < values.tests.count; r++)
    if (!valid[r]) {
      TRY(explain_invalid(&check, values.tests.items[r].cells, &reasons[r]));
      NEED(reasons[r] = text_format(request->job->arena, "it %s", reasons[r]));
    }
  arena_free(scratch);
  return CM_OK;
}

cm_status add_kept_rows(const request *request, suite *tests) {
  const layout *columns = request->columns;
  if (!request->kept)
    return CM_OK;
  arena *scratch = arena_child(request->job->arena);
  NEED(scratch);
  suite values;
  row_validator check;
  bool *right = NULL;
  TRY(plain_values(scratch, columns, columns->count, request->kept, &values));
  TRY(row_validator_open(request->job, scratch, &request->model->params, &check));
  if (params_result_count(check.model))
    TRY(validate_suite(&check, &values, &right));
  for (size_t r = 0; r < values.tests.count; r++) {
    test row = request->kept->tests.items[r];
    row.cells = values.tests.items[r].cells;
    for (size_t c = 0; right && !right[r] && c < columns->count; c++)
      if (columns->items[c].expected)
        row.cells[c] = CELL_NONE;
    TRY(suite_add_copy(tests, &row));
  }
  arena_free(scratch);
  return CM_OK;
}

/* Takes the first valid values, so that the row does not depend on the solver's choices. */
static cm_status complete_row(const params *model, solver *sat, wire *assumed, cell *values) {
  size_t count = 0;
  for (size_t p = 0; p < model->parameters.count; p++)
    if (values[p] != CELL_NONE)
      assumed[count++] = params_holds(model, p, values[p]);
  for (size_t p = 0; p < model->parameters.count; p++) {
    if (values[p] != CELL_NONE || model->parameters.items[p].result)
      continue;
    bool possible = false;
    for (cell v = 0; !possible; v++) {
      assert(v < model->parameters.items[p].values.count);
      assumed[count] = params_holds(model, p, values[p] = v);
      TRY(solver_solve(sat, assumed, count + 1, &possible));
    }
    count++;
  }
  return CM_OK;
}

cm_status params_start(const request *request, suite *tests) {
  const params *model = &request->model->params;
  arena *scratch = arena_child(request->job->arena);
  NEED(scratch);
  solver *sat;
  wire *assumed;
  ALLOC(scratch, assumed, model->parameters.count);
  TRY(row_solver_open(request->job, scratch, model, &sat));
  TRY(add_kept_rows(request, tests));
  for (size_t r = 0; r < tests->tests.count; r++)
    TRY(complete_row(model, sat, assumed, tests->tests.items[r].cells));
  arena_free(scratch);
  return finish_rows(request->job, model, request->columns, tests);
}
