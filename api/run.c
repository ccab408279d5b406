/* From a suite to a verdict. */
#include "api/call.h"
#include "api/produce.h"
#include "api/tables.h"
#include "base/limits.h"
#include "kernel/params/finish.h"
#include "model/test_values.h"
#include "run/isolate.h"
#include "run/report.h"
#include "run/runner.h"

enum { MOST_ISOLATED = 200 };

typedef struct session {
  const request *request;
  const cm_output *output;
  runner pool;
  LIST(run_report *) reports;
  run_totals totals;
  suite failures; /* those to isolate */
  arena *scratch;
  uint64_t expected; /* tests in all, or 0 */
  bool stopped;      /* by --fail-fast, or by the reader of the output */
} session;

/* A command may print any bytes, and the codes that colour a terminal. */
static const char *valid_text(arena *arena, const buffer *bytes) {
  buffer text = {.arena = arena};
  for (slice rest = {bytes->bytes, bytes->size}; rest.size;) {
    const char *start = rest.start;
    int32_t character = slice_next(&rest);
    if (character == '\033' && rest.size && *rest.start == '[') {
      do
        slice_next(&rest);
      while (rest.size && *rest.start >= '0' && *rest.start <= '?');
      slice_next(&rest);
    } else if (!character || character == 0xFFFD) {
      buffer_text(&text, "\uFFFD");
    } else if (character != '\r') {
      buffer_add(&text, start, (size_t)(rest.start - start));
    }
  }
  return buffer_string(&text);
}

/* A reader that has gone ends the run, whose verdict still stands. */
static cm_status print(session *run, const buffer *text) {
  cm_status status = call_write(run->output, text);
  run->stopped |= status == CM_STOP;
  return status == CM_STOP ? CM_OK : status;
}

static cm_status record(void *context, const test *test, const child *process) {
  session *run = context;
  const settings *settings = run->request->settings;
  short_text ending = child_ending_text(process);
  verdict result = {test, child_succeeded(process) ? NULL : ending.text, "", process->seconds};
  arena_clear(run->scratch);
  run->totals.passed += !result.failure;
  run->totals.failed += !!result.failure;
  if (result.failure) {
    buffer text = {.arena = run->scratch};
    NEED(result.output = valid_text(run->scratch, &process->output));
    put_failure(run->request, &result, &text);
    TRY(print(run, &text));
    if (settings->isolate && run->failures.tests.count < MOST_ISOLATED)
      TRY(suite_add_copy(&run->failures, test));
    run->stopped |= settings->fail_fast;
  }
  for (size_t i = 0; i < run->reports.count; i++)
    TRY(report_add(run->reports.items[i], &result, run->scratch));
  uint64_t ended = run->totals.passed + run->totals.failed;
  TRY(progress(run->request->job, "running",
               run->expected ? MIN((double)ended / (double)run->expected, 1) : -1));
  return run->stopped ? CM_STOP : CM_OK;
}

static cm_status submit_test(void *context, const test *test) {
  return runner_submit(&((session *)context)->pool, test);
}

static cm_status submit(void *context, const batch *batch, arena *scratch, const buffer *bytes) {
  (void)bytes;
  session *run = context;
  run->expected = run->request->settings->only ? 0 : batch->expected;
  return batch_visit(batch, run->request->columns, scratch, submit_test, run);
}

static cm_status try_test(void *pool, const test *test, bool *failed) {
  return runner_try(pool, test, failed);
}

static diagnosis *known_cause(const session *run, const test *failing) {
  for (size_t i = 0; i < run->totals.diagnoses.count; i++)
    if (explains(run->request->columns, &run->totals.diagnoses.items[i], failing))
      return &run->totals.diagnoses.items[i];
  return NULL;
}

static cm_status isolate_failures(session *run) {
  arena *arena = run->request->job->arena;
  isolator tool = {run->request, try_test, .context = &run->pool};
  for (size_t i = 0; i < run->failures.tests.count; i++) {
    const test *failing = &run->failures.tests.items[i];
    diagnosis found, *known = known_cause(run, failing);
    if (!known) {
      TRY(isolate(&tool, failing, &found));
      known = found.certainty == CAUSE_FOUND ? known_cause(run, &found.smallest) : NULL;
    }
    if (known)
      PUSH(arena, known->also, failing->id);
    else
      PUSH(arena, run->totals.diagnoses, found);
  }
  return CM_OK;
}

/* A run of no tests, or of tests without their inputs, would pass and show nothing. */
static cm_status check_whole(const request *request, const suite *tests) {
  const char *path = request->settings->suite;
  if (!tests->tests.count)
    return invalid(request->job, NOWHERE, "%s holds no tests to run", path);
  for (size_t t = 0; t < tests->tests.count && request->model->kind != CM_MACHINE; t++)
    for (size_t i = 0; i < tests->width; i++)
      if (tests->tests.items[t].cells[i] == CELL_NONE && !request->columns->items[i].expected)
        return invalid(
            request->job, NOWHERE,
            "%s: line %u gives %s no value; write one, or let 'generate --keep' choose it", path,
            tests->tests.items[t].line, request->columns->items[i].name);
  return CM_OK;
}

/* A file's tests must be whole and right. They get the expected results that it leaves out. */
static cm_status load_suite(request *request, suite *tests) {
  job *job = request->job;
  const model *model = request->model;
  const char *path = request->settings->suite;
  coverage found = {.arena = job->arena};
  if (request->settings->keep || request->settings->strategy)
    return invalid(job, NOWHERE, "--suite gives the tests, so leave out --keep and --strategy");
  TRY(produce_read(request, path, NULL, tests));
  TRY(check_whole(request, tests));
  TRY(kind_of(model)->judge(request, tests, &found));
  for (size_t i = 0; i < found.findings.count && job->errors < LIMIT_ERRORS; i++)
    if (found.findings.items[i].kind <= FINDING_WRONG)
      send_error(job, NOWHERE, "%s: %s", path, found.findings.items[i].text);
  if (job->errors)
    return CM_INVALID;
  if (model->kind == CM_SPEC)
    return compute_results(job->arena, request, tests->tests.items, tests->tests.count);
  return model->kind == CM_PARAMS ? finish_rows(job, &model->params, request->columns, tests)
                                  : CM_OK;
}

static cm_status add_report(session *run, const char *path, const run_format *format) {
  run_report *report;
  if (!path)
    return CM_OK;
  TRY(report_open(run->request, path, format, &report));
  PUSH(run->request->job->arena, run->reports, report);
  return CM_OK;
}

static cm_status execute(session *run, suite *from_file) {
  sink tests = {run, .commit = submit, .unhurried = true};
  TRY(from_file ? produce_from(run->request, from_file, &tests)
                : produce_stream(run->request, &tests));
  TRY(runner_drain(&run->pool));
  return isolate_failures(run);
}

/* Of all that a summary says of the suite, only inputs without a test bear on the verdict. */
static cm_status put_untested(const request *request, buffer *text) {
  buffer *summary = &request->job->summary;
  summary->size = 0;
  TRY(require_no_conflict(kind_of(request->model), request));
  if (summary->size > 0)
    buffer_format(text, "%.*s\n", (int)summary->size, summary->bytes);
  return CM_OK;
}

static cm_status conclude(session *run) {
  buffer text = {.arena = run->request->job->arena};
  for (size_t i = 0; i < run->reports.count; i++)
    TRY(report_finish(run->reports.items[i], &run->totals));
  for (size_t i = 0; i < run->totals.diagnoses.count; i++)
    put_diagnosis(run->request, &run->totals.diagnoses.items[i], &text);
  if (run->totals.interrupted)
    buffer_text(&text, "the run ended early\n");
  else
    TRY(put_untested(run->request, &text));
  put_totals(&run->totals, &text);
  buffer_char(&text, '\n');
  /* The totals are the last line, also where both streams go to one screen. */
  run->request->job->summary.size = 0;
  return print(run, &text);
}

static cm_status run_suite(cm_job *handle, const model *model, const char *const *command,
                           const cm_output *output) {
  request request;
  suite_shape shape;
  suite from_file;
  TRY(call_begin(handle, model, &request));
  if (!command[0])
    return invalid(request.job, NOWHERE, "there is no command to run");
  TRY(produce_prepare(&request, &shape));
  if (request.settings->suite)
    TRY(load_suite(&request, &from_file));
  arena *arena = request.job->arena;
  encoder jsonl = {.head.arena = arena, .tail.arena = arena};
  TRY(open_jsonl(&request, &shape, &jsonl));
  session run = {&request,
                 output,
                 {&request, command, &jsonl, record, .context = &run},
                 .failures = {arena_child(arena), .width = request.columns->count},
                 .scratch = arena_child(arena)};
  NEED(run.failures.arena && run.scratch);
  TRY(add_report(&run, request.settings->junit, &junit_report));
  TRY(add_report(&run, request.settings->html, &html_report));
  TRY(runner_open(&run.pool));
  double start = clock_seconds();
  cm_status status = execute(&run, request.settings->suite ? &from_file : NULL);
  child_end_all(run.pool.slots, request.settings->jobs);
  run.totals.seconds = clock_seconds() - start;
  run.totals.interrupted = status != CM_OK;
  if (status == CM_OK || status == CM_CANCELLED || run.totals.passed + run.totals.failed)
    TRY(conclude(&run));
  return status == CM_OK && run.totals.failed ? CM_NEGATIVE : status;
}

cm_status cm_run(cm_job *job, const cm_model *model, const char *const *command,
                 const cm_output *output) {
  return call_end(job, run_suite(job, model, command, output));
}
