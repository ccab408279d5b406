/* The gates that a change has reached and that are still to be visited, lowest first. */
#pragma once

#include "kernel/spec/fault/fault.h"

/* Start one with a zeroed bit for each gate. */
typedef struct frontier {
  uint64_t *pending;
  size_t count;
} frontier;

/* Adds the gates that have this one as an operand. */
static inline void frontier_spread(frontier *ahead, const fault_list *list, size_t gate) {
  index_list uses = list->uses[gate];
  for (size_t i = 0; i < uses.count; i++) {
    uint32_t user = list->places.items[uses.items[i]].gate;
    ahead->count += !bit_get(ahead->pending, user);
    bit_set(ahead->pending, user);
  }
}

/* Takes out the lowest gate. There must be one, and none below `last`. */
static inline uint32_t frontier_take(frontier *ahead, size_t last) {
  size_t word = last / WORD_BITS;
  while (!ahead->pending[word])
    word++;
  size_t gate = word * WORD_BITS + lowest_one(ahead->pending[word]);
  ahead->pending[word] &= ahead->pending[word] - 1;
  ahead->count--;
  return (uint32_t)gate;
}
