/* The strategies `tway` and `each` for parameter models, and arrays for other kernels. */
#include "kernel/params/array/array.h"

#include "kernel/params/array/plan.h"
#include "kernel/params/array/tway.h"
#include "kernel/params/array/verify.h"
#include "kernel/params/coverage.h"
#include "kernel/params/finish.h"
#include "kernel/params/kept.h"
#include "kernel/params/strategies.h"
#include "kernel/params/validity.h"

/* Of the usual work, for an array that is one of many. */
static const double BRIEF_SHARE = 1.0 / 16;

cm_status brief_array(job *job, const params *model, size_t strength, uint64_t seed, double effort,
                      suite *rows) {
  arena *scratch = arena_child(job->arena);
  NEED(scratch);
  array_budget limit = {&(search_budget){.effort = effort}, .share = BRIEF_SHARE, .seed = seed,
                        .alone = true};
  suite made = {.arena = scratch, .width = model->parameters.count};
  tuple_criterion criterion;
  TRY(criterion_open(scratch, model, strength, &criterion));
  bool verbose = job->verbose;
  job->verbose = false; /* the caller's phase stands for all its arrays */
  cm_status status = plan_array(job, &criterion, &limit, &made);
  job->verbose = verbose;
  TRY(status);
  TRY(verify_array(job, &criterion, &made));
  for (size_t r = 0; r < made.tests.count; r++)
    TRY(suite_add_copy(rows, &made.tests.items[r]));
  rows->minimal = made.minimal;
  arena_free(scratch);
  return CM_OK;
}

static cm_status extend_by(const request *request, const tuple_criterion *criterion, suite *rows) {
  array_budget limit = {request->budget, .share = 1, .seed = request->settings->seed};
  return plan_array(request->job, criterion, &limit, rows);
}

cm_status extend_to_array(const request *request, const params *model, suite *rows) {
  tuple_criterion criterion;
  TRY(criterion_of_request(request, request->job->arena, model, &criterion));
  TRY(extend_by(request, &criterion, rows));
  return verify_array(request->job, &criterion, rows);
}

static cm_status build_rows(const request *request, const tuple_criterion *criterion,
                            suite *tests) {
  TRY(add_kept_rows(request, tests));
  TRY(extend_by(request, criterion, tests));
  return finish_rows(request->job, criterion->model, request->columns, tests);
}

static cm_status verify_rows(const request *request, const tuple_criterion *criterion,
                             const suite *tests) {
  arena *scratch = arena_child(request->job->arena);
  NEED(scratch);
  suite values;
  TRY(plain_values(scratch, request->columns, tests->width, tests, &values));
  TRY(verify_array(request->job, criterion, &values));
  if (params_result_count(criterion->model)) {
    row_review judge;
    coverage found = {.arena = scratch};
    TRY(review_rows(request, tests, &found, &judge));
    TRY(measure_results(&judge, NULL));
    TRY(require_no_fault(request->job, &found));
    arena_free(judge.arena);
  }
  arena_free(scratch);
  return CM_OK;
}

cm_status params_tway(const request *request, suite *tests) {
  tuple_criterion tuples;
  TRY(criterion_of_request(request, request->job->arena, &request->model->params, &tuples));
  return build_rows(request, &tuples, tests);
}

cm_status params_verify_tway(const request *request, const suite *tests) {
  tuple_criterion tuples;
  TRY(criterion_of_request(request, request->job->arena, &request->model->params, &tuples));
  return verify_rows(request, &tuples, tests);
}

cm_status params_each(const request *request, suite *tests) {
  tuple_criterion values;
  TRY(criterion_plain(request->job->arena, &request->model->params, 1, &values));
  return build_rows(request, &values, tests);
}

cm_status params_verify_each(const request *request, const suite *tests) {
  tuple_criterion values;
  TRY(criterion_plain(request->job->arena, &request->model->params, 1, &values));
  return verify_rows(request, &values, tests);
}
