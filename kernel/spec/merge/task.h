/* The work on one outcome's cover. Its cubes avoid `off` and hold every other valid combination;
   none can be widened or dropped. Each step keeps that so. */
#pragma once

#include "base/random.h"
#include "kernel/spec/merge/frozen_bdd.h"

typedef struct cover_task {
  job *job;
  arena *scratch;
  const frozen_bdd *valid;
  frozen_bdd off; /* the valid combinations with another outcome */
  cube_list cover;
  bool minimal;    /* it is proven that no cover has fewer cubes */
  uint64_t budget; /* the work that is left, in about nanoseconds */
  double effort;
  rng random;
} cover_task;

/* Chooses among all primes, where they are few enough. */
cm_status cover_exactly(cover_task *task);

/* Moves cubes about until some become needless, then words each in few literals. */
cm_status cover_reduce_expand(cover_task *task);

/* Proves from the cubes alone that they hold the outcome's combinations and no other valid one.
   Sorts them on the way. */
cm_status cover_verify(cover_task *task);
