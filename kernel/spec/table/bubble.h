/* The rules that survive bubble merging, tile by tile. */
#pragma once

#include "kernel/spec/table/tile.h"

/* A survivor is a string of bits: its position in its tile, its effects, and for each cause, the
   last one first, whether it is free. Two survivors can merge only if those strings are equal. */
enum { POSITION_BITS = 16 };

typedef struct bubble_tile {
  uint64_t *high;      /* the high causes as a number, its low word first */
  uint64_t *survivors; /* by position */
  size_t count;
} bubble_tile;

typedef struct bubble_table {
  job *job;
  const spec *spec;
  tiling shape;
  size_t survivor_words, high_words;
  LIST(bubble_tile) tiles; /* those with valid rules, in rule order */
} bubble_table;

static inline size_t survivor_position(const uint64_t *survivor) { return (uint16_t)*survivor; }

/* Where a survivor says whether the cause is free that is `bit` places before the last. */
static inline size_t free_bit(const spec *spec, size_t bit) {
  return POSITION_BITS + spec->effects.count + bit;
}

/* Writes the values of a tile's high causes. */
void bubble_tile_high(const bubble_table *table, const bubble_tile *tile, bool *rule);

/* Merges on the low causes, which gives each tile its survivors. CM_OVER_LIMIT, without a message,
   if they are more than `most`. */
cm_status merge_within_tiles(bubble_table *table, uint64_t most);

/* Merges on the high causes. */
cm_status merge_across_tiles(bubble_table *table);
