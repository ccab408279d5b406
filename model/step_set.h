/* Sets of an input's values, counted in the steps of its domain. */
#pragma once

#include "base/arena.h"

/* Both ends belong to it. */
typedef struct step_interval {
  int64_t low, high;
} step_interval;

/* A range of numbers or dates is stated in half steps, so that it is exact for any value: 2s is
   step s, and 2s + 1 is all that lies between it and the next. So `> 5` starts at 11, and `>= 6`
   at 12. */
#define NO_LOW_END (INT64_MIN / 2)
#define NO_HIGH_END (INT64_MAX / 2)
#define ALL_HALF_STEPS ((step_interval){NO_LOW_END, NO_HIGH_END})

/* Rising, with at least one step between neighbours. A copy shares its items, so only a set that is
   still being built may be appended to. */
typedef LIST(step_interval) step_set;

/* Intervals come in the order of their low ends, and may overlap or be empty. */
cm_status step_set_append(arena *arena, step_set *set, step_interval added);

/* Refills `inside` with the steps that are also in `by`, and `outside` with the others. Either may
   be NULL, and neither may share items with the operands. */
cm_status step_set_split(arena *arena, const step_set *set, const step_set *by, step_set *inside,
                         step_set *outside);

/* Each of these replaces `*set` by a new one. */
cm_status step_set_unite(arena *arena, step_set *set, const step_set *other);
cm_status step_set_intersect(arena *arena, step_set *set, const step_set *other);
cm_status step_set_subtract(arena *arena, step_set *set, const step_set *other);

bool step_set_holds(const step_set *set, int64_t step);
bool step_sets_meet(const step_set *a, const step_set *b);
bool step_set_within(const step_set *inner, const step_set *outer);
uint64_t step_set_size(const step_set *set);

/* For qsort. */
int compare_low_ends(const void *a, const void *b);

/* A view, which lasts as long as the interval. */
static inline step_set step_set_of(step_interval *only) { return (step_set){only, 1, 1}; }

static inline int64_t lowest_step(const step_set *set) { return set->items[0].low; }
static inline int64_t highest_step(const step_set *set) { return set->items[set->count - 1].high; }

static inline step_interval step_set_hull(const step_set *set) {
  return (step_interval){lowest_step(set), highest_step(set)};
}
