/* `tally` for any instruction set. The including file defines TARGET, its function attribute, and
   TALLY_BYTES, the size of its vectors. */
#pragma once

#include "simd/simd.h"

typedef uint64_t tally_vector __attribute__((vector_size(TALLY_BYTES), aligned(8), may_alias));

enum { LINE_VECTORS = LINE_WORDS * sizeof(uint64_t) / TALLY_BYTES };

/* Unrolled in full, so that the tallies of a line can live in registers. */
#define FOR_LINE_VECTORS _Pragma("GCC unroll 4") for (size_t v = 0; v < LINE_VECTORS; v++)

static TARGET size_t tally(const column_choice *chosen, size_t words, uint64_t *once,
                           uint64_t *twice) {
  size_t count = 0;
  for (size_t at = 0; at < words; at += LINE_WORDS) {
    tally_vector some[LINE_VECTORS] = {0}, several[LINE_VECTORS] = {0};
    count = 0;
    for (size_t w = 0; w < chosen->words; w++)
      for (uint64_t left = chosen->bits[w]; left; left &= left - 1, count++) {
        size_t column = w * WORD_BITS + lowest_one(left);
        const tally_vector *line =
            (const tally_vector *)(chosen->columns + column * chosen->stride + at);
        FOR_LINE_VECTORS {
          several[v] |= some[v] & line[v];
          some[v] |= line[v];
        }
      }
    FOR_LINE_VECTORS {
      ((tally_vector *)(once + at))[v] = some[v];
      ((tally_vector *)(twice + at))[v] = several[v];
    }
  }
  return count;
}
