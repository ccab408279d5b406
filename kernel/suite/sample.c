#include "kernel/suite/sample.h"

#include "base/random.h"

/* Drawing ends once it has cost this many times as much as the suite, or as a small one. */
enum { MOST_DRAWN_SUITES = 4, SMALL_SUITE_COST = 500, MOST_ROUNDS = 40 };

static uint64_t cost_of(const test *test) { return test->step_count + 1; }

cm_status sample_distinct(const kind_row *kind, const request *request, const suite *like,
                          uint64_t seed, suite *tests) {
  arena *scratch;
  NEED(scratch = arena_child(request->job->arena));
  map seen = {.arena = scratch};
  buffer key = {.arena = scratch};
  rng seeds = rng_stream(seed, 0);
  uint64_t wanted = 0, taken = 0;
  for (size_t i = 0; i < like->tests.count; i++)
    wanted += cost_of(&like->tests.items[i]);
  uint64_t most = MOST_DRAWN_SUITES * MAX(wanted, SMALL_SUITE_COST);
  for (uint64_t round = 0; taken < wanted && round < MOST_ROUNDS && round * wanted < most;
       round++) {
    suite drawn = {scratch, .width = tests->width};
    TRY(kind->sample(request, like, round ? rng_next(&seeds) : seed, &drawn));
    for (size_t i = 0; i < drawn.tests.count && taken < wanted; i++) {
      size_t known = seen.count;
      TRY(put_test_key(request->columns, &drawn.tests.items[i], &key));
      TRY(map_intern(&seen, (slice){key.bytes, key.size}, &(uint32_t){0}));
      if (seen.count == known)
        continue;
      TRY(suite_add_copy(tests, &drawn.tests.items[i]));
      taken += cost_of(&drawn.tests.items[i]);
    }
  }
  arena_free(scratch);
  return CM_OK;
}
