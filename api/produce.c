#include "api/produce.h"

#include "api/choose.h"
#include "api/idle_options.h"
#include "api/suite.h"
#include "io/read/source.h"
#include "io/read/suite/suite.h"
#include "kernel/suite/driver.h"
#include "kernel/suite/keep.h"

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

cm_status produce_prepare(request *request, suite_shape *shape) {
  const settings *settings = request->settings;
  const strategy_row *strategy;
  TRY(choose_strategy(request, &strategy));
  request->strategy = strategy->choice.name;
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
