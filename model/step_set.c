#include "model/step_set.h"

cm_status step_set_append(arena *arena, step_set *set, step_interval added) {
  if (added.low > added.high)
    return CM_OK;
  step_interval *last = set->count > 0 ? &set->items[set->count - 1] : NULL;
  if (last && added.low - 1 <= last->high) {
    last->high = MAX(last->high, added.high);
  } else if (set->capacity == 0) {
    /* Most sets stay this small, and a table has one for each cell. */
    NEED(set->items = arena_copy(arena, &added, 1, sizeof added));
    set->count = set->capacity = 1;
  } else {
    PUSH(arena, *set, added);
  }
  return CM_OK;
}

cm_status step_set_unite(arena *arena, step_set *set, const step_set *other) {
  step_set both = {0};
  for (size_t i = 0, k = 0; i < set->count || k < other->count;) {
    bool own = k == other->count || (i < set->count && set->items[i].low < other->items[k].low);
    TRY(step_set_append(arena, &both, own ? set->items[i++] : other->items[k++]));
  }
  *set = both;
  return CM_OK;
}

static cm_status add_part(arena *arena, step_set *set, int64_t low, int64_t high) {
  return set ? step_set_append(arena, set, (step_interval){low, high}) : CM_OK;
}

cm_status step_set_split(arena *arena, const step_set *set, const step_set *by, step_set *inside,
                         step_set *outside) {
  if (inside)
    inside->count = 0;
  if (outside)
    outside->count = 0;
  for (size_t i = 0, k = 0; i < set->count; i++) {
    step_interval rest = set->items[i];
    for (; k < by->count && by->items[k].low <= rest.high; k++) {
      step_interval cut = by->items[k];
      TRY(add_part(arena, outside, rest.low, cut.low - 1));
      TRY(add_part(arena, inside, MAX(rest.low, cut.low), MIN(rest.high, cut.high)));
      rest.low = MAX(rest.low, cut.high + 1);
      if (cut.high > rest.high)
        break;
    }
    TRY(add_part(arena, outside, rest.low, rest.high));
  }
  return CM_OK;
}

cm_status step_set_intersect(arena *arena, step_set *set, const step_set *other) {
  step_set whole = *set;
  *set = (step_set){0};
  return step_set_split(arena, &whole, other, set, NULL);
}

cm_status step_set_subtract(arena *arena, step_set *set, const step_set *other) {
  step_set whole = *set;
  *set = (step_set){0};
  return step_set_split(arena, &whole, other, NULL, set);
}

/* The first interval that does not end below the step, or the set's count. */
static size_t interval_from(const step_set *set, int64_t step) {
  size_t low = 0, high = set->count;
  while (low < high) {
    size_t middle = low + (high - low) / 2;
    if (set->items[middle].high < step)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

bool step_set_holds(const step_set *set, int64_t step) {
  size_t found = interval_from(set, step);
  return found < set->count && set->items[found].low <= step;
}

bool step_sets_meet(const step_set *a, const step_set *b) {
  for (size_t i = 0, k = 0; i < a->count && k < b->count;) {
    if (a->items[i].high < b->items[k].low)
      i++;
    else if (b->items[k].high < a->items[i].low)
      k++;
    else
      return true;
  }
  return false;
}

bool step_set_within(const step_set *inner, const step_set *outer) {
  for (size_t i = 0; i < inner->count; i++) {
    size_t found = interval_from(outer, inner->items[i].high);
    if (found == outer->count || outer->items[found].low > inner->items[i].low)
      return false;
  }
  return true;
}

uint64_t step_set_size(const step_set *set) {
  uint64_t size = 0;
  for (size_t i = 0; i < set->count; i++)
    size += (uint64_t)(set->items[i].high - set->items[i].low) + 1;
  return size;
}

int compare_low_ends(const void *a, const void *b) {
  int64_t left = ((const step_interval *)a)->low, right = ((const step_interval *)b)->low;
  return (left > right) - (left < right);
}
