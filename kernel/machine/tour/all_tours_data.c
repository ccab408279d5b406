#include "kernel/machine/tour/all_tours_data.h"

#include "kernel/machine/data.h"

#include "kernel/suite/stream.h"

enum { STEPS_IN_A_BATCH = 2048, TOURS_COUNTED_QUICKLY = 200000 };

/* Yields each tour with each of its rows. */
typedef struct data_stream {
  data_planner *planner;
  tour_iterator path;
  const suite *rows; /* of the iterator's tour, or NULL before the first */
  size_t rows_given;
  bool *taken;
} data_stream;

bool tours_are_plain(const reachability *reach) {
  for (size_t i = 0; i < reach->machine->transitions.count * reach->words; i++)
    if (reach->uses[i])
      return false;
  return true;
}

static cm_status data_stream_open(const tour_space *space, data_planner *planner,
                                  data_stream *tests) {
  arena *arena = space->reach->job->arena;
  *tests = (data_stream){.planner = planner};
  ALLOC(arena, tests->taken, space->reach->machine->transitions.count);
  return iterator_open(arena, space, &tests->path);
}

static cm_status next_tour(data_stream *tests) {
  tour_iterator *path = &tests->path;
  if (tests->rows && !iterator_is_done(path))
    iterator_advance(path);
  TRY(iterator_settle(path));
  if (iterator_is_done(path))
    return CM_STOP;
  test tour = iterator_tour(path);
  for (size_t i = 0; i < tour.step_count; i++)
    tests->taken[tour.steps[i]] = true;
  tests->rows_given = 0;
  return tour_rows(tests->planner, &tour, &tests->rows);
}

/* The test holds until the next call. CM_STOP after the last. */
static cm_status next_test(data_stream *tests, test *next) {
  if (!tests->rows || tests->rows_given == tests->rows->tests.count)
    TRY(next_tour(tests));
  *next = iterator_tour(&tests->path);
  next->cells = tests->rows->tests.items[tests->rows_given++].cells;
  return CM_OK;
}

static cm_status pass_tests(data_stream *tests, uint64_t most, uint64_t *passed) {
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
  return iterator_is_done(&((data_stream *)context)->path) ? CM_STOP : CM_OK;
}

static cm_status fill(void *context, size_t worker, arena *scratch, batch *batch) {
  (void)worker;
  data_stream *tests = context;
  suite some = {.arena = scratch, .width = tests->path.space->reach->machine->variables.count};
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

static cm_status count_tests(const tour_space *space, data_planner *planner, uint64_t most,
                             uint64_t *count) {
  data_stream tests;
  TRY(data_stream_open(space, planner, &tests));
  return pass_tests(&tests, most, count);
}

cm_status stream_with_data(reachability *reach, const tour_space *space, const sink *out,
                           bool **taken) {
  data_planner *planner;
  TRY(planner_open(reach, SUITE_ARRAYS, &planner));
  uint64_t total = part_limit(out->part);
  if (out->part.shard.count > 1)
    TRY(count_tests(space, planner, total, &total));
  range window = part_window(out->part, total);
  data_stream tests;
  TRY(data_stream_open(space, planner, &tests));
  TRY(pass_tests(&tests, window.first, &total));
  TRY(stream_batches(reach->job, &(batch_source){&tests, 1, 0, claim, fill}, window, out));
  *taken = iterator_is_done(&tests.path) ? tests.taken : NULL;
  return CM_OK;
}

cm_status count_with_data(reachability *reach, const tour_space *space, natural *size,
                          bool *exact) {
  *exact = natural_clamp(size) <= TOURS_COUNTED_QUICKLY && !reach->request->outside_arrays;
  if (!*exact)
    return CM_OK;
  data_planner *planner;
  uint64_t count;
  TRY(planner_open(reach, SUITE_ARRAYS, &planner));
  TRY(count_tests(space, planner, UINT64_MAX, &count));
  return natural_set(reach->job->arena, size, count);
}
