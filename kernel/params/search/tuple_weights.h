/* The tuples that the search has had to do without at some time, each with a weight that grows for
   as long as it is missing. Any other tuple weighs 1 and takes no memory. */
#pragma once

#include "kernel/params/encoding/space.h"

/* A tuple's key is the sum of its literals' keys and one for its layer. */
typedef struct weight_slot {
  uint64_t key;
  uint32_t weight; /* 0 in an empty slot */
  uint32_t place;  /* among the missing, while it is */
} weight_slot;

typedef struct missing_tuple {
  uint64_t key;
  uint32_t weight;
  uint32_t size;
} missing_tuple;

typedef struct tuple_weights {
  arena *arena;
  weight_slot *slots; /* a hash table */
  size_t count, capacity;
  LIST(missing_tuple) missing;
  index_list literals; /* `stride` for each missing tuple */
  size_t stride;
} tuple_weights;

/* `stride` is the size of the longest tuple. */
cm_status tuple_weights_open(arena *arena, size_t stride, tuple_weights *opened);

/* Nothing is missing, and every tuple weighs 1. */
void tuple_weights_clear(tuple_weights *weights);

/* The tuple's slot, which is empty if it has never been missing. */
static inline weight_slot *tuple_weights_find(const tuple_weights *weights, uint64_t key) {
  size_t slot = key & (weights->capacity - 1);
  while (weights->slots[slot].weight && weights->slots[slot].key != key)
    slot = (slot + 1) & (weights->capacity - 1);
  return &weights->slots[slot];
}

/* Of a tuple that is not missing. */
static inline uint32_t covered_weight(const tuple_weights *weights, uint64_t key) {
  uint32_t weight = tuple_weights_find(weights, key)->weight;
  return weight + !weight;
}

static inline const literal *missing_literals(const tuple_weights *weights, size_t place) {
  return weights->literals.items + place * weights->stride;
}

cm_status mark_missing(tuple_weights *weights, uint64_t key, const literal *tuple, size_t size);

/* Returns the tuple's weight. */
uint32_t mark_covered(tuple_weights *weights, uint64_t key);
