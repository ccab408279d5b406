/* Essential fault reduction (Hamzaoglu and Patel, 1998), as a weighted local search. It drops the
   rule whose essential faults weigh least, and changes the others until every fault is revealed
   again. A fault weighs more the longer it stays lost.

   Each round looks for several moves, each for another fault, and then makes in order those that
   still hold. The number of moves depends on the suite alone, never on the threads. */
#pragma once

#include "kernel/spec/fault/move.h"
#include "partition/workers.h"

typedef struct fault_reducer {
  job *job;
  arena *arena;
  search_suite tests;
  rule_list best;     /* the smallest suite so far that reveals every fault */
  size_t lower_bound; /* on its size */
  bool finished;      /* it cannot get smaller */
  rng random;
  uint64_t work;        /* but for that of the counts */
  index_list dropped;   /* since the best suite */
  size_t stride;        /* how many rules to drop at once */
  uint64_t idle_rounds; /* since the best suite */
  uint64_t *moved_in;   /* for each rule, 1 more than the round in which it last moved */
  LIST(rule_move) moves;
} fault_reducer;

/* The `tests` must reveal every fault. Takes them over, with their arena. */
cm_status fault_reducer_open(job *job, const search_suite *tests, rng random,
                             fault_reducer *opened);

/* Puts `copy` in the state of another search, but for its random numbers and its work. It must be
   zeroed but for its arena, or an earlier copy. */
cm_status copy_reducer(const fault_reducer *original, fault_reducer *copy);

static inline uint64_t reducer_work(const fault_reducer *state) {
  return state->work + state->tests.counts.work;
}

/* These two do a round of a search that is not finished: on the worker's own thread, or on a pool.
 */
cm_status reduce_alone(fault_reducer *state, move_finder *finder);
cm_status reduce_on_pool(fault_reducer *state, worker_pool *pool, move_finder *const *finders);
