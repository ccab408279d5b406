/* One local search for a suite with fewer rows. */
#pragma once

#include "kernel/params/search/cover_counts.h"

typedef struct scored_row {
  int64_t score;
  uint32_t row;
} scored_row;

typedef struct tabu_search {
  cover_counts counts;
  domains domains;
  repairer repairer;
  rng random;
  rowset best; /* the smallest complete suite so far */
  uint64_t step;
  uint64_t adopted_at;  /* the step */
  uint64_t *movable;    /* the rows that are not frozen */
  uint64_t *tabu_until; /* for each row and shown column, the step from which it may change */
  uint64_t *near;       /* the rows that this step considers */
  int64_t *scores;      /* for each row */
  scored_row *candidates;
  cell_change *move; /* the best one found in this step */
  size_t move_size;
  uint64_t work;
} tabu_search;

/* The search takes all its memory from `arena`, and can take up suites of up to `capacity` rows. */
cm_status tabu_search_open(arena *arena, const space *space, size_t capacity, rng random,
                           tabu_search *opened);

/* Goes on from this complete suite, forgetting what it has learnt. */
cm_status tabu_search_adopt(tabu_search *state, const rowset *rows);

/* Searches until its work reaches `until`, or `best` has no more than `enough` rows. */
cm_status tabu_search_run(tabu_search *state, uint64_t until, size_t enough);

/* In about nanoseconds, and the same on every machine. */
static inline uint64_t search_work(const tabu_search *state) {
  return state->work + state->counts.work + state->domains.work + state->repairer.work;
}
