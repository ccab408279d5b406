#include "kernel/params/kept.h"

#include "kernel/params/finish.h"
#include "kernel/params/row_solver.h"
#include "kernel/params/validity.h"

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

/* Takes the first valid values, which keeps the result independent of the solver's choices. */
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
  index_list usable = {0};
  TRY(screen_kept(request, scratch, &usable));
  for (size_t u = 0; u < usable.count; u++)
    TRY(keep_test(&keep, &request->kept->tests.items[usable.items[u]]));
  for (size_t t = 0; t < request->kept->tests.count; t++)
    kept->last_id = MAX(kept->last_id, request->kept->tests.items[t].id);
  arena_free(scratch);
  return finish_rows(job, model, request->columns, &kept->tests);
}
