/* `tally` and `scarce` for any instruction set. The including file defines TARGET, its function
 * attribute. */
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

static TARGET uint64_t scarce(const uint64_t *bands, size_t columns, const uint64_t *bits,
                              size_t length) {
  static const uint64_t places[LINE_WORDS] = {1, 2, 4, 8, 16, 32, 64, 128};
  line_vector found = {0};
  for (size_t first = 0; first < columns; first += LINE_WORDS) {
    line_vector some[LINE_VECTORS] = {0}, several[LINE_VECTORS] = {0};
    for (size_t w = 0; w < length; w++, bands += LINE_WORDS)
      FOR_LINE_VECTORS {
        line_vector common = ((const line_vector *)bands)[v] & bits[w];
        several[v] |= some[v] & common;
        some[v] |= common;
      }
    FOR_LINE_VECTORS {
      line_vector surplus = several[v] | (some[v] & (some[v] - 1));
      found |= ((line_vector)(surplus == 0) & ((const line_vector *)places)[v]) << first;
    }
  }
  uint64_t merged = 0;
  for (size_t lane = 0; lane < LINE_WORDS / LINE_VECTORS; lane++)
    merged |= found[lane];
  return merged & low_ones(columns);
}
