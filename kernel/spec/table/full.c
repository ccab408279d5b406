/* The `full` strategy: every valid rule, in rule order, streamed a tile at a time. */
#include <stdalign.h>

#include "kernel/spec/count/count.h"
#include "kernel/spec/strategies.h"
#include "kernel/spec/table/all_rules.h"
#include "kernel/spec/table/listed.h"
#include "kernel/spec/table/tile_walk.h"
#include "kernel/suite/stream.h"
#include "partition/workers.h"

enum {
  /* As CSV, so many cells stay in a level-2 cache until they are written. */
  TILE_CELLS = 1 << 18,
  LOW_CAUSES_MOST = 13,
  CELLS_WORTH_THREADS = 1 << 22,
};

typedef struct tile_worker {
  alignas(CACHE_LINE) tile tile;
  bool *rule;       /* starts with the claimed tile's high causes */
  uint64_t skipped; /* valid rules of that tile that lie before the window */
  rule_tile packed;
} tile_worker;

typedef struct full_table {
  const request *request;
  const spec *spec;
  tiling shape;
  tile_walk walk;
  uint64_t skipped; /* for the next claim */
  tile_worker *tile_workers;
} full_table;

static cm_status claim_tile(void *context, size_t worker) {
  full_table *table = context;
  tile_worker *self = &table->tile_workers[worker];
  TRY(tile_walk_next(&table->walk));
  memcpy(self->rule, table->walk.high, table->shape.high_causes);
  self->skipped = table->skipped;
  table->skipped = 0;
  return CM_OK;
}

static void clear_first_ones(uint64_t *words, uint64_t count) {
  for (; count; count--) {
    while (!*words)
      words++;
    *words &= *words - 1;
  }
}

/* An input's value is no single bit, so such rules go as plain tests. */
static cm_status unpack_tile(const full_table *table, tile_worker *self, arena *scratch,
                             batch *batch) {
  const spec *spec = table->spec;
  size_t width = table->request->columns->count;
  test *made;
  cell *cells;
  ALLOC(scratch, made, batch->count);
  ALLOC(scratch, cells, batch->count * width);
  batch->tests = made;
  for (size_t at = 0; at < table->shape.words; at++)
    for (uint64_t bits = self->tile.valid[at]; bits; bits &= bits - 1, made++, cells += width) {
      size_t position = at * WORD_BITS + lowest_one(bits);
      made->cells = cells;
      tile_place_rule(&table->shape, position, self->rule);
      TRY(rule_to_test(scratch, spec, self->rule, made));
      for (size_t i = 0; i < spec->effects.count; i++)
        cells[spec->first_effect + i] = bit_get(self->tile.effect[i], position);
    }
  return CM_OK;
}

static cm_status fill_tile(void *context, size_t worker, arena *scratch, batch *batch) {
  const full_table *table = context;
  tile_worker *self = &table->tile_workers[worker];
  batch->count = tile_evaluate(&self->tile, self->rule) - self->skipped;
  clear_first_ones(self->tile.valid, self->skipped);
  if (table->spec->inputs.count)
    return unpack_tile(table, self, scratch, batch);
  batch->rules = &self->packed;
  return CM_OK;
}

static cm_status open_tile_workers(arena *arena, full_table *table, size_t workers) {
  const spec *spec = table->spec;
  ALLOC(arena, table->tile_workers, workers);
  for (tile_worker *self = table->tile_workers; self < table->tile_workers + workers; self++) {
    TRY(tile_open(arena, &table->shape, &self->tile));
    ALLOC(arena, self->rule, spec->causes.count + CACHE_LINE);
    self->packed = (rule_tile){.cause_count = spec->causes.count,
                               .effect_count = spec->effects.count,
                               .low_causes = table->shape.low_causes,
                               .high = self->rule,
                               .valid = self->tile.valid,
                               .effect = self->tile.effect};
  }
  return CM_OK;
}

/* Only a shard has to count before it starts. */
static cm_status find_window(full_table *table, suite_part part, range *window) {
  if (part.shard.count > 1)
    TRY(tile_walk_count(&table->walk));
  uint64_t total = table->walk.total ? table->walk.total : UINT64_MAX;
  TRY(require_shardable(table->request->job, part, total));
  *window = part_window(part, total);
  table->skipped = window->first;
  return window->first && window->count ? tile_walk_seek(&table->walk, &table->skipped) : CM_OK;
}

static cm_status stream_rules(void *context, const request *request, const sink *out) {
  (void)context;
  if (request->settings->all_rules)
    return stream_all_rules(request, NULL, NULL, out);
  job *job = request->job;
  const spec *spec = &request->model->spec;
  full_table table = {.request = request, .spec = spec};
  size_t low = low_causes_for(spec, TILE_CELLS, LOW_CAUSES_MOST);
  range window;
  TRY(tiling_make(job->arena, spec, low, spec->effects.count, &table.shape));
  TRY(tile_walk_open(job, job->arena, spec, low, tile_walk_budget(table.shape.high_causes),
                     &table.walk));
  TRY(find_window(&table, out->part, &window));
  uint64_t most_tests = MIN(window.count, low_ones(spec->causes.count));
  bool large = saturating_multiply(most_tests, request->columns->count) >= CELLS_WORTH_THREADS;
  batch_source source = {.context = &table,
                         .workers = large ? usable_workers(job) : 1,
                         .expected = window.count < UINT64_MAX ? window.count : 0,
                         .claim = claim_tile,
                         .fill = fill_tile};
  TRY(open_tile_workers(job->arena, &table, source.workers));
  return stream_batches(job, &source, window, out);
}

cm_status spec_full(const request *request, const sink *out) {
  return stream_listed(request, false, stream_rules, NULL, out);
}

cm_status spec_full_size(const request *request, natural *size) {
  const spec *spec = &request->model->spec;
  if (!request->settings->all_rules)
    return count_valid_rules(request->job, spec, NULL, 0, size);
  *size = (natural){0};
  return natural_add_word(request->job->arena, size, 1, spec->causes.count);
}
