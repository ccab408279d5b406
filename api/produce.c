#include "api/produce.h"

#include "api/choose.h"
#include "api/selection.h"
#include "io/read/source.h"
#include "io/read/suite/suite.h"
#include "kernel/suite/stream.h"

static cm_status read_file(request *request, const char *path, suite_use use, coverage *found,
                           suite *tests) {
  job *job = request->job;
  const source *file;
  TRY(source_load(job, job->arena, path, request->settings->encoding, &file));
  return read_suite(request, file, use, found, tests);
}

cm_status produce_read(request *request, const char *path, coverage *found, suite *tests) {
  return read_file(request, path, SUITE_AS_IT_IS, found, tests);
}

cm_status produce_read_kept(request *request) {
  suite *kept;
  if (!request->settings->keep)
    return CM_OK;
  ALLOC(request->job->arena, kept, 1);
  TRY(read_file(request, request->settings->keep, SUITE_TO_KEEP, NULL, kept));
  request->kept = kept;
  return CM_OK;
}

static void warn_of_idle_options(const request *request) {
  const settings *settings = request->settings;
  cm_kind kind = request->model->kind;
  bool machine = kind == CM_MACHINE;
  const struct {
    const char *name;
    bool idle;
  } options[] = {
      {"strength", settings->strength && kind == CM_SPEC && strcmp(request->strategy, "tway") != 0},
      {"start", settings->start && !machine},
      {"max-length", settings->max_length && !machine},
      {"max-repeat", settings->max_repeat > 1 && !machine},
      {"extra-states", settings->extra_states && !machine},
      {"data-from", settings->data_from && !machine},
      {"explain", settings->explain && kind == CM_PARAMS}};
  for (size_t i = 0; i < COUNT_OF(options); i++)
    if (options[i].idle)
      warn(request->job, "idle-option", NOWHERE, "--%s does nothing for %s under --strategy %s",
           options[i].name, kind_of(request->model)->name, request->strategy);
}

cm_status produce_prepare(request *request, suite_shape *shape) {
  const settings *settings = request->settings;
  const strategy_row *strategy;
  TRY(choose_strategy(request, &strategy));
  request->strategy = strategy->choice.name;
  if (settings->all_rules && !strategy->numbered)
    return invalid(request->job, NOWHERE,
                   "--all-rules goes with a spec's full and bubble strategies");
  warn_of_idle_options(request);
  *shape = (suite_shape){strategy->merged, strategy->numbered,
                         .named = request->model->spec.hand_tests.count > 0,
                         .last_id = MIN(settings->limit, strategy->build ? 999 : 99999)};
  TRY(produce_read_kept(request));
  for (size_t i = 0; request->kept && i < request->kept->tests.count; i++)
    shape->named |= request->kept->tests.items[i].name != NULL;
  return CM_OK;
}

/* Stands before the caller's sink: it counts what passes, and lets pass what --only names. */
typedef struct tally {
  const request *request;
  const sink *out;
  selection *only; /* or NULL */
  suite chosen;
  uint64_t tests, steps;
  bool stopped; /* by the caller's sink */
} tally;

static cm_status encode_through(const void *context, const batch *batch, arena *scratch,
                                buffer *bytes) {
  const sink *out = ((const tally *)context)->out;
  return out->encode(out->context, batch, scratch, bytes);
}

static cm_status commit_through(void *context, const batch *batch, arena *scratch,
                                const buffer *bytes) {
  tally *count = context;
  count->tests += batch->count;
  if (count->request->model->kind == CM_MACHINE)
    for (size_t i = 0; i < batch->count; i++)
      count->steps += batch->tests[i].step_count;
  cm_status status = count->out->commit(count->out->context, batch, scratch, bytes);
  count->stopped = status == CM_STOP;
  return status;
}

static cm_status choose_test(void *context, const test *test) {
  tally *count = context;
  return selection_meet(count->only, test->id, test->id) ? suite_add_copy(&count->chosen, test)
                                                         : CM_OK;
}

static cm_status commit_chosen(void *context, const batch *all, arena *scratch,
                               const buffer *unused) {
  (void)unused;
  tally *count = context;
  const request *request = count->request;
  count->chosen = (suite){.arena = scratch, .width = request->columns->count};
  /* Packed tests are numbered in a row, so most of their batches need no unpacking. */
  if (all->tests || selection_meet(count->only, all->first_id, all->first_id + all->count - 1))
    TRY(batch_visit(all, request->columns, scratch, choose_test, count));
  batch chosen = {count->chosen.tests.count, .tests = count->chosen.tests.items};
  buffer bytes = {.arena = scratch};
  if (chosen.count && count->out->encode)
    TRY(encode_through(count, &chosen, scratch, &bytes));
  if (chosen.count)
    TRY(commit_through(count, &chosen, scratch, &bytes));
  /* Ids rise, unless they come from a file. */
  bool past = all->first_id + all->count > count->only->last;
  return past && !request->kept && !request->settings->suite ? CM_STOP : CM_OK;
}

static cm_status open_tally(const request *request, const sink *out, tally *count, sink *front) {
  *count = (tally){request, out, .only = NULL};
  suite_part part = {request->settings->limit, request->settings->shard};
  *front = (sink){count, out->encode ? encode_through : NULL, commit_through, out->unhurried, part};
  if (request->settings->only) {
    selection *only;
    ALLOC(request->job->arena, only, 1);
    TRY(selection_read(request->job, request->settings->only, only));
    count->only = only;
    *front = (sink){count, NULL, commit_chosen, out->unhurried, part};
  }
  return CM_OK;
}

static cm_status check_chosen(const tally *count) {
  bool whole = !count->stopped && count->request->settings->shard.count == 1;
  return count->only && whole ? selection_check(count->request->job, count->only) : CM_OK;
}

/* New tests never take the id of an old one, not even of one that was dropped. */
static void number_tests(const request *request, suite *tests) {
  uint64_t last = 0;
  for (size_t i = 0; request->kept && i < request->kept->tests.count; i++)
    last = MAX(last, request->kept->tests.items[i].id);
  for (size_t i = 0; i < tests->tests.count; i++)
    if (!tests->tests.items[i].id)
      tests->tests.items[i].id = ++last;
}

static cm_status copy_tests(const void *context, uint64_t first, size_t count, arena *scratch,
                            test *tests) {
  (void)scratch;
  memcpy(tests, ((const suite *)context)->tests.items + first, count * sizeof *tests);
  return CM_OK;
}

cm_status produce_from(const request *request, suite *tests, const sink *out) {
  tally count;
  sink front;
  TRY(open_tally(request, out, &count, &front));
  TRY(stream_tests(request, tests->tests.count, copy_tests, tests, &front));
  return check_chosen(&count);
}

static cm_status warn_of_cut(const request *request, const suite *whole) {
  job *job = request->job;
  suite part = *whole;
  part.tests.count = request->settings->limit;
  coverage found = {.arena = job->arena};
  TRY(kind_of(request->model)->judge(request, &part, &found));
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
       grouped(whole->tests.count).text, grouped(part.tests.count).text, missed.bytes);
  return CM_OK;
}

static cm_status build_and_stream(const request *request, suite_builder *build, const sink *out,
                                  bool *minimal) {
  suite tests = {.arena = request->job->arena, .width = request->columns->count};
  TRY(build(request, &tests));
  number_tests(request, &tests);
  bool cut = tests.tests.count > request->settings->limit;
  if (cut)
    TRY(warn_of_cut(request, &tests));
  *minimal = tests.minimal && !cut;
  return stream_tests(request, tests.tests.count, copy_tests, &tests, out);
}

/* Puts the suite's size before the clauses that the strategy has added. */
static cm_status summarize_suite(const tally *count, bool minimal) {
  const request *request = count->request;
  const settings *settings = request->settings;
  job *job = request->job;
  job->results = count->tests;
  const char *clauses;
  NEED(clauses = text_copy(job->arena, (slice){job->summary.bytes, job->summary.size}));
  buffer *line = &job->summary;
  line->size = 0;
  buffer_format(line, "%s %s%s", grouped(count->tests).text, settings->all_rules ? "rule" : "test",
                plural(count->tests));
  if (request->model->kind == CM_MACHINE)
    buffer_format(line, " of %s step%s", grouped(count->steps).text, plural(count->steps));
  buffer_format(line, " by %s", request->strategy);
  if (settings->shard.count > 1)
    buffer_format(line, ", in shard %s of %s", grouped(settings->shard.index + 1).text,
                  grouped(settings->shard.count).text);
  else if (minimal && !settings->only)
    buffer_text(line, ", provably minimal");
  else if (count->tests == settings->limit)
    buffer_text(line, ", as far as --limit");
  if (*clauses)
    summarize(job, "%s", clauses);
  return kind_of(request->model)->remark(request);
}

cm_status produce_stream(const request *request, const sink *out) {
  const strategy_row *strategy;
  tally count;
  sink front;
  bool minimal = false;
  TRY(choose_strategy(request, &strategy));
  TRY(open_tally(request, out, &count, &front));
  TRY(strategy->build ? build_and_stream(request, strategy->build, &front, &minimal)
                      : strategy->stream(request, &front));
  TRY(check_chosen(&count));
  return summarize_suite(&count, minimal);
}

static cm_status too_many(job *job, const char *size, uint64_t most, const char *user) {
  return refuse(job, NOWHERE,
                "the suite has %s tests, and %s holds at most %s; take fewer with "
                "--limit or --shard, or choose another strategy",
                size, user, grouped(most).text);
}

cm_status produce_size(const request *request, natural *size) {
  const strategy_row *strategy;
  TRY(choose_strategy(request, &strategy));
  request->job->muted++;
  cm_status counted = strategy->size ? strategy->size(request, size) : CM_OK;
  request->job->muted--;
  /* A suite that cannot be counted may still be written, and says for itself what is wrong. */
  if (counted != CM_OVER_LIMIT && counted != CM_INVALID)
    return counted;
  *size = (natural){0};
  return CM_OK;
}

cm_status produce_check_size(const request *request, uint64_t most, const char *user) {
  job *job = request->job;
  natural size = {0};
  if (request->settings->only || request_window(request, UINT64_MAX).count <= most)
    return CM_OK;
  TRY(produce_size(request, &size));
  uint64_t part = request_window(request, natural_clamp(&size)).count;
  if (part <= most)
    return CM_OK;
  const char *text;
  if (part < natural_clamp(&size))
    TRY(natural_set(job->arena, &size, part));
  NEED(text = natural_grouped(job->arena, &size));
  return too_many(job, text, most, user);
}

typedef struct collector {
  const request *request;
  suite *tests;
  uint64_t most;
  const char *user;
} collector;

static cm_status collect_test(void *context, const test *test) {
  const collector *into = context;
  if (into->tests->tests.count == into->most)
    return too_many(into->request->job, "too many", into->most, into->user);
  return suite_add_copy(into->tests, test);
}

static cm_status collect(void *context, const batch *batch, arena *scratch, const buffer *bytes) {
  (void)bytes;
  return batch_visit(batch, ((collector *)context)->request->columns, scratch, collect_test,
                     context);
}

cm_status produce_suite(const request *request, uint64_t most, const char *user, suite *tests) {
  *tests = (suite){.width = request->columns->count};
  NEED(tests->arena = arena_child(request->job->arena));
  TRY(produce_check_size(request, most, user));
  collector into = {request, tests, most, user};
  return produce_stream(request, &(sink){&into, .commit = collect});
}
