/* `run` by way of the including file's `combine` and `count`. */
#pragma once

#include "simd/simd.h"

static uint64_t count_of(truth function, const uint64_t *a, const uint64_t *b, const uint64_t *c,
                         size_t words) {
  enum { PIECE_WORDS = 256 };
  _Alignas(CACHE_LINE) uint64_t piece[PIECE_WORDS];
  uint64_t total = 0;
  for (size_t at = 0; at < words; at += PIECE_WORDS) {
    size_t size = words - at < PIECE_WORDS ? words - at : PIECE_WORDS;
    combine(function, piece, a + at, b + at, c + at, size);
    total += count(piece, size);
  }
  return total;
}

static void run_in_memory(const column_step *steps, size_t step_count, uint64_t *columns,
                          size_t words, uint64_t *sums) {
  for (const column_step *step = steps; step < steps + step_count; step++) {
    const uint64_t *a = columns + step->operands[0] * words;
    const uint64_t *b = columns + step->operands[1] * words;
    const uint64_t *c = columns + step->operands[2] * words;
    if (step->weight)
      sums[step->out] += step->weight * count_of(step->function, a, b, c, words);
    else
      combine(step->function, columns + step->out * words, a, b, c, words);
  }
}
