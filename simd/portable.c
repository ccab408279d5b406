/* Plain words, for any processor. */
#include "simd/sets.h"

#define TARGET
typedef uint64_t vector;

#include "simd/combine.h"

static uint64_t count_both(const uint64_t *a, const uint64_t *b, size_t words) {
  uint64_t total = 0;
  for (size_t at = 0; at < words; at++)
    total += count_ones(a[at] & b[at]);
  return total;
}

static uint64_t count(const uint64_t *column, size_t words) {
  return count_both(column, column, words);
}

const simd simd_portable = {"portable", combine, count, count_both};
