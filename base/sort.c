#include "base/sort.h"

#include <stdlib.h>

typedef struct ordering {
  index_order *order;
  const void *context;
} ordering;

static int compare_indexes(const void *left, const void *right, void *context) {
  const ordering *by = context;
  uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
  int sign = by->order ? by->order(by->context, a, b) : 0;
  return sign ? sign : (a > b) - (a < b);
}

void sort_indexes(uint32_t *indexes, size_t count, index_order *order, const void *context) {
  if (count > 1)
    qsort_r(indexes, count, sizeof *indexes, compare_indexes, &(ordering){order, context});
}

static int compare_words(const void *left, const void *right) {
  uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
  return (a > b) - (a < b);
}

void sort_words(uint64_t *words, size_t count) {
  if (count > 1)
    qsort(words, count, sizeof *words, compare_words);
}

uint32_t *identity_indexes(arena *arena, size_t count) {
  uint32_t *indexes = arena_alloc(arena, count, sizeof *indexes);
  for (size_t i = 0; indexes && i < count; i++)
    indexes[i] = (uint32_t)i;
  return indexes;
}
