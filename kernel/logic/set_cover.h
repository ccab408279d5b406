/* The cheapest sets that cover all elements that some set has. */
#pragma once

#include "base/job.h"
#include "kernel/logic/bit_matrix.h"

typedef struct cover_problem {
  const bit_matrix *covers; /* a row for each element, and a column for each set */
  const uint32_t *costs;    /* for each set; or NULL if each costs 1 */
  const bit_matrix *sets;   /* the transpose of `covers`, if that is at hand; else NULL */
  bool may_use_threads;     /* the caller is no worker itself */
} cover_problem;

static inline uint64_t cost_in(const uint32_t *costs, size_t set) { return costs ? costs[set] : 1; }

typedef struct set_cover {
  index_list sets;      /* rising */
  uint64_t cost, bound; /* no cover costs less than the bound */
  uint64_t work;        /* how much of the budget it took */
} set_cover;

static inline bool cover_is_minimal(const set_cover *cover) { return cover->cost == cover->bound; }

/* Reduces the problem and covers it greedily, then spends up to `budget` steps of about a
   nanosecond on local search and on branch and bound. No set that costs anything can be left out
   of the result. Only the result stays in `arena`. */
cm_status set_cover_cheapest(job *job, arena *arena, cover_problem problem, uint64_t budget,
                             uint64_t seed, set_cover *cover);

static inline cm_status set_cover_solve(job *job, arena *arena, const bit_matrix *covers,
                                        uint64_t budget, uint64_t seed, set_cover *cover) {
  return set_cover_cheapest(job, arena, (cover_problem){.covers = covers}, budget, seed, cover);
}

/* The baselines of the literature, which prove nothing. HGS pays no heed to costs. */
typedef cm_status cover_heuristic(job *job, arena *arena, cover_problem problem, set_cover *cover);

cover_heuristic set_cover_greedy, set_cover_gre, set_cover_hgs;
