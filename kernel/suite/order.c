/* Minoux's lazy greedy method (1978): a gain only falls, so an old figure bounds the new one. */
#include "kernel/suite/order.h"

#include <assert.h>

typedef struct ranking {
  const goal_counter *goals;
  uint64_t *gains; /* for each test, as last seen */
  uint32_t *heap;  /* of the tests still to place, the highest gain on top */
  size_t left;
} ranking;

static bool comes_before(const ranking *tests, uint32_t a, uint32_t b) {
  return tests->gains[a] != tests->gains[b] ? tests->gains[a] > tests->gains[b] : a < b;
}

static uint32_t pop(ranking *tests) {
  uint32_t *heap = tests->heap, top = heap[0], moved = heap[--tests->left];
  size_t at = 0;
  for (size_t child = 1; child < tests->left; at = child, child = 2 * at + 1) {
    child += child + 1 < tests->left && comes_before(tests, heap[child + 1], heap[child]);
    if (!comes_before(tests, heap[child], moved))
      break;
    heap[at] = heap[child];
  }
  heap[at] = moved;
  return top;
}

static void push(ranking *tests, uint32_t test) {
  size_t at = tests->left++;
  for (; at && comes_before(tests, test, tests->heap[(at - 1) / 2]); at = (at - 1) / 2)
    tests->heap[at] = tests->heap[(at - 1) / 2];
  tests->heap[at] = test;
}

/* Looks again at the tests that were best, and takes the best of them off the heap. */
static uint32_t take_best(ranking *tests, uint32_t *seen) {
  const goal_counter *goals = tests->goals;
  size_t looks = 0, best = 0;
  do {
    uint32_t test = seen[looks] = pop(tests);
    uint64_t gain = goals->gain(goals->context, test);
    assert(gain <= tests->gains[test]);
    tests->gains[test] = gain;
    best = comes_before(tests, test, seen[best]) ? looks : best;
    looks++;
  } while (tests->left && comes_before(tests, tests->heap[0], seen[best]) &&
           looks != goals->most_looks);
  for (size_t i = 0; i < looks; i++)
    if (i != best)
      push(tests, seen[i]);
  return seen[best];
}

cm_status order_by_gain(job *job, const goal_counter *goals, size_t count, size_t fixed,
                        uint32_t *order, size_t *useful) {
  assert(fixed <= count);
  ranking tests = {goals, .left = 0};
  arena *scratch;
  uint32_t *seen;
  NEED(scratch = arena_child(job->arena));
  ALLOC(scratch, tests.gains, count);
  ALLOC(scratch, tests.heap, count);
  ALLOC(scratch, seen, count);
  for (uint32_t test = 0; test < fixed; test++)
    goals->take(goals->context, order[test] = test);
  for (uint32_t test = (uint32_t)fixed; test < count; test++) {
    tests.gains[test] = UINT64_MAX;
    push(&tests, test);
  }
  *useful = fixed;
  for (size_t end = count; tests.left;) {
    TRY(job_poll(job));
    uint32_t best = take_best(&tests, seen);
    order[tests.gains[best] ? (*useful)++ : --end] = best;
    if (tests.gains[best])
      goals->take(goals->context, best);
  }
  for (size_t low = *useful, high = count; low + 1 < high; low++) {
    uint32_t swapped = order[--high];
    order[high] = order[low];
    order[low] = swapped;
  }
  arena_free(scratch);
  return CM_OK;
}
