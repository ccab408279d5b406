/* Every strategy side by side. */
#include <inttypes.h>

#include "api/call.h"
#include "api/choose.h"
#include "api/idle_options.h"
#include "api/produce.h"
#include "io/write/report/comparison.h"
#include "kernel/suite/keep.h"
#include "kernel/suite/sample.h"

enum { MOST_MEASURED = 100000, MOST_MEASURED_STEPS = 5000000 };
enum { SMALL_SUITE = 50, DRAWS_FOR_A_SMALL_SUITE = 5 };

/* Keeps tests while they can still be measured, and counts them all. */
typedef struct gatherer {
  const request *request;
  strategy_result *result;
  suite tests;
} gatherer;

static bool can_measure(const strategy_result *result) {
  return result->size <= MOST_MEASURED && result->steps <= MOST_MEASURED_STEPS;
}

static cm_status gather_test(void *context, const test *test) {
  return suite_add_copy(&((gatherer *)context)->tests, test);
}

static cm_status gather(void *context, const batch *batch, arena *scratch, const buffer *bytes) {
  (void)bytes;
  gatherer *into = context;
  into->result->size += batch->count;
  for (size_t i = 0; batch->tests && i < batch->count; i++)
    into->result->steps += batch->tests[i].step_count;
  if (!can_measure(into->result))
    return CM_OK;
  return batch_visit(batch, into->request->columns, scratch, gather_test, into);
}

/* Adds what a random suite of the same size covers to `sum`, which has the suite's own measures. */
static cm_status add_random_draw(const request *request, uint64_t draw, const suite *like,
                                 coverage *sum) {
  const kind_row *kind = kind_of(request->model);
  suite random = {request->job->arena, .width = like->width};
  coverage found = {request->job->arena, .all_measures = true};
  TRY(sample_distinct(kind, request, like, request->settings->seed + draw, &random));
  TRY(kind->judge(request, &random, &found));
  for (size_t i = 0; i < sum->measures.count; i++) {
    const measure *reached = find_measure(&found, sum->measures.items[i].name);
    sum->measures.items[i].covered += reached ? reached->covered : 0;
  }
  return CM_OK;
}

static cm_status measure_suite(const request *request, const suite *tests,
                               strategy_result *result) {
  coverage *mean = &result->random;
  TRY(kind_of(request->model)->judge(request, tests, &result->own));
  for (size_t i = 0; i < result->own.measures.count; i++) {
    const measure *own = &result->own.measures.items[i];
    PUSH(mean->arena, mean->measures, (measure){own->name, .total = own->total});
  }
  /* Luck plays a large part in a small suite. */
  uint64_t draws = tests->tests.count <= SMALL_SUITE ? DRAWS_FOR_A_SMALL_SUITE : 1;
  for (uint64_t draw = 0; draw < draws; draw++)
    TRY(add_random_draw(request, draw, tests, mean));
  for (size_t i = 0; i < mean->measures.count; i++)
    mean->measures.items[i].covered = (mean->measures.items[i].covered + draws / 2) / draws;
  return CM_OK;
}

static cm_status try_strategy(const request *request, const strategy_row *strategy, arena *results,
                              strategy_result *result) {
  natural size = {0};
  if (strategy->size) {
    TRY(strategy->size(request, &size));
    NEED(result->tests = natural_text(results, &size));
  }
  if (natural_clamp(&size) > MOST_MEASURED) {
    result->note = "counted, and too large to run here";
    return CM_OK;
  }
  gatherer into = {request, result, {request->job->arena, .width = request->columns->count}};
  NEED(into.tests.arena = arena_child(request->job->arena));
  double start = clock_seconds();
  TRY(produce_stream(request, &(sink){&into, .commit = gather}));
  result->seconds = clock_seconds() - start;
  NEED(result->tests = text_format(results, "%" PRIu64, result->size));
  if (can_measure(result))
    return measure_suite(request, &into.tests, result);
  result->note = "too large to measure here";
  return CM_OK;
}

/* A strategy's refusal becomes its note; its other messages belong to `generate`. */
static void keep_first_error(void *context, const cm_message *message) {
  buffer *reason = context;
  if (message->level == CM_ERROR && !reason->size)
    buffer_text(reason, message->text);
}

/* Runs one strategy on memory of its own, which is freed before the next. */
static cm_status try_apart(request request, const strategy_row *strategy, const suite *old,
                           strategy_result *result) {
  job *job = request.job;
  arena *results = job->arena, *own;
  buffer reason = {.arena = arena_child(results)};
  NEED(reason.arena);
  NEED(own = arena_child(results));
  coverage empty = {results, .all_measures = true};
  *result = (strategy_result){strategy->choice.name, .seconds = -1, .own = empty, .random = empty};
  cm_message_callback *on_message = job->on_message;
  void *context = job->message_context;
  job->on_message = keep_first_error;
  job->message_context = &reason;
  job->arena = own;
  cm_status status = produce_use(&request, strategy);
  if (status == CM_OK && old)
    status = keep_valid_tests(kind_of(request.model), strategy, old, &request);
  if (status == CM_OK)
    status = try_strategy(&request, strategy, results, result);
  report_unshown(job);
  job->arena = results;
  job->on_message = on_message;
  job->message_context = context;
  job->summary.size = 0;
  arena_free(own);
  NEED(buffer_string(&reason));
  if (status == CM_OVER_LIMIT || status == CM_INVALID) {
    result->note = reason.bytes;
    result->own = result->random = empty;
    return CM_OK;
  }
  return status == CM_OK || !reason.size ? status : fail(job, status, "%s", reason.bytes);
}

static cm_status compare(cm_job *handle, const model *model, const cm_output *output) {
  static const char *const formats[] = {"table", "csv", "json", "html", NULL};
  static comparison_writer *const writers[] = {write_comparison_table, write_comparison_csv,
                                               write_comparison_json, write_comparison_html};
  request request;
  size_t format = 0;
  TRY(call_begin(handle, model, &request));
  if (output)
    TRY(choose_report_format(&request, output->name, formats, &format));
  TRY(require_no_conflict(kind_of(model), &request));
  warn_of_idle_options(&request, "compare", NULL);
  suite *old;
  TRY(produce_read_old(&request, &old));
  report_unshown(request.job);
  arena *arena = request.job->arena;
  strategy_results results = {0};
  const kind_row *kind = kind_of(model);
  for (const strategy_row *each = kind->strategies; each < kind->strategies + kind->strategy_count;
       each++)
    if (!each->suits || each->suits(model)) {
      PUSH(arena, results, (strategy_result){0});
      TRY(try_apart(request, each, old, &results.items[results.count - 1]));
    }
  TRY(answers_add_comparison(&handle->answers, &results));
  summarize(request.job, "%zu strategies compared", results.count);
  if (!output)
    return CM_OK;
  buffer text = {.arena = arena};
  TRY(writers[format](&request, &results, &text));
  return call_write(output, &text);
}

cm_status cm_compare(cm_job *job, const cm_model *model, const cm_output *output) {
  return call_end(job, compare(job, model, output));
}
