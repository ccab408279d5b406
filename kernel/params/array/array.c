/* The strategies `tway` and `each` for parameter models, and arrays for other kernels. */
#include "kernel/params/array/array.h"

#include "kernel/params/array/plan.h"
#include "kernel/params/array/tway.h"
#include "kernel/params/array/verify.h"
#include "kernel/params/finish.h"
#include "kernel/params/validity.h"
#include "kernel/suite/strategies.h"

/* Of the usual work, for an array that is one of many. */
static const double BRIEF_SHARE = 1.0 / 16;

cm_status covering_array(const request *request, const params *model, size_t strength,
                         suite *rows) {
  job *job = request->job;
  arena *scratch = arena_child(job->arena);
  NEED(scratch);
  const settings *settings = request->settings;
  budget limit = {
      {.effort = settings->effort}, .share = BRIEF_SHARE, .seed = settings->seed, .alone = true};
  suite made = {.arena = scratch, .width = model->parameters.count};
  tuple_criterion criterion;
  TRY(criterion_open(scratch, model, strength, &criterion));
  TRY(plan_array(job, &criterion, &limit, &made));
  TRY(verify_array(job, &criterion, &made));
  for (size_t r = 0; r < made.tests.count; r++)
    TRY(suite_add_copy(rows, &made.tests.items[r]));
  rows->minimal = made.minimal;
  arena_free(scratch);
  return CM_OK;
}

cm_status extend_to_array(const request *request, const params *model, suite *rows) {
  job *job = request->job;
  budget limit = {allowance_of(request->settings), .share = 1, .seed = request->settings->seed};
  tuple_criterion criterion;
  TRY(criterion_of_request(request, job->arena, model, &criterion));
  TRY(plan_array(job, &criterion, &limit, rows));
  allowance_summarize(job, &limit.allowed);
  return verify_array(job, &criterion, rows);
}

/* Appends the test with plain values. Its expected results steer how its empty cells are filled, if
   they can be right; PICT ignores those of a seed. */
static cm_status add_kept(const request *request, row_validator *check, const test *kept,
                          suite *tests) {
  const layout *columns = request->columns;
  TRY(suite_add_copy(tests, kept));
  cell *cells = tests->tests.items[tests->tests.count - 1].cells;
  bool expects = false, right = false;
  for (size_t c = 0; c < columns->count; c++) {
    cells[c] = column_value(&columns->items[c], cells[c]);
    expects |= columns->items[c].expected && cells[c] != CELL_NONE;
  }
  if (expects && !request->settings->as_pict)
    TRY(validate_rows(check, (row_list){&(const cell *){cells}, 1, 1}, &right));
  for (size_t c = 0; c < columns->count && !right; c++)
    if (columns->items[c].expected)
      cells[c] = CELL_NONE;
  return CM_OK;
}

static void restore_spelling(const request *request, const test *kept, test *made) {
  for (size_t c = 0; c < request->columns->count; c++)
    if (kept->cells[c] != CELL_NONE && !request->columns->items[c].expected)
      made->cells[c] = kept->cells[c];
}

/* A result that was right keeps its spelling too. */
static void compare_results(const request *request, size_t index, test *made) {
  const test *kept = &request->kept->tests.items[index];
  for (size_t c = 0; c < request->columns->count; c++) {
    const column *each = &request->columns->items[c];
    if (!each->expected || kept->cells[c] == CELL_NONE)
      continue;
    if (column_value(each, kept->cells[c]) == column_value(each, made->cells[c]))
      made->cells[c] = kept->cells[c];
    else if (!request->settings->as_pict)
      warn(request->job, "corrected-test", NOWHERE, "kept %s now expects %s = %s",
           name_of_test(request->kept, index).text, each->name, column_text(each, made->cells[c]));
  }
}

cm_status params_tway(const request *request, suite *tests) {
  const params *model = &request->model->params;
  arena *scratch = arena_child(request->job->arena);
  NEED(scratch);
  index_list origins;
  row_validator check;
  TRY(row_validator_open(request->job, scratch, model, &check));
  TRY(screen_kept(request, scratch, &origins));
  for (size_t r = 0; r < origins.count; r++)
    TRY(add_kept(request, &check, &request->kept->tests.items[origins.items[r]], tests));
  TRY(extend_to_array(request, model, tests));
  for (size_t r = 0; r < origins.count; r++)
    restore_spelling(request, &request->kept->tests.items[origins.items[r]],
                     &tests->tests.items[r]);
  TRY(finish_rows(request->job, model, request->columns, tests));
  for (size_t r = 0; r < origins.count; r++)
    compare_results(request, origins.items[r], &tests->tests.items[r]);
  arena_free(scratch);
  return CM_OK;
}

cm_status params_each(const request *request, suite *tests) {
  struct request each = *request;
  each.strategy = "each";
  return params_tway(&each, tests);
}
