#include "api/produce.h"

#include "api/call.h"
#include "api/choose.h"
#include "api/idle_options.h"
#include "api/suite.h"
#include "base/limits.h"
#include "io/read/source.h"
#include "io/read/suite/suite.h"
#include "kernel/params/finish.h"
#include "kernel/spec/decision/strategies.h"
#include "kernel/spec/flow_tests.h"
#include "kernel/suite/driver.h"
#include "kernel/suite/keep.h"
#include "model/test_values.h"

cm_status produce_read(request *request, const char *path, coverage *found, suite *tests) {
  return read_given_suite(request, path, SUITE_AS_IT_IS, found, tests);
}

cm_status produce_read_old(request *request, suite **old) {
  *old = NULL;
  if (!request->settings->keep)
    return CM_OK;
  suite *read;
  ALLOC(request->job->arena, read, 1);
  TRY(read_given_suite(request, request->settings->keep, SUITE_TO_KEEP, NULL, read));
  /* PICT ignores the results in its seed rows. */
  for (size_t c = 0; c < read->width && request->settings->as_pict; c++)
    for (size_t i = 0; i < read->tests.count && request->columns->items[c].expected; i++)
      read->tests.items[i].cells[c] = CELL_NONE;
  *old = read;
  return CM_OK;
}

cm_status produce_use(request *request, const strategy_row *strategy) {
  request->strategy = strategy->choice.name;
  if (strategy->extend)
    TRY(strategy->extend(request->job, request->job->arena, &request->model));
  return strategy->needs_flow ? call_need_flow(request) : CM_OK;
}

cm_status produce_prepare(request *request, suite_shape *shape) {
  const settings *settings = request->settings;
  const strategy_row *strategy;
  TRY(choose_strategy(request, &strategy));
  TRY(produce_use(request, strategy));
  if (settings->all_rules && !strategy->numbered)
    return invalid(request->job, NOWHERE,
                   "--all-rules goes with a spec's full and bubble strategies");
  TRY(require_no_conflict(kind_of(request->model), request));
  warn_of_idle_options(request, "generate", strategy);
  *shape = (suite_shape){strategy->merged, strategy->numbered,
                         .named = request->model->spec.hand_tests.count > 0,
                         .last_id = MIN(settings->limit, strategy->build ? 999 : 99999)};
  suite *old;
  TRY(produce_read_old(request, &old));
  if (old)
    TRY(keep_valid_tests(kind_of(request->model), strategy, old, request));
  for (size_t i = 0; request->kept && i < request->kept->tests.count; i++)
    shape->named |= request->kept->tests.items[i].name != NULL;
  return CM_OK;
}

cm_status produce_from(const request *request, suite *tests, const sink *out) {
  return drive_suite(request, tests, out);
}

cm_status produce_stream(const request *request, const sink *out) {
  const strategy_row *strategy;
  TRY(choose_strategy(request, &strategy));
  return drive_strategy(kind_of(request->model), strategy, request, out);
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
  suite_part wanted = {request->settings->limit, request->settings->shard};
  if (request->settings->only || part_window(wanted, UINT64_MAX).count <= most)
    return CM_OK;
  TRY(produce_size(request, &size));
  uint64_t part = part_window(wanted, natural_clamp(&size)).count;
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

/* A run of no tests, or of tests without their inputs, would pass and show nothing. */
static cm_status check_whole(const request *request, const char *path, const suite *tests) {
  if (!tests->tests.count)
    return invalid(request->job, NOWHERE, "%s holds no tests", path);
  for (size_t t = 0; t < tests->tests.count && request->model->kind != CM_MACHINE; t++)
    for (size_t i = 0; i < tests->width; i++)
      if (tests->tests.items[t].cells[i] == CELL_NONE && !request->columns->items[i].expected)
        return invalid(
            request->job, NOWHERE,
            "%s: line %u gives %s no value; write one, or let 'generate --keep' choose it", path,
            tests->tests.items[t].line, request->columns->items[i].name);
  return CM_OK;
}

static cm_status find_flawed_tests(const request *request, const suite *tests, coverage *found) {
  bool *usable;
  if (!request->model->spec.flow || request->model->spec.sort == SPEC_TABLE)
    return kind_of(request->model)->judge(request, tests, found);
  ALLOC(request->job->arena, usable, tests->tests.count);
  return judge_flow_tests(request, tests, found, usable);
}

cm_status report_flawed_tests(job *job, const char *path, const coverage *found) {
  for (size_t i = 0; i < found->findings.count && job->errors < LIMIT_ERRORS; i++)
    if (found->findings.items[i].kind <= FINDING_WRONG)
      send_error(job, NOWHERE, "%s: %s", path, found->findings.items[i].text);
  return job->errors ? CM_INVALID : CM_OK;
}

cm_status produce_results(const request *request, suite *tests) {
  job *job = request->job;
  const model *model = request->model;
  if (model->kind == CM_SPEC && model->spec.table)
    return table_set_results(request, tests);
  if (model->kind == CM_SPEC)
    return compute_results(job->arena, request, tests->tests.items, tests->tests.count);
  return model->kind == CM_PARAMS ? finish_rows(job, &model->params, request->columns, tests)
                                  : CM_OK;
}

cm_status produce_read_whole(request *request, const char *path, suite *tests) {
  job *job = request->job;
  coverage found = {.arena = job->arena};
  if (request->settings->keep || request->settings->strategy)
    return invalid(job, NOWHERE, "%s gives the tests, so leave out --keep and --strategy", path);
  TRY(produce_read(request, path, NULL, tests));
  TRY(check_whole(request, path, tests));
  TRY(find_flawed_tests(request, tests, &found));
  TRY(report_flawed_tests(job, path, &found));
  return produce_results(request, tests);
}
