#include "kernel/params/search/tuple_weights.h"

#include <string.h>

enum { FIRST_CAPACITY = 256, SLOTS_PER_TUPLE = 4 };

cm_status tuple_weights_open(arena *arena, size_t stride, tuple_weights *opened) {
  *opened = (tuple_weights){.arena = arena, .capacity = FIRST_CAPACITY, .stride = stride};
  ALLOC(arena, opened->slots, opened->capacity);
  return CM_OK;
}

void tuple_weights_clear(tuple_weights *weights) {
  memset(weights->slots, 0, weights->capacity * sizeof *weights->slots);
  weights->count = weights->missing.count = 0;
}

cm_status tuple_weights_copy(const tuple_weights *weights, tuple_weights *copy) {
  if (copy->capacity != weights->capacity)
    ALLOC(copy->arena, copy->slots, weights->capacity);
  copy->capacity = weights->capacity;
  for (size_t slot = 0; slot < weights->capacity; slot++) {
    const weight_slot *own = &weights->slots[slot];
    copy->slots[slot] = (weight_slot){own->key, slot_weight(weights, own), NO_INDEX};
  }
  return CM_OK;
}

static cm_status grow(tuple_weights *weights) {
  const weight_slot *old = weights->slots;
  ALLOC(weights->arena, weights->slots, 2 * weights->capacity);
  weights->capacity *= 2;
  for (size_t slot = 0; slot < weights->capacity / 2; slot++)
    if (old[slot].weight)
      *tuple_weights_find(weights, old[slot].key) = old[slot];
  return CM_OK;
}

cm_status mark_missing(tuple_weights *weights, uint64_t key, const literal *tuple, size_t size) {
  if (SLOTS_PER_TUPLE * weights->count >= weights->capacity)
    TRY(grow(weights));
  size_t place = weights->missing.count;
  weight_slot *own = tuple_weights_find(weights, key);
  weights->count += !own->weight;
  *own = (weight_slot){key, own->weight + !own->weight, (uint32_t)place};
  RESERVE(weights->arena, weights->literals, (place + 1) * weights->stride);
  uint64_t signature = 0;
  for (size_t i = 0; i < size; i++) {
    weights->literals.items[place * weights->stride + i] = tuple[i];
    signature |= literal_signature(tuple[i]);
  }
  PUSH(weights->arena, weights->missing,
       (missing_tuple){key, signature, .weight = own->weight, .size = (uint32_t)size});
  return CM_OK;
}

void mark_covered(tuple_weights *weights, uint64_t key) {
  weight_slot *own = tuple_weights_find(weights, key);
  assert(own->weight && weights->missing.items[own->place].key == key);
  size_t place = own->place, last = --weights->missing.count;
  own->weight = weights->missing.items[place].weight;
  const missing_tuple *moved = &weights->missing.items[last];
  tuple_weights_find(weights, moved->key)->place = (uint32_t)place;
  for (size_t i = 0; i < moved->size; i++)
    weights->literals.items[place * weights->stride + i] = missing_literals(weights, last)[i];
  weights->missing.items[place] = *moved;
  own->place = NO_INDEX;
}
