/* A tile is the rules that differ only in their last, *low* causes: a bit for each in a column. */
#pragma once

#include "kernel/logic/evaluate.h"
#include "model/spec.h"

/* What all tiles have in common; shared by the workers. */
typedef struct tiling {
  size_t high_causes, low_causes, effect_count, words;
  program logic; /* gives the valid rules, then the effects */
} tiling;

/* One worker's columns. */
typedef struct tile {
  const tiling *shape;
  uint64_t *columns; /* with a spare line at the end, so that one can be read from any word on */
  uint64_t *valid;
  const uint64_t **effect;
} tile;

/* The most low causes, up to `most`, for which a tile has at most `cells` causes and effects. */
size_t low_causes_for(const spec *spec, size_t cells, size_t most);

/* Tiles that have a column for the first `effect_count` effects. */
cm_status tiling_make(arena *arena, const spec *spec, size_t low_causes, size_t effect_count,
                      tiling *shape);

cm_status tile_open(arena *arena, const tiling *shape, tile *opened);

/* Computes the tile whose high causes have these values. Returns how many rules are valid. */
size_t tile_evaluate(tile *tile, const bool *high);

/* The column of the cause that is `bit` places before the last. */
static inline uint64_t *tile_low_cause(const tile *tile, size_t bit) {
  const tiling *shape = tile->shape;
  return tile->columns + (shape->high_causes + shape->low_causes - 1 - bit) * shape->words;
}

/* Sets the low causes of `rule` to those of a position in its tile. */
void tile_place_rule(const tiling *shape, size_t position, bool *rule);

/* Sets a test's number in the decision table, and its cells but for the effects. */
cm_status rule_to_test(arena *arena, const spec *spec, const bool *rule, test *made);
