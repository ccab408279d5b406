/* Binomial coefficients, by the four basic operations, which round alike on every machine. */
#pragma once

#include <stddef.h>

static inline double choose(size_t among, size_t count) {
  double ways = among >= count;
  for (size_t i = 1; i <= count && among >= count; i++)
    ways = ways * (double)(among + i - count) / (double)i;
  return ways;
}

/* For a result far below 2^53. */
static inline size_t choose_exactly(size_t among, size_t count) {
  return (size_t)choose(among, count);
}
