/* One local search for a suite with fewer rows. */
#pragma once

#include "kernel/params/array/board.h"

typedef struct candidate {
  int64_t score;
  uint32_t row;
} candidate;

typedef struct search {
  board board;
  domains domains;
  mender mender;
  rng random;
  rowset best; /* the smallest complete suite so far */
  uint64_t step;
  uint64_t adopted_at;    /* the step */
  uint64_t *movable;      /* the rows that are not frozen */
  uint64_t *locked_until; /* for each row and shown column, the step from which it may change */
  uint64_t *near;         /* the rows that this step considers */
  int64_t *scores;        /* for each row */
  candidate *candidates;
  change *move; /* the best one found in this step */
  size_t move_size;
  uint64_t work;
} search;

/* The search takes all its memory from `arena`, and can take up suites of up to `capacity` rows. */
cm_status search_open(arena *arena, const space *space, size_t capacity, rng random,
                      search *opened);

/* Goes on from this complete suite, forgetting what it has learnt. */
cm_status search_adopt(search *state, const rowset *rows);

/* Searches until its work reaches `until`, or `best` has no more than `enough` rows. */
cm_status search_run(search *state, uint64_t until, size_t enough);

/* In about nanoseconds, and the same on every machine. */
static inline uint64_t search_work(const search *state) {
  return state->work + state->board.work + state->domains.work + state->mender.work;
}
