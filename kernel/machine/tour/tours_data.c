#include "kernel/machine/tour/tours_data.h"

#include "kernel/machine/tour/data.h"
#include "kernel/machine/tour/kept.h"
#include "kernel/machine/tour/logbook.h"
#include "kernel/suite/stream.h"

enum { STEPS_IN_A_BATCH = 2048, TOURS_COUNTED_QUICKLY = 200000 };

/* Yields the kept tests, then each tour with each of its rows that the kept ones leave wanting. */
typedef struct feed {
  data_planner *planner;
  const suite *kept;
  logbook book; /* of the kept tours */
  walker place;
  const suite *rows; /* of the walker's tour, or NULL before the first */
  size_t kept_given, rows_given;
  uint64_t last_id;
  bool *taken;
} feed;

bool tours_are_plain(const atlas *land) {
  for (size_t i = 0; i < land->machine->transitions.count * land->words; i++)
    if (land->uses[i])
      return false;
  return !land->request->kept;
}

static cm_status feed_open(const tour_space *space, data_planner *planner, const suite *kept,
                           feed *tests) {
  const atlas *land = space->land;
  const suite *offered = land->request->kept;
  *tests = (feed){planner, .kept = kept};
  TRY(logbook_open(land, &tests->book));
  for (size_t i = 0; i < kept->tests.count; i++) {
    const test *old = &kept->tests.items[i];
    TRY(logbook_enter(&tests->book, old, old->cells, NULL, NULL, &(size_t){0}));
  }
  for (size_t i = 0; offered && i < offered->tests.count; i++)
    tests->last_id = MAX(tests->last_id, offered->tests.items[i].id);
  ALLOC(land->job->arena, tests->taken, land->machine->transitions.count);
  return walker_open(land->job->arena, space, &tests->place);
}

static cm_status next_tour(feed *tests) {
  walker *place = &tests->place;
  if (tests->rows && !walker_is_done(place))
    walker_advance(place);
  TRY(walker_settle(place));
  if (walker_is_done(place))
    return CM_STOP;
  test tour = walker_tour(place);
  for (size_t i = 0; i < tour.step_count; i++)
    tests->taken[tour.steps[i]] = true;
  tests->rows_given = 0;
  return tour_rows(tests->planner, &tour, &tests->rows);
}

/* The test holds until the next call. CM_STOP after the last. */
static cm_status next_test(feed *tests, test *next) {
  if (tests->kept_given < tests->kept->tests.count) {
    *next = tests->kept->tests.items[tests->kept_given++];
    return CM_OK;
  }
  for (size_t fresh = 0; !fresh;) {
    if (!tests->rows || tests->rows_given == tests->rows->tests.count)
      TRY(next_tour(tests));
    *next = walker_tour(&tests->place);
    next->cells = tests->rows->tests.items[tests->rows_given++].cells;
    fresh = 1;
    if (logbook_has_tour(&tests->book, next))
      TRY(logbook_enter(&tests->book, next, next->cells, NULL, NULL, &fresh));
  }
  next->id = ++tests->last_id;
  return CM_OK;
}

static cm_status pass_tests(feed *tests, uint64_t most, uint64_t *passed) {
  for (*passed = 0; *passed < most; ++*passed) {
    test next;
    cm_status status = next_test(tests, &next);
    if (status != CM_OK)
      return status == CM_STOP ? CM_OK : status;
  }
  return CM_OK;
}

static cm_status claim(void *context, size_t worker) {
  (void)worker;
  return walker_is_done(&((feed *)context)->place) ? CM_STOP : CM_OK;
}

static cm_status fill(void *context, size_t worker, arena *scratch, batch *batch) {
  (void)worker;
  feed *tests = context;
  suite some = {.arena = scratch, .width = tests->kept->width};
  test next;
  for (size_t steps = 0; steps < STEPS_IN_A_BATCH; steps += next.step_count) {
    cm_status status = next_test(tests, &next);
    if (status == CM_STOP)
      break;
    TRY(status);
    TRY(suite_add_copy(&some, &next));
  }
  batch->tests = some.tests.items;
  batch->count = some.tests.count;
  return CM_OK;
}

static cm_status count_tests(const tour_space *space, data_planner *planner, const suite *kept,
                             uint64_t most, uint64_t *count) {
  feed tests;
  TRY(feed_open(space, planner, kept, &tests));
  return pass_tests(&tests, most, count);
}

cm_status stream_with_data(atlas *land, const tour_space *space, const sink *out, bool **taken) {
  const request *request = land->request;
  suite kept = {.arena = land->job->arena, .width = request->columns->count};
  data_planner *planner;
  TRY(keep_valid_tours(request, &kept));
  TRY(planner_open(land, &planner));
  uint64_t total = request->settings->limit;
  if (request->settings->shard.count > 1)
    TRY(count_tests(space, planner, &kept, total, &total));
  range window = request_window(request, total);
  feed tests;
  TRY(feed_open(space, planner, &kept, &tests));
  TRY(pass_tests(&tests, window.first, &total));
  TRY(stream_batches(land->job, &(batch_source){&tests, 1, 0, claim, fill}, window, out));
  *taken = walker_is_done(&tests.place) ? tests.taken : NULL;
  return CM_OK;
}

cm_status count_with_data(atlas *land, const tour_space *space, natural *size, bool *exact) {
  const request *request = land->request;
  *exact = natural_clamp(size) <= TOURS_COUNTED_QUICKLY && !request->outside_arrays;
  if (!*exact)
    return CM_OK;
  suite kept = {.arena = land->job->arena, .width = request->columns->count};
  data_planner *planner;
  uint64_t count;
  TRY(keep_valid_tours(request, &kept));
  TRY(planner_open(land, &planner));
  TRY(count_tests(space, planner, &kept, UINT64_MAX, &count));
  return natural_set(land->job->arena, size, count);
}
