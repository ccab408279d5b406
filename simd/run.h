/* `run` by way of the including file's `combine` and `count_of`. */
#pragma once

#include "simd/simd.h"

static void run_in_memory(const column_step *steps, size_t count, uint64_t *columns, size_t words,
                          uint64_t *sums) {
  for (const column_step *step = steps; step < steps + count; step++) {
    const uint64_t *a = columns + step->operands[0] * words;
    const uint64_t *b = columns + step->operands[1] * words;
    const uint64_t *c = columns + step->operands[2] * words;
    if (step->weight)
      sums[step->out] += step->weight * count_of(step->function, a, b, c, words);
    else
      combine(step->function, columns + step->out * words, a, b, c, words);
  }
}
