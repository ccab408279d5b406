#include "kernel/suite/driver.h"

#include <assert.h>

#include "base/phase.h"
#include "kernel/suite/id_set.h"
#include "kernel/suite/keep.h"
#include "kernel/suite/stream.h"

enum {
  /* A stream is copied for its verifier, which must cost little beside making it. */
  MOST_VERIFIED_CELLS = 1 << 20,
  MOST_VERIFIED_ENUMERATED_CELLS = 1 << 16, /* of one that has a size, and so takes no search */
  LEFT_OUT_NAMED = 5, /* of the goals that --limit costs, unless --verbose asks for more */
};

/* Stands before the caller's sink: it counts what passes, and lets pass what --only names. */
typedef struct suite_outlet {
  const request *request;
  const sink *out;
  sink front;
  id_set only;
  suite chosen;
  suite *copy;          /* of all that has passed, while a verifier may want it; or NULL */
  uint64_t most_copied; /* cells and steps */
  uint64_t tests, steps;
  bool stopped; /* by the caller's sink */
} suite_outlet;

static cm_status encode_through(const void *context, const batch *batch, arena *scratch,
                                buffer *bytes) {
  const sink *out = ((const suite_outlet *)context)->out;
  return out->encode(out->context, batch, scratch, bytes);
}

static cm_status copy_test(void *tests, const test *test) { return suite_add_copy(tests, test); }

static cm_status commit_through(void *context, const batch *batch, arena *scratch,
                                const buffer *bytes) {
  suite_outlet *outlet = context;
  const layout *columns = outlet->request->columns;
  outlet->tests += batch->count;
  for (size_t i = 0; batch->tests && i < batch->count; i++)
    outlet->steps += batch->tests[i].step_count;
  if (outlet->tests * columns->count + outlet->steps > outlet->most_copied)
    outlet->copy = NULL;
  if (outlet->copy)
    TRY(batch_visit(batch, columns, scratch, copy_test, outlet->copy));
  cm_status status = outlet->out->commit(outlet->out->context, batch, scratch, bytes);
  outlet->stopped = status == CM_STOP;
  return status;
}

static cm_status choose_test(void *context, const test *test) {
  suite_outlet *outlet = context;
  return id_set_meet(&outlet->only, test->id, test->id) ? suite_add_copy(&outlet->chosen, test)
                                                        : CM_OK;
}

static sink counting_sink(suite_outlet *outlet) {
  const settings *settings = outlet->request->settings;
  return (sink){outlet, outlet->out->encode ? encode_through : NULL, commit_through,
                outlet->out->unhurried, .part = {settings->limit, settings->shard}};
}

static cm_status commit_chosen(void *context, const batch *all, arena *scratch,
                               const buffer *unused) {
  (void)unused;
  suite_outlet *outlet = context;
  const request *request = outlet->request;
  outlet->chosen = (suite){.arena = scratch, .width = request->columns->count};
  /* Packed tests are numbered in a row, so most of their batches need no unpacking. */
  if (all->tests || id_set_meet(&outlet->only, all->first_id, all->first_id + all->count - 1))
    TRY(batch_visit(all, request->columns, scratch, choose_test, outlet));
  sink counting = counting_sink(outlet);
  TRY(send_tests(&counting, &outlet->chosen));
  /* Ids rise, unless they come from a file. */
  bool past = all->first_id + all->count > outlet->only.last;
  return past && !request->kept && !request->settings->suite ? CM_STOP : CM_OK;
}

static cm_status outlet_open(const request *request, const sink *out, suite_outlet *outlet) {
  *outlet = (suite_outlet){request, out, .copy = NULL};
  outlet->front = counting_sink(outlet);
  if (!request->settings->only)
    return CM_OK;
  outlet->front.encode = NULL;
  outlet->front.commit = commit_chosen;
  return id_set_read(request->job, request->settings->only, &outlet->only);
}

static cm_status outlet_close(const suite_outlet *outlet) {
  bool whole = !outlet->stopped && outlet->front.part.shard.count == 1;
  return whole ? id_set_check(outlet->request->job, &outlet->only) : CM_OK;
}

static cm_status copy_tests(const void *context, uint64_t first, size_t count, arena *scratch,
                            test *tests) {
  (void)scratch;
  memcpy(tests, ((const suite *)context)->tests.items + first, count * sizeof *tests);
  return CM_OK;
}

cm_status drive_suite(const request *request, const suite *tests, const sink *out) {
  suite_outlet outlet;
  TRY(outlet_open(request, out, &outlet));
  TRY(stream_tests(request, tests->tests.count, copy_tests, tests, &outlet.front));
  return outlet_close(&outlet);
}

typedef struct suite_driver {
  const kind_row *kind;
  const strategy_row *strategy;
  const request *request;
  suite_outlet outlet;
  suite tests; /* the starting tests, and then all that a builder adds */
} suite_driver;

static cm_status verify(const suite_driver *driver, const suite *tests) {
  if (!driver->strategy->verify)
    return CM_OK;
  phase timed = phase_begin(driver->request->job, "verification");
  TRY(driver->strategy->verify(driver->request, tests));
  phase_end(&timed, 0, "the suite keeps its promise");
  return CM_OK;
}

static cm_status warn_of_cut(const suite_driver *driver, uint64_t limit) {
  job *job = driver->request->job;
  suite part = driver->tests;
  part.tests.count = limit;
  coverage found = {.arena = job->arena};
  TRY(judge_of(driver->kind, driver->strategy)(driver->request, &part, &found));
  buffer missed = {.arena = job->arena};
  for (size_t i = 0; i < found.measures.count; i++) {
    const measure *each = &found.measures.items[i];
    if (each->promised && each->covered < each->total)
      buffer_format(&missed, "%s%s of %s %s", missed.size ? ", " : ", which leaves uncovered ",
                    grouped(each->total - each->covered).text, grouped(each->total).text,
                    each->name);
  }
  NEED(buffer_string(&missed));
  warn(job, "limit", NOWHERE, "--limit cuts the suite from %s tests to %s%s",
       grouped(driver->tests.tests.count).text, grouped(limit).text, missed.bytes);
  uint64_t unnamed = found.counts[FINDING_MISSING], named = 0;
  for (size_t i = 0; i < found.findings.count; i++)
    if (found.findings.items[i].kind == FINDING_MISSING &&
        (job->verbose || named++ < LEFT_OUT_NAMED)) {
      note(job, "left-out", NOWHERE, "left out: %s", found.findings.items[i].text);
      unnamed--;
    }
  count_unshown(job, "left-out", unnamed);
  return CM_OK;
}

/* Whether it is the driver that puts starting tests first. */
static bool must_start(const suite_driver *driver) {
  const request *request = driver->request;
  return !driver->strategy->places_kept && (request->kept || request->model->spec.hand_tests.count);
}

static cm_status run_builder(suite_driver *driver) {
  const request *request = driver->request;
  suite *tests = &driver->tests;
  phase timed = phase_begin(request->job, request->strategy);
  if (must_start(driver))
    TRY(driver->kind->start(request, tests));
  TRY(driver->strategy->build(request, tests));
  phase_end(&timed, 0, "%s test%s", grouped(tests->tests.count).text, plural(tests->tests.count));
  TRY(report_corrections(request, tests));
  uint64_t last_id = request->last_id, limit = part_limit(driver->outlet.front.part);
  for (size_t i = 0; i < tests->tests.count; i++)
    if (!tests->tests.items[i].id)
      tests->tests.items[i].id = ++last_id;
  assert(tests->lower_bound <= tests->tests.count);
  TRY(verify(driver, tests));
  if (tests->tests.count > limit) {
    tests->minimal = false;
    tests->lower_bound = 0;
    TRY(warn_of_cut(driver, limit));
  }
  return stream_tests(request, tests->tests.count, copy_tests, tests, &driver->outlet.front);
}

static cm_status run_streamer(suite_driver *driver) {
  const request *request = driver->request;
  const strategy_row *strategy = driver->strategy;
  suite_outlet *outlet = &driver->outlet;
  suite copy = {.width = driver->tests.width};
  NEED(copy.arena = arena_child(request->job->arena));
  if (strategy->verify && !request->settings->only && outlet->front.part.shard.count == 1)
    outlet->copy = &copy;
  outlet->most_copied = strategy->size ? MOST_VERIFIED_ENUMERATED_CELLS : MOST_VERIFIED_CELLS;
  bool leads = must_start(driver);
  if (leads || request->kept) {
    TRY(driver->kind->start(request, &driver->tests));
    TRY(report_corrections(request, &driver->tests));
  }
  phase timed = phase_begin(request->job, request->strategy);
  TRY(leads ? stream_after(request, &driver->tests, strategy, &outlet->front)
            : strategy->stream(request, &outlet->front));
  phase_end(&timed, 0, "%s test%s streamed", grouped(outlet->tests).text, plural(outlet->tests));
  if (outlet->copy && !outlet->stopped && outlet->tests < part_limit(outlet->front.part))
    TRY(verify(driver, &copy));
  request->job->stopped_at_limit = outlet->tests == request->settings->limit;
  outlet->copy = NULL;
  arena_free(copy.arena);
  return CM_OK;
}

/* Puts the suite's size before the clauses that the strategy has added. */
static cm_status summarize_suite(const suite_driver *driver) {
  const request *request = driver->request;
  const settings *settings = request->settings;
  uint64_t tests = driver->outlet.tests, steps = driver->outlet.steps;
  job *job = request->job;
  job->results = tests;
  const char *clauses;
  NEED(clauses = text_copy(job->arena, (slice){job->summary.bytes, job->summary.size}));
  buffer *line = &job->summary;
  line->size = 0;
  buffer_format(line, "%s %s%s", grouped(tests).text, settings->all_rules ? "rule" : "test",
                plural(tests));
  if (request->model->kind == CM_MACHINE)
    buffer_format(line, " of %s step%s", grouped(steps).text, plural(steps));
  buffer_format(line, " by %s", request->strategy);
  uint64_t fewest = settings->only ? 0 : driver->tests.lower_bound;
  if (settings->shard.count > 1)
    buffer_format(line, ", in shard %s of %s", grouped(settings->shard.index + 1).text,
                  grouped(settings->shard.count).text);
  else if ((driver->tests.minimal && !settings->only) || (fewest && fewest == tests))
    buffer_text(line, ", provably minimal");
  else if (fewest > 1)
    buffer_format(line, "; no suite has fewer than %s", grouped(fewest).text);
  else if (tests == settings->limit)
    buffer_text(line, ", as far as --limit");
  if (*clauses)
    summarize(job, "%s", clauses);
  if (lists_option(driver->strategy->options, "time"))
    budget_summarize(job, request->budget);
  return CM_OK;
}

cm_status drive_strategy(const kind_row *kind, const strategy_row *strategy, const request *request,
                         const sink *out) {
  assert(!strategy->build != !strategy->stream);
  suite_driver driver = {kind, strategy, request,
                         .tests = {request->job->arena, .width = request->columns->count}};
  *request->budget = budget_open(request->settings->effort, request->settings->time);
  TRY(outlet_open(request, out, &driver.outlet));
  TRY(strategy->build ? run_builder(&driver) : run_streamer(&driver));
  TRY(outlet_close(&driver.outlet));
  TRY(summarize_suite(&driver));
  TRY(kind->remark(request));
  report_unshown(request->job);
  return CM_OK;
}
