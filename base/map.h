/* A hash table from byte strings to indexes. Start one as `map names = {.arena = arena};`. */
#pragma once

#include "base/text.h"

#define NO_INDEX UINT32_MAX

typedef struct map {
  arena *arena;
  struct map_slot *slots;
  size_t count, capacity;
} map;

/* NO_INDEX if the key is absent. */
uint32_t map_find(const map *map, slice key);

/* Stores `*index` under a copy of the key; if the key is there, sets `*index` to what it holds. */
cm_status map_intern(map *map, slice key, uint32_t *index);

uint64_t hash_bytes(const void *bytes, size_t size);
