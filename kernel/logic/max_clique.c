/* Tabu search after Grosso, Locatelli and Pullan (2008): adds a vertex where one fits, else swaps
   one in for the only member that it is not joined to, else forces one in. */
#include "kernel/logic/max_clique.h"

#include <string.h>

enum { TABU_TENURE = 7, SWAPS_BEFORE_FORCING = 50 };

typedef struct clique_walk {
  const bit_matrix *joined;
  rng *random;
  index_list members;
  /* Bit-sliced: for each vertex, how many members it is not joined to. A member counts itself. */
  bit_matrix misses;
  uint64_t *outside, *allowed, *choices;
  uint32_t recent[TABU_TENURE]; /* the last vertices to leave */
  size_t left;                  /* how many have */
  uint64_t work;
} clique_walk;

static void count_misses(clique_walk *walk, uint32_t vertex, bool leaves) {
  for (size_t word = 0; word < walk->joined->stride; word++) {
    uint64_t carry = ~matrix_row(walk->joined, vertex)[word];
    for (size_t digit = 0; digit < walk->misses.rows; digit++) {
      uint64_t *slice = &matrix_row(&walk->misses, digit)[word], before = *slice;
      *slice ^= carry;
      carry &= leaves ? ~before : before;
    }
  }
  (leaves ? bit_set : bit_clear)(walk->outside, vertex);
  walk->work += 20 + walk->joined->stride * walk->misses.rows;
}

/* Marks the vertices outside with this many misses, 0 or 1. */
static bool mark_choices(clique_walk *walk, size_t misses, const uint64_t *among) {
  uint64_t any = 0;
  for (size_t word = 0; word < walk->joined->stride; word++) {
    uint64_t lowest = matrix_row(&walk->misses, 0)[word], fits = misses ? lowest : ~lowest;
    for (size_t digit = 1; digit < walk->misses.rows; digit++)
      fits &= ~matrix_row(&walk->misses, digit)[word];
    any |= walk->choices[word] = fits & among[word];
  }
  walk->work += walk->joined->stride * walk->misses.rows;
  return any != 0;
}

static uint32_t pick_one(clique_walk *walk, uint64_t *vertices) {
  bit_matrix row = {1, walk->joined->columns, walk->joined->stride, vertices};
  size_t vertex = row_next_one(&row, 0, rng_below(walk->random, row.columns));
  return (uint32_t)(vertex < row.columns ? vertex : row_next_one(&row, 0, 0));
}

static void take_in(clique_walk *walk, uint32_t vertex) {
  index_list *members = &walk->members;
  for (size_t i = members->count; i-- > 0;)
    if (!bit_get(matrix_row(walk->joined, vertex), members->items[i])) {
      count_misses(walk, walk->recent[walk->left++ % TABU_TENURE] = members->items[i], true);
      members->items[i] = members->items[--members->count];
    }
  count_misses(walk, members->items[members->count++] = vertex, false);
  walk->work += members->count;
}

static bool mark_swaps(clique_walk *walk) {
  memcpy(walk->allowed, walk->outside, walk->joined->stride * sizeof *walk->allowed);
  for (size_t i = 0; i < MIN(walk->left, TABU_TENURE); i++)
    bit_clear(walk->allowed, walk->recent[i]);
  return mark_choices(walk, 1, walk->allowed);
}

cm_status find_large_clique(job *job, arena *arena, const bit_matrix *joined, uint64_t work,
                            rng *random, index_list *best) {
  size_t count = joined->rows, digits = 1;
  clique_walk walk = {joined, random, .left = 0};
  while (count >> digits)
    digits++;
  *best = (index_list){0};
  ALLOC(arena, best->items, count);
  ALLOC(arena, walk.members.items, count);
  ALLOC(arena, walk.outside, joined->stride);
  ALLOC(arena, walk.allowed, joined->stride);
  ALLOC(arena, walk.choices, joined->stride);
  TRY(matrix_open(arena, digits, count, &walk.misses));
  for (size_t vertex = 0; vertex < count; vertex++)
    bit_set(walk.outside, vertex);
  for (size_t swaps = 0;; swaps++) {
    for (; mark_choices(&walk, 0, walk.outside); swaps = 0)
      take_in(&walk, pick_one(&walk, walk.choices));
    if (walk.members.count > best->count) {
      best->count = walk.members.count;
      memcpy(best->items, walk.members.items, best->count * sizeof *best->items);
    }
    if (walk.work >= work || best->count == count)
      return CM_OK;
    TRY(job_poll(job));
    bool may_swap = swaps < SWAPS_BEFORE_FORCING && mark_swaps(&walk);
    take_in(&walk, pick_one(&walk, may_swap ? walk.choices : walk.outside));
  }
}
