/* What the steps of set_cover_solve share. */
#pragma once

#include "base/map.h"
#include "kernel/logic/set_cover.h"

/* What is left of a problem once no reduction applies, numbered afresh. */
typedef struct cover_core {
  job *job;
  size_t set_count, element_count;
  index_list *elements_of, *sets_of;
  uint32_t *original;        /* each set's number in the whole problem */
  uint32_t *costs;           /* none is 0; or NULL */
  index_list best;           /* the cheapest cover so far, with room for every set */
  uint64_t best_cost, bound; /* no cover costs less than the bound */
  uint64_t work;             /* spent so far */
} cover_core;

static inline bool core_is_solved(const cover_core *core) { return core->best_cost <= core->bound; }

/* Sets `*sets` to a row for each set, which must not be changed. */
cm_status cover_list_sets(arena *arena, cover_problem problem, bit_matrix *sets);

/* Takes out dominated elements and sets, and appends the essential sets to `essential`. */
cm_status cover_reduce(arena *arena, cover_problem whole, index_list *essential, cover_core *core);

/* Puts the sets in order, and adds up their costs. */
void cover_finish(cover_problem problem, set_cover *cover);

/* Finds a first cover unless there is one, then smaller ones until the work reaches `until`. */
cm_status cover_search(arena *arena, cover_core *core, uint64_t until, uint64_t seed);

/* Raises the bound, and may find a smaller cover, until the work reaches `until`. */
cm_status cover_branch(arena *arena, cover_core *core, uint64_t until);
