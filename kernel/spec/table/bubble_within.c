/* Merging on a tile's low causes, all of its rules at once. A rule's partner lies a fixed distance
   further along the columns, so comparing each column with itself, shifted, finds every pair. */
#include <stdalign.h>

#include "base/random.h"
#include "kernel/spec/table/bubble.h"
#include "partition/workers.h"

enum { SAMPLED_TILES = 256, SAMPLE_MARGIN = 3, TILES_WORTH_THREADS = 8 };

typedef struct merger {
  alignas(CACHE_LINE) arena *arena;
  tile tile;
  bool *high;
  /* The columns that make up a survivor after its position: the effects, then for each low cause
     the rules that have it free. */
  const uint64_t **traits;
  uint64_t *freed;
} merger;

typedef struct merging {
  bubble_table *table;
  merger *mergers;
  _Atomic uint64_t survivors;
  uint64_t most;
} merging;

/* Clears the pairs whose two rules, `distance` apart, differ in this column. */
static void keep_if_alike(const simd *simd, uint64_t *restrict pairs, const uint64_t *column,
                          size_t distance, size_t words) {
  if (distance >= WORD_BITS) {
    simd->combine(TRUTH(TRUTH_A & ~(TRUTH_B ^ TRUTH_C)), pairs, pairs, column,
                  column + distance / WORD_BITS, column_words(words * WORD_BITS - distance));
    return;
  }
  for (size_t at = 0; at < words; at++)
    pairs[at] &= ~(column[at] ^ column[at] >> distance);
}

static void absorb_partners(uint64_t *restrict alive, const uint64_t *pairs, size_t distance,
                            size_t words) {
  for (size_t at = distance / WORD_BITS; at < words; at++)
    alive[at] &= ~(pairs[at - distance / WORD_BITS] << distance % WORD_BITS);
}

static void merge_on_cause(const bubble_table *table, merger *self, size_t bit) {
  const tiling *shape = &table->shape;
  const simd *simd = shape->logic.simd;
  size_t words = shape->words, distance = (size_t)1 << bit;
  uint64_t *alive = self->tile.valid, *pairs = self->freed + bit * words;
  const uint64_t *cause = tile_low_cause(&self->tile, bit);
  simd->combine(TRUTH(TRUTH_A & ~TRUTH_B), pairs, alive, cause, cause, words);
  keep_if_alike(simd, pairs, alive, distance, words);
  if (!simd->count(pairs, words))
    return;
  for (size_t i = 0; i < table->spec->effects.count + bit; i++)
    keep_if_alike(simd, pairs, self->traits[i], distance, words);
  absorb_partners(alive, pairs, distance, words);
}

static void list_survivors(const bubble_table *table, const merger *self, uint64_t *next) {
  size_t trait_count = table->spec->effects.count + table->shape.low_causes;
  for (size_t at = 0; at < table->shape.words; at++) {
    uint64_t alive = self->tile.valid[at], *survivor_at[WORD_BITS];
    for (uint64_t bits = alive; bits; bits &= bits - 1, next += table->survivor_words) {
      *next = at * WORD_BITS + lowest_one(bits);
      survivor_at[lowest_one(bits)] = next;
    }
    for (size_t i = 0; alive && i < trait_count; i++)
      for (uint64_t bits = self->traits[i][at] & alive; bits; bits &= bits - 1)
        bit_set(survivor_at[lowest_one(bits)], POSITION_BITS + i);
  }
}

/* Leaves the survivors in the merger's tile, and returns how many they are. */
static size_t merge_in_place(const bubble_table *table, merger *self, size_t index) {
  bubble_tile_high(table, &table->tiles.items[index], self->high);
  tile_evaluate(&self->tile, self->high);
  for (size_t bit = 0; bit < table->shape.low_causes; bit++)
    merge_on_cause(table, self, bit);
  return table->shape.logic.simd->count(self->tile.valid, table->shape.words);
}

/* Judges by a random sample of the tiles, so that a hopeless table never fills the memory. */
static bool is_far_past(const bubble_table *table, merger *self, uint64_t most) {
  size_t tiles = table->tiles.count;
  if (tiles < 4 * SAMPLED_TILES ||
      (uint64_t)tiles << table->shape.low_causes < SAMPLE_MARGIN * most)
    return false;
  rng random = rng_stream(0, 0);
  uint64_t survivors = 0;
  for (size_t i = 0; i < SAMPLED_TILES; i++)
    survivors += merge_in_place(table, self, rng_below(&random, tiles));
  return survivors / SAMPLED_TILES * tiles > SAMPLE_MARGIN * most;
}

static cm_status merge_tile(void *context, size_t item, size_t worker) {
  merging *work = context;
  const bubble_table *table = work->table;
  merger *self = &work->mergers[worker];
  bubble_tile *merged = &table->tiles.items[item];
  merged->count = merge_in_place(table, self, item);
  if (atomic_fetch_add(&work->survivors, merged->count) + merged->count > work->most)
    return CM_OVER_LIMIT;
  ALLOC(self->arena, merged->survivors, merged->count * table->survivor_words);
  list_survivors(table, self, merged->survivors);
  return progress(table->job, "merging", (double)item / (double)table->tiles.count);
}

static cm_status merger_open(const bubble_table *table, merger *self) {
  const tiling *shape = &table->shape;
  size_t effect_count = table->spec->effects.count;
  NEED(self->arena = arena_child(table->job->arena));
  TRY(tile_open(self->arena, shape, &self->tile));
  ALLOC(self->arena, self->high, shape->high_causes);
  ALLOC(self->arena, self->traits, effect_count + shape->low_causes);
  ALLOC(self->arena, self->freed, shape->low_causes * shape->words + LINE_WORDS);
  for (size_t i = 0; i < effect_count; i++)
    self->traits[i] = self->tile.effect[i];
  for (size_t bit = 0; bit < shape->low_causes; bit++)
    self->traits[effect_count + bit] = self->freed + bit * shape->words;
  return CM_OK;
}

cm_status merge_within_tiles(bubble_table *table, uint64_t most) {
  size_t workers = table->tiles.count < TILES_WORTH_THREADS ? 1 : usable_workers(table->job);
  merging work = {.table = table, .most = most};
  ALLOC(table->job->arena, work.mergers, workers);
  for (size_t i = 0; i < workers; i++)
    TRY(merger_open(table, &work.mergers[i]));
  if (is_far_past(table, work.mergers, most))
    return CM_OVER_LIMIT;
  return parallel_for(table->job, workers, table->tiles.count, merge_tile, &work);
}
