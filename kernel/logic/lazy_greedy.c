/* Minoux's lazy greedy method (1978): a gain only falls, so an old figure bounds the new one. */
#include "kernel/logic/lazy_greedy.h"

#include "base/heap.h"

/* The tests still to place, each ranked by its gain as last seen. */
typedef struct ranking {
  const goal_counter *goals;
  arena *arena;
  word_heap waiting;
  LIST(uint64_t) seen; /* off the heap while one test is chosen */
} ranking;

/* Least for the highest gain, and among equals for the earliest test. */
static uint64_t rank_of(uint32_t test, uint64_t gain) {
  return (UINT32_MAX - MIN(gain, UINT32_MAX)) << 32 | test;
}

static bool gains_nothing(uint64_t rank) { return rank >> 32 == UINT32_MAX; }

/* Looks again at the tests that were best, and takes the best of them off the heap. */
static cm_status take_best(ranking *tests, uint64_t *best) {
  const goal_counter *goals = tests->goals;
  size_t looks = 0;
  *best = UINT64_MAX;
  tests->seen.count = 0;
  do {
    uint64_t old = heap_pop(&tests->waiting);
    uint64_t rank = rank_of((uint32_t)old, goals->gain(goals->context, (uint32_t)old));
    assert(rank >= old);
    PUSH(tests->arena, tests->seen, rank);
    *best = MIN(*best, rank);
  } while (tests->waiting.count && tests->waiting.items[0] < *best && ++looks != goals->most_looks);
  for (size_t i = 0; i < tests->seen.count; i++)
    if (tests->seen.items[i] != *best)
      TRY(heap_push(tests->arena, &tests->waiting, tests->seen.items[i]));
  return CM_OK;
}

cm_status order_by_gain(job *job, const goal_counter *goals, size_t count, size_t fixed,
                        uint32_t *order, size_t *useful) {
  assert(fixed <= count);
  ranking tests = {goals, .arena = arena_child(job->arena)};
  NEED(tests.arena);
  for (uint32_t test = 0; test < fixed; test++)
    goals->take(goals->context, order[test] = test);
  for (uint32_t test = (uint32_t)fixed; test < count; test++)
    TRY(heap_push(tests.arena, &tests.waiting, rank_of(test, UINT64_MAX)));
  *useful = fixed;
  for (size_t end = count; tests.waiting.count;) {
    uint64_t best;
    TRY(job_poll(job));
    TRY(take_best(&tests, &best));
    order[gains_nothing(best) ? --end : (*useful)++] = (uint32_t)best;
    if (!gains_nothing(best))
      goals->take(goals->context, (uint32_t)best);
  }
  for (size_t low = *useful, high = count; low + 1 < high; low++) {
    uint32_t swapped = order[--high];
    order[high] = order[low];
    order[low] = swapped;
  }
  arena_free(tests.arena);
  return CM_OK;
}
