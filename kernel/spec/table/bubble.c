/* The `bubble` strategy: Zhang and Wang's merging of rules that differ in one cause.

   One pass for each cause, from the last to the first, leaves nothing to merge: if two survivors
   still differed in just one cause, so did their lowest parts when that cause had its pass. */
#include "kernel/spec/table/bubble.h"

#include "base/limits.h"
#include "base/phase.h"
#include "kernel/spec/strategies.h"
#include "kernel/spec/table/all_rules.h"
#include "kernel/spec/table/listed.h"
#include "kernel/spec/table/tile_walk.h"
#include "kernel/suite/stream.h"

enum {
  TILE_CELLS = 1 << 23,
  TILES_MOST = 1 << 18,
  HIGH_BITS_MOST = 1 << 27, /* in all tiles together */
  /* The passes across tiles only ever take survivors away. */
  SURVIVORS_HELD_MOST = 3 * LIMIT_MERGED_RULES,
};

#define WAY_FORWARD "use --strategy merge, which never lists the rules, or --strategy mcdc"

typedef struct bubble {
  bubble_table table;
  uint64_t *before; /* for each tile and for the end, the survivors before it */
} bubble;

static void pack_high(const bubble_table *table, const bool *rule, uint64_t *high) {
  for (size_t bit = 0; bit < table->shape.high_causes; bit++)
    if (rule[table->shape.high_causes - 1 - bit])
      bit_set(high, bit);
}

void bubble_tile_high(const bubble_table *table, const bubble_tile *tile, bool *rule) {
  for (size_t bit = 0; bit < table->shape.high_causes; bit++)
    rule[table->shape.high_causes - 1 - bit] = bit_get(tile->high, bit);
}

static cm_status list_tiles(bubble_table *table) {
  job *job = table->job;
  const tiling *shape = &table->shape;
  size_t most = MIN(TILES_MOST, HIGH_BITS_MOST / (shape->high_causes + 1));
  tile_walk walk;
  cm_status status;
  TRY(tile_walk_open(job, job->arena, table->spec, shape->low_causes,
                     tile_walk_budget(shape->high_causes), &walk));
  while ((status = tile_walk_next(&walk)) == CM_OK) {
    if (table->tiles.count == most || walk.total >> shape->low_causes > most)
      return refuse(job, NOWHERE,
                    "bubble merging visits at most %s blocks of %s rules, and this spec's valid "
                    "rules lie in more; " WAY_FORWARD,
                    grouped(most).text, grouped(UINT64_C(1) << shape->low_causes).text);
    bubble_tile added = {0};
    ALLOC(job->arena, added.high, table->high_words);
    pack_high(table, walk.high, added.high);
    PUSH(job->arena, table->tiles, added);
    TRY(progress(job, "finding valid rules", -1));
  }
  return status == CM_STOP ? CM_OK : status;
}

static cm_status merge_all(const request *request, bubble *merged) {
  job *job = request->job;
  const spec *spec = &request->model->spec;
  bubble_table *table = &merged->table;
  size_t low = low_causes_for(spec, TILE_CELLS, POSITION_BITS);
  *table = (bubble_table){.job = job,
                          .spec = spec,
                          .survivor_words = words_for(free_bit(spec, spec->causes.count)),
                          .high_words = words_for(spec->causes.count - low)};
  TRY(tiling_make(job->arena, spec, low, spec->effects.count, &table->shape));
  phase merging = phase_begin(job, "bubble merging");
  TRY(list_tiles(table));
  cm_status status = merge_within_tiles(table, SURVIVORS_HELD_MOST);
  if (status == CM_OVER_LIMIT)
    return refuse(
        job, NOWHERE,
        "after merging on its last %zu causes, this table still has over %s rules; " WAY_FORWARD,
        low, grouped(SURVIVORS_HELD_MOST).text);
  TRY(status);
  TRY(merge_across_tiles(table));
  ALLOC(job->arena, merged->before, table->tiles.count + 1);
  for (size_t i = 0; i < table->tiles.count; i++)
    merged->before[i + 1] = merged->before[i] + table->tiles.items[i].count;
  uint64_t total = merged->before[table->tiles.count];
  phase_end(&merging, 0, "%s rules in %s tiles", grouped(total).text,
            grouped(table->tiles.count).text);
  if (total > LIMIT_MERGED_RULES)
    return refuse(job, NOWHERE, "the merged table has %s rules, and the limit is %s; " WAY_FORWARD,
                  grouped(total).text, grouped(LIMIT_MERGED_RULES).text);
  return CM_OK;
}

static void read_free_causes(const spec *spec, const uint64_t *survivor, bool *free_causes) {
  for (size_t bit = 0; bit < spec->causes.count; bit++)
    free_causes[spec->causes.count - 1 - bit] = bit_get(survivor, free_bit(spec, bit));
}

static cm_status fill_survivors(const void *context, uint64_t first, size_t count, arena *scratch,
                                test *tests) {
  const bubble *merged = context;
  const bubble_table *table = &merged->table;
  const spec *spec = table->spec;
  size_t index = 0;
  bool *rule, *free_causes;
  ALLOC(scratch, rule, spec->causes.count);
  ALLOC(scratch, free_causes, spec->causes.count);
  for (size_t stride = TILES_MOST; stride; stride /= 2)
    if (index + stride < table->tiles.count && merged->before[index + stride] <= first)
      index += stride;
  for (size_t i = 0; i < count; i++) {
    while (merged->before[index + 1] <= first + i)
      index++;
    const bubble_tile *tile = &table->tiles.items[index];
    size_t within = first + i - merged->before[index];
    const uint64_t *survivor = tile->survivors + within * table->survivor_words;
    if (i == 0 || within == 0)
      bubble_tile_high(table, tile, rule);
    tile_place_rule(&table->shape, survivor_position(survivor), rule);
    TRY(rule_to_test(scratch, spec, rule, &tests[i]));
    for (size_t effect = 0; effect < spec->effects.count; effect++)
      tests[i].cells[spec->first_effect + effect] = bit_get(survivor, POSITION_BITS + effect);
    read_free_causes(spec, survivor, free_causes);
    TRY(spec_set_free(scratch, spec, rule, free_causes, &tests[i]));
  }
  return CM_OK;
}

static bool tile_is_after(const bubble_table *table, size_t index, const bool *rule) {
  size_t high_causes = table->shape.high_causes;
  for (size_t cause = 0; cause < high_causes; cause++)
    if (bit_get(table->tiles.items[index].high, high_causes - 1 - cause) != rule[cause])
      return !rule[cause];
  return false;
}

/* The survivor that a valid rule became, or NULL if it was absorbed. */
static const uint64_t *find_survivor(const bubble_table *table, const bool *rule) {
  size_t index = 0, within = 0, position = 0, size = table->survivor_words;
  for (size_t stride = TILES_MOST; stride; stride /= 2)
    if (index + stride < table->tiles.count && !tile_is_after(table, index + stride, rule))
      index += stride;
  const bubble_tile *tile = &table->tiles.items[index];
  for (size_t cause = table->shape.high_causes; cause < table->spec->causes.count; cause++)
    position = 2 * position + rule[cause];
  for (size_t stride = 1 << POSITION_BITS; stride; stride /= 2)
    if (within + stride < tile->count &&
        survivor_position(tile->survivors + (within + stride) * size) <= position)
      within += stride;
  const uint64_t *survivor = tile->survivors + within * size;
  return tile->count && survivor_position(survivor) == position ? survivor : NULL;
}

static bool judge_rule(const void *context, const bool *rule, bool *free_causes) {
  const bubble_table *table = context;
  const uint64_t *survivor = find_survivor(table, rule);
  if (survivor)
    read_free_causes(table->spec, survivor, free_causes);
  return survivor;
}

static cm_status stream_survivors(void *context, const request *request, const sink *out) {
  const bubble *merged = context;
  if (request->settings->all_rules)
    return stream_all_rules(request, judge_rule, &merged->table, out);
  return stream_tests(request, merged->before[merged->table.tiles.count], fill_survivors, merged,
                      out);
}

cm_status spec_bubble(const request *request, const sink *out) {
  bubble merged;
  TRY(merge_all(request, &merged));
  return stream_listed(request, true, stream_survivors, &merged, out);
}
