/* Puts the most useful tests first: for a greedy cover, and so that --limit leaves out the least.
 */
#pragma once

#include "base/job.h"

/* The goals of a suite, of which none is reached at first. */
typedef struct goal_counter {
  void *context;
  /* What the test would add. It must never rise as tests are taken. From 2^32 - 1 on, gains
     count as equal. */
  uint64_t (*gain)(void *context, uint32_t test);
  void (*take)(void *context, uint32_t test);
  size_t most_looks; /* at gains, in choosing one test; 0 for as many as it takes to be exact */
} goal_counter;

/* Sets `order` to the numbers of all `count` tests: the first `fixed` as they stand, then always
   the one that gains most, the earliest among equals. From `*useful` on they gain nothing. */
cm_status order_by_gain(job *job, const goal_counter *goals, size_t count, size_t fixed,
                        uint32_t *order, size_t *useful);
