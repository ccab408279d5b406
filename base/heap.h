/* A binary heap of words, the least on top. */
#pragma once

#include <assert.h>

#include "base/arena.h"

typedef LIST(uint64_t) word_heap;

static inline cm_status heap_push(arena *arena, word_heap *heap, uint64_t word) {
  PUSH(arena, *heap, word);
  size_t hole = heap->count - 1;
  for (; hole && heap->items[(hole - 1) / 2] > word; hole = (hole - 1) / 2)
    heap->items[hole] = heap->items[(hole - 1) / 2];
  heap->items[hole] = word;
  return CM_OK;
}

static inline uint64_t heap_pop(word_heap *heap) {
  assert(heap->items && heap->count);
  uint64_t *words = heap->items, top = words[0], last = words[--heap->count];
  size_t hole = 0;
  for (size_t child; (child = 2 * hole + 1) < heap->count; hole = child) {
    child += child + 1 < heap->count && words[child + 1] < words[child];
    if (words[child] >= last)
      break;
    words[hole] = words[child];
  }
  words[hole] = last;
  return top;
}
