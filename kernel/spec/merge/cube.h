/* Cubes: conjunctions of literals, as bit sets. Literal 2 * level + value says that the cause at
   that level of the diagram has that value. The fewer its literals, the wider a cube. */
#pragma once

#include <string.h>

#include "base/arena.h"
#include "base/bits.h"

/* Cubes of `width` words each, one after another. */
typedef struct cube_list {
  uint64_t *words;
  size_t width, count;
} cube_list;

#define FALSE_LITERALS UINT64_C(0x5555555555555555)

static inline size_t cube_width(size_t levels) { return words_for(2 * levels); }

static inline size_t literal_of(size_t level, bool value) { return 2 * level + value; }

static inline uint64_t opposite_literals(uint64_t word) {
  return (word & FALSE_LITERALS) << 1 | (word >> 1 & FALSE_LITERALS);
}

static inline cm_status cube_list_open(arena *arena, size_t width, size_t count, cube_list *cubes) {
  *cubes = (cube_list){arena_alloc(arena, count, width * sizeof(uint64_t)), width, count};
  return cubes->words ? CM_OK : CM_NO_MEMORY;
}

static inline uint64_t *cube_at(const cube_list *cubes, size_t index) {
  return cubes->words + index * cubes->width;
}

static inline void cube_copy(uint64_t *to, const uint64_t *from, size_t width) {
  for (size_t i = 0; i < width; i++)
    to[i] = from[i];
}

static inline bool cube_allows(const uint64_t *cube, size_t level, bool value) {
  return !bit_get(cube, literal_of(level, !value));
}

static inline bool cubes_meet(const uint64_t *a, const uint64_t *b, size_t width) {
  for (size_t i = 0; i < width; i++)
    if (a[i] & opposite_literals(b[i]))
      return false;
  return true;
}

static inline bool cube_contains(const uint64_t *outer, const uint64_t *inner, size_t width) {
  for (size_t i = 0; i < width; i++)
    if (outer[i] & ~inner[i])
      return false;
  return true;
}

/* Widens `cube` just enough to contain `other`. */
static inline void cube_take_in(uint64_t *cube, const uint64_t *other, size_t width) {
  for (size_t i = 0; i < width; i++)
    cube[i] &= other[i];
}

static inline size_t cube_literals(const uint64_t *cube, size_t width) {
  size_t count = 0;
  for (size_t i = 0; i < width; i++)
    count += count_ones(cube[i]);
  return count;
}
