/* `tally` for any instruction set. The including file defines TARGET, its function attribute. */
#pragma once

#include "simd/line.h"

static TARGET size_t tally(const column_choice *chosen, size_t words, uint64_t *once,
                           uint64_t *twice) {
  size_t count = 0;
  for (size_t at = 0; at < words; at += LINE_WORDS) {
    line_vector some[LINE_VECTORS] = {0}, several[LINE_VECTORS] = {0};
    count = 0;
    for (size_t w = 0; w < chosen->words; w++)
      for (uint64_t left = chosen->bits[w]; left; left &= left - 1, count++) {
        size_t column = w * WORD_BITS + lowest_one(left);
        const line_vector *line =
            (const line_vector *)(chosen->columns + column * chosen->stride + at);
        FOR_LINE_VECTORS {
          several[v] |= some[v] & line[v];
          some[v] |= line[v];
        }
      }
    FOR_LINE_VECTORS {
      ((line_vector *)(once + at))[v] = some[v];
      ((line_vector *)(twice + at))[v] = several[v];
    }
  }
  return count;
}
