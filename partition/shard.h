/* Even, contiguous parts of a range. */
#pragma once

#include <stdint.h>

/* Part `index`, from 0, of `count`. The whole is {0, 1}. */
typedef struct shard {
  uint64_t index, count;
} shard;

typedef struct range {
  uint64_t first, count;
} range;

static inline range shard_range(shard part, uint64_t total) {
  uint64_t share = total / part.count, spare = total % part.count;
  uint64_t longer_before = part.index < spare ? part.index : spare;
  return (range){part.index * share + longer_before, share + (part.index < spare)};
}
