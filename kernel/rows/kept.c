#include "kernel/rows/kept.h"

#include "kernel/array/validity.h"
#include "kernel/rows/finish.h"
#include "kernel/rows/row_solver.h"

typedef struct keeper {
  const request *request;
  kept_rows *kept;
  solver *sat;
  wire *wires;
} keeper;

/* Sets the wires of the inputs that the test has, and returns how many those are. */
static size_t list_inputs(const keeper *keep, const test *row) {
  const params *model = &keep->request->model->params;
  size_t count = 0;
  for (size_t p = 0; p < model->parameters.count; p++) {
    cell v = column_value(&keep->request->columns->items[p], row->cells[p]);
    if (v != CELL_NONE && !model->parameters.items[p].result)
      keep->wires[count++] = params_holds(model, p, v);
  }
  return count;
}

/* Takes the first valid values, which keeps the result free of the solver's whims. */
static cm_status complete(keeper *keep, test *row) {
  const params *model = &keep->request->model->params;
  size_t count = list_inputs(keep, row);
  for (size_t p = 0; p < model->parameters.count; p++) {
    if (row->cells[p] != CELL_NONE || model->parameters.items[p].result)
      continue;
    bool possible = false;
    for (cell v = 0; !possible; v++) {
      keep->wires[count] = params_holds(model, p, v);
      TRY(solver_solve(keep->sat, keep->wires, count + 1, &possible));
      row->cells[p] = v;
    }
    count++;
  }
  return CM_OK;
}

static cm_status keep_test(keeper *keep, const test *old) {
  kept_rows *kept = keep->kept;
  TRY(suite_add_copy(&kept->tests, old));
  test *row = &kept->tests.tests.items[kept->tests.tests.count - 1];
  TRY(complete(keep, row));
  wire same = circuit_fold(&kept->rest.logic, GATE_AND, keep->wires, list_inputs(keep, row));
  PUSH(keep->request->job->arena, kept->rest.constraints,
       (constraint){.label = "--keep", .holds = wire_not(same)});
  return kept->rest.logic.status;
}

static cm_status keep_valid_tests(keeper *keep, arena *scratch) {
  const request *request = keep->request;
  const suite *old = request->kept;
  suite values;
  row_list rows;
  inspector check;
  bool *valid;
  ALLOC(scratch, valid, old->tests.count);
  TRY(input_values(scratch, request->columns, old->width, old, &values));
  TRY(list_rows(scratch, &values, &rows));
  TRY(inspector_open(request->job, scratch, &request->model->params, &check));
  TRY(inspect_rows(&check, rows, valid));
  for (size_t t = 0; t < old->tests.count; t++) {
    keep->kept->last_id = MAX(keep->kept->last_id, old->tests.items[t].id);
    const char *reason;
    if (valid[t]) {
      TRY(keep_test(keep, &old->tests.items[t]));
      continue;
    }
    TRY(explain_invalid(&check, rows.items[t], &reason));
    warn(request->job, "dropped-test", NOWHERE, "kept %s is dropped: it %s",
         name_of_test(old, t).text, reason);
  }
  return CM_OK;
}

cm_status keep_rows(const request *request, kept_rows *kept) {
  job *job = request->job;
  const params *model = &request->model->params;
  *kept = (kept_rows){.tests = {job->arena, .width = model->parameters.count}, .rest = *model};
  if (!request->kept)
    return CM_OK;
  TRY(circuit_copy(job->arena, &model->logic, &kept->rest.logic));
  kept->rest.constraints = (constraint_list){0};
  for (size_t c = 0; c < model->constraints.count; c++)
    PUSH(job->arena, kept->rest.constraints, model->constraints.items[c]);

  arena *scratch = arena_child(job->arena);
  NEED(scratch);
  keeper keep = {.request = request, .kept = kept};
  ALLOC(scratch, keep.wires, model->parameters.count);
  TRY(row_solver_open(job, scratch, model, &keep.sat));
  TRY(keep_valid_tests(&keep, scratch));
  arena_free(scratch);
  return finish_rows(job, model, request->columns, &kept->tests);
}
