/* Sorting whose result is the same with every C library. */
#pragma once

#include "base/arena.h"

/* Negative if `a` comes first, positive if `b` does. */
typedef int index_order(const void *context, uint32_t a, uint32_t b);

/* Ties go by index; so does all, if `order` is NULL. */
void sort_indexes(uint32_t *indexes, size_t count, index_order *order, const void *context);

void sort_words(uint64_t *words, size_t count);

/* How many of these rising numbers are below the given one. */
static inline size_t count_below(const int64_t *rising, size_t count, int64_t number) {
  size_t low = 0;
  for (size_t high = count; low < high;) {
    size_t middle = low + (high - low) / 2;
    if (rising[middle] < number)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

/* 0, 1, ..., count - 1; NULL when out of memory. */
uint32_t *identity_indexes(arena *arena, size_t count);
