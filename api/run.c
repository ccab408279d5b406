/* From a suite to a verdict. */
#include "api/call.h"
#include "api/produce.h"
#include "api/tables.h"
#include "kernel/trace/requirements.h"
#include "run/isolate.h"
#include "run/report.h"
#include "run/runner.h"

enum { MOST_ISOLATED = 200, MOST_PASSES_KEPT = 100000 };

typedef struct session {
  const request *request;
  const cm_output *output;
  runner pool;
  LIST(run_report *) reports;
  run_totals totals;
  suite failures;             /* those to isolate */
  suite passes;               /* for --isolate on rules with values */
  requirement_tracer *tracer; /* or NULL */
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
  verdict result = {test, child_succeeded(process) ? NULL : ending.text, "",
                    .seconds = process->seconds};
  arena_clear(run->scratch);
  if (run->tracer && (result.failure || run->reports.count))
    TRY(trace_test(run->tracer, run->scratch, test, &result.requirements));
  if (!result.failure && run->passes.arena && run->passes.tests.count < MOST_PASSES_KEPT)
    TRY(suite_add_copy(&run->passes, test));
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

/* Only a plain spec has neighbours of a test to search among. */
static cm_status list_unexplained(session *run, const bool *explained) {
  diagnosis rest = {.certainty = CAUSE_UNKNOWN};
  for (size_t i = 0; i < run->failures.tests.count; i++)
    if (!explained[i] && rest.smallest.cells)
      PUSH(run->request->job->arena, rest.also, run->failures.tests.items[i].id);
    else if (!explained[i])
      rest.smallest = run->failures.tests.items[i];
  if (rest.smallest.cells)
    PUSH(run->request->job->arena, run->totals.diagnoses, rest);
  return CM_OK;
}

static cm_status isolate_failures(session *run) {
  arena *arena = run->request->job->arena;
  bool *explained;
  ALLOC(arena, explained, run->failures.tests.count);
  if (run->passes.arena && run->failures.tests.count)
    TRY(localize_slips(
        &(localization){run->request, &run->passes, &run->failures, try_test, &run->pool},
        &run->totals.diagnoses, explained));
  if (run->request->model->spec.sort != SPEC_PLAIN)
    return list_unexplained(run, explained);
  isolator tool = {run->request, try_test, .context = &run->pool};
  for (size_t i = 0; i < run->failures.tests.count; i++) {
    const test *failing = &run->failures.tests.items[i];
    if (explained[i])
      continue;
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

static bool has_own_labels(const model *model) {
  for (size_t i = 0; i < model->spec.relations.count; i++)
    if (strncmp(model->spec.relations.items[i].label, "R[", 2) != 0)
      return true;
  return model->kind == CM_MACHINE || model->spec.sort != SPEC_PLAIN;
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
    TRY(produce_read_whole(&request, request.settings->suite, &from_file));
  arena *arena = request.job->arena;
  encoder jsonl = {.head.arena = arena, .tail.arena = arena};
  TRY(open_jsonl(&request, &shape, &jsonl));
  session run = {&request,
                 output,
                 {&request, command, &jsonl, record, .context = &run},
                 .failures = {arena_child(arena), .width = request.columns->count},
                 .scratch = arena_child(arena)};
  NEED(run.failures.arena && run.scratch);
  if (request.settings->isolate && model->spec.flow)
    NEED((run.passes = (suite){arena_child(arena), .width = request.columns->count}).arena);
  if (has_own_labels(model)) {
    TRY(call_need_flow(&request));
    TRY(tracer_open(&request, &run.tracer));
  }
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
