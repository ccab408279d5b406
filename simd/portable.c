/* Plain words, for any processor. */
#include "simd/sets.h"

#define TARGET
typedef uint64_t vector;

static uint64_t count(const uint64_t *column, size_t words) {
  uint64_t total = 0;
  for (size_t at = 0; at < words; at++)
    total += count_ones(column[at]);
  return total;
}

#include "simd/combine.h"
#include "simd/run.h"

#define VECTOR_BYTES 16
#include "simd/simulate.h"
#include "simd/tally.h"

const simd simd_portable = {"portable", combine, count, run_in_memory, tally, scarce, simulate};
