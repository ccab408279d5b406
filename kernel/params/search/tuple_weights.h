/* The tuples that the search has had to do without at some time, each with a weight that grows for
   as long as it is missing. Any other tuple weighs 1 and takes no memory. */
#pragma once

#include "kernel/params/encoding/space.h"

typedef struct weight_slot {
  uint64_t key;
  uint32_t weight; /* 0 in an empty slot; out of date while the tuple is missing */
  uint32_t place;  /* among the missing, or NO_INDEX */
} weight_slot;

typedef struct missing_tuple {
  uint64_t key;
  uint64_t signature;    /* of all its literals */
  uint64_t completed_in; /* the search's last round that chose a move for it */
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

/* Makes a table with the same weights, in which nothing is missing. It needs only an arena. */
cm_status tuple_weights_copy(const tuple_weights *weights, tuple_weights *copy);

/* The tuple's slot, which is empty if it has never been missing. */
static inline weight_slot *tuple_weights_find(const tuple_weights *weights, uint64_t key) {
  size_t slot = key & (weights->capacity - 1);
  while (weights->slots[slot].weight && weights->slots[slot].key != key)
    slot = (slot + 1) & (weights->capacity - 1);
  return &weights->slots[slot];
}

static inline uint32_t slot_weight(const tuple_weights *weights, const weight_slot *own) {
  return own->weight && own->place != NO_INDEX ? weights->missing.items[own->place].weight
                                               : own->weight;
}

static inline uint32_t tuple_weight(const tuple_weights *weights, uint64_t key) {
  uint32_t weight = slot_weight(weights, tuple_weights_find(weights, key));
  return weight + !weight;
}

/* Sets of literals whose signatures have no bit in common have no literal in common. */
static inline uint64_t literal_signature(literal each) { return UINT64_C(1) << (each % WORD_BITS); }

static inline const literal *missing_literals(const tuple_weights *weights, size_t place) {
  return weights->literals.items + place * weights->stride;
}

cm_status mark_missing(tuple_weights *weights, uint64_t key, const literal *tuple, size_t size);

void mark_covered(tuple_weights *weights, uint64_t key);
