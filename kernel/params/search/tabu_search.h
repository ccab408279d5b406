/* One local search for a suite with fewer rows. */
#pragma once

#include "base/heap.h"
#include "kernel/params/search/moves.h"

typedef struct move_proposer move_proposer;

/* The best move for one missing tuple. Its changes, and the places of the missing tuples that it
   completes, are in its worker's lists. */
typedef struct proposed_move {
  int64_t gain;
  uint32_t row, worker;
  uint32_t first_change, changes, first_place, places;
} proposed_move;

typedef struct tabu_search {
  arena *arena;
  cover_counts counts;
  tabu_list tabu;
  rng random;
  rowset best;    /* the smallest complete suite so far */
  uint64_t steps; /* tuples that it has looked at since it adopted a suite */

  size_t stride;       /* rows to drop at once */
  uint64_t easy_work;  /* within which doing without them counts as easy; 0 for one at a time */
  uint64_t dropped_at; /* the work */
  word_heap lightest;
  index_list dropped;

  size_t batch;       /* missing tuples to look at in a round */
  uint64_t step_work; /* what one took lately */
  move_proposer **proposers;
  proposed_move *proposals; /* of this round, for the missing tuples from `first_place` on */
  size_t first_place, proposal_count, items;
  uint64_t round_seed;
  uint64_t *moved; /* the rows that have changed in this round */
  uint64_t work;
} tabu_search;

/* The search takes all its memory from `arena`, and can take up suites of up to `capacity` rows.
   With several workers, it needs a pool of as many in `counts` while it runs. */
cm_status tabu_search_open(arena *arena, const space *space, size_t capacity, size_t workers,
                           rng random, tabu_search *opened);

/* Goes on from this complete suite, forgetting what it has learnt. */
cm_status tabu_search_adopt(tabu_search *state, const rowset *rows);

/* Searches until its work reaches `until`, or `best` has no more than `enough` rows. */
cm_status tabu_search_run(tabu_search *state, uint64_t until, size_t enough);

/* In about nanoseconds, and the same on every machine. */
static inline uint64_t search_work(const tabu_search *state) {
  return state->work + state->counts.work;
}
