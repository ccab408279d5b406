/* For every literal that a row may still take, how many open tuples it would complete. The counts
   are bit-sliced, so adding to them and finding the highest take 64 literals at a time. */
#pragma once

#include "base/random.h"
#include "kernel/params/greedy/tuple_table.h"

typedef struct scores {
  size_t words;
  uint64_t *choices; /* the literals in question; take one out at will, then call `scores_narrow` */
  index_list active; /* the words of `choices` that are not 0 */
  uint64_t *planes;  /* for each word, the bits of its counts */
  size_t planes_used;
  uint64_t *best, *narrowed; /* for each active word */
} scores;

cm_status scores_open(arena *arena, size_t words, scores *opened);

/* Starts these literals at 0. */
void scores_start(scores *all, const uint64_t *choices);

void scores_narrow(scores *all, const uint64_t *possible);

/* Counts the open tuples of these stems. */
void scores_add(scores *all, const tuple_table *table, const uint32_t *ranks, size_t count);

/* Finds the choices with the highest score, and returns whether that is above 0. */
bool scores_find_best(scores *all);

/* Of a few of those, the one with the fewest `uses`, which likely has the most tuples left. */
literal scores_pick(const scores *all, const uint32_t *uses, rng *random);
