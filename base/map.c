#include "base/map.h"

#include "base/random.h"

typedef struct map_slot {
  const char *key; /* NULL where the slot is empty */
  size_t size;
  uint32_t hash, index;
} map_slot;

uint64_t hash_bytes(const void *bytes, size_t size) {
  uint64_t hash = size;
  for (size_t at = 0; at < size; at += sizeof hash) {
    uint64_t word = 0;
    memcpy(&word, (const char *)bytes + at, MIN(size - at, sizeof word));
    hash = scramble(hash ^ word) + 1;
  }
  return hash;
}

/* The key's slot, or the empty one where it belongs. */
static map_slot *probe(const map *map, slice key, uint32_t hash) {
  for (size_t at = hash;; at++) {
    map_slot *slot = &map->slots[at & (map->capacity - 1)];
    if (!slot->key || (slot->hash == hash && slot->size == key.size &&
                       (!key.size || !memcmp(slot->key, key.start, key.size))))
      return slot;
  }
}

static cm_status grow(map *table) {
  map larger = {table->arena, NULL, table->count, MAX(2 * table->capacity, 16)};
  ALLOC(table->arena, larger.slots, larger.capacity);
  for (size_t i = 0; i < table->capacity; i++) {
    const map_slot *slot = &table->slots[i];
    if (slot->key)
      *probe(&larger, (slice){slot->key, slot->size}, slot->hash) = *slot;
  }
  *table = larger;
  return CM_OK;
}

uint32_t map_find(const map *map, slice key) {
  if (!map->count)
    return NO_INDEX;
  const map_slot *slot = probe(map, key, (uint32_t)hash_bytes(key.start, key.size));
  return slot->key ? slot->index : NO_INDEX;
}

cm_status map_intern(map *map, slice key, uint32_t *index) {
  if (3 * map->count >= 2 * map->capacity)
    TRY(grow(map));
  uint32_t hash = (uint32_t)hash_bytes(key.start, key.size);
  map_slot *slot = probe(map, key, hash);
  if (!slot->key) {
    const char *copy;
    NEED(copy = text_copy(map->arena, key));
    *slot = (map_slot){copy, key.size, hash, *index};
    map->count++;
  }
  *index = slot->index;
  return CM_OK;
}
