#include "api/entrant.h"

#include <inttypes.h>

#include "api/produce.h"
#include "api/tables.h"
#include "base/limits.h"
#include "io/read/source.h"
#include "io/read/suite/suite.h"
#include "kernel/suite/keep.h"
#include "kernel/suite/sample.h"
#include "run/child.h"
#include "run/command_words.h"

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
  result->was_made = true;
  NEED(result->tests = text_format(results, "%" PRIu64, result->size));
  if (can_measure(result))
    return measure_suite(request, &into.tests, result);
  result->note = "too large to measure here";
  return CM_OK;
}

/* Tests that do not fit the model count towards the size, and cover nothing. */
static cm_status try_file(request *request, const source *file, arena *results,
                          strategy_result *result) {
  suite tests;
  TRY(read_suite(request, file, SUITE_AS_IT_IS, &result->own, &tests));
  const uint64_t *counts = result->own.counts;
  NEED(result->tests =
           text_format(results, "%" PRIu64, tests.tests.count + counts[FINDING_INVALID]));
  result->size = tests.tests.count;
  result->was_made = !counts[FINDING_INVALID];
  for (size_t i = 0; i < tests.tests.count; i++)
    result->steps += tests.tests.items[i].step_count;
  TRY(measure_suite(request, &tests, result));
  if (counts[FINDING_INVALID] || counts[FINDING_WRONG])
    NEED(result->note = text_format(results, "invalid tests: %s; wrong results: %s",
                                    grouped(counts[FINDING_INVALID]).text,
                                    grouped(counts[FINDING_WRONG]).text));
  return CM_OK;
}

static cm_status run_generator(const request *request, const char *command, strategy_result *result,
                               const source **printed) {
  job *job = request->job;
  const settings *settings = request->settings;
  const char *path = request->model->source->name;
  uint64_t strength = settings->strength ? settings->strength : 2;
  /* A path must not read as an option. */
  placeholder places[] = {
      {"{model}", .value = text_format(job->arena, "%s%s", *path == '-' ? "./" : "", path)},
      {"{seed}", .value = text_format(job->arena, "%" PRIu64, settings->seed)},
      {"{strength}", .value = text_format(job->arena, "%" PRIu64, strength)}};
  text_list arguments = {0};
  child program = {.output.arena = job->arena, .most_output = LIMIT_FILE_BYTES, .own_errors = true};
  NEED(places[0].value && places[1].value && places[2].value);
  TRY(split_command(job, job->arena, "--with", command, places, COUNT_OF(places), &arguments));
  if (!places[0].used)
    PUSH(job->arena, arguments, places[0].value);
  PUSH(job->arena, arguments, NULL);
  cm_status status = child_run(job, &program, arguments.items, slice_of(""), settings->timeout);
  TRY(status == CM_IO_ERROR ? CM_INVALID : status);
  result->seconds = program.seconds;
  if (!child_succeeded(&program) || program.cut)
    return invalid(job, NOWHERE, "%s",
                   program.cut ? "too much output" : child_ending_text(&program).text);
  return source_decode(job, job->arena, "its output",
                       (slice){program.output.bytes, program.output.size}, NULL, printed);
}

static cm_status try_entrant(request *request, const entrant *tried, const suite *old,
                             arena *results, strategy_result *result) {
  job *job = request->job;
  const source *file;
  if (!tried->strategy) {
    request->strategy = tried->name;
    TRY(tried->command
            ? run_generator(request, tried->command, result, &file)
            : source_load(job, job->arena, tried->name, request->settings->encoding, &file));
    return try_file(request, file, results, result);
  }
  TRY(produce_use(request, tried->strategy));
  if (old)
    TRY(keep_valid_tests(kind_of(request->model), tried->strategy, old, request));
  return try_strategy(request, tried->strategy, results, result);
}

/* An entrant's refusal becomes its note; its other messages belong to `generate`. */
static void keep_first_error(void *context, const cm_message *message) {
  buffer *reason = context;
  if (message->level == CM_ERROR && !reason->size)
    buffer_text(reason, message->text);
}

cm_status measure_entrant(request request, const entrant *tried, const suite *old,
                          strategy_result *result) {
  job *job = request.job;
  arena *results = job->arena;
  buffer reason = {.arena = arena_child(results)};
  NEED(reason.arena);
  TRY(job_enter_arena(job));
  coverage empty = {results, .all_measures = true};
  *result = (strategy_result){tried->name, .seconds = -1, .own = empty, .random = empty};
  cm_message_callback *on_message = job->on_message;
  void *context = job->message_context;
  job->on_message = keep_first_error;
  job->message_context = &reason;
  size_t errors = job->errors;
  cm_status status = try_entrant(&request, tried, old, results, result);
  job->errors = errors;
  report_unshown(job);
  job_leave_arena(job);
  job->on_message = on_message;
  job->message_context = context;
  job->summary.size = 0;
  NEED(buffer_string(&reason));
  if (status == CM_OVER_LIMIT || status == CM_INVALID) {
    result->note = reason.bytes;
    result->own = result->random = empty;
    return CM_OK;
  }
  return status == CM_OK || !reason.size ? status : fail(job, status, "%s", reason.bytes);
}
