/* Disjoint sets, as a forest in which each index has a parent. Start with `identity_indexes`. */
#pragma once

#include "base/sort.h"

/* The least index in the set. Halves the path on its way (Tarjan and van Leeuwen). */
static inline uint32_t set_find(uint32_t *parents, uint32_t index) {
  while (parents[index] != index)
    index = parents[index] = parents[parents[index]];
  return index;
}

static inline void set_unite(uint32_t *parents, uint32_t a, uint32_t b) {
  a = set_find(parents, a);
  b = set_find(parents, b);
  parents[MAX(a, b)] = MIN(a, b);
}
