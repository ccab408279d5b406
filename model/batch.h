/* The one test stream: strategies push batches of tests into a sink. */
#pragma once

#include "base/buffer.h"
#include "base/natural.h"
#include "model/suite.h"
#include "partition/shard.h"

/* Consecutive rules of a spec without inputs, as bit columns. */
typedef struct rule_tile {
  size_t cause_count, effect_count;
  size_t low_causes;             /* the last causes, which count through the tile's 2^n rules */
  const bool *high;              /* the values of the causes before those */
  const uint64_t *valid;         /* a bit for each rule: it is a test of the batch */
  const uint64_t *const *effect; /* a column for each effect */
} rule_tile;

/* The number of the tile's first rule, valid or not. */
cm_status tile_first_rule(arena *arena, const rule_tile *tile, natural *number);

/* Rows that differ only in a few columns, which count like the wheels of an odometer. */
typedef struct row_block {
  const cell *fixed;      /* a row, of which the wheels' cells mean nothing */
  const uint32_t *wheels; /* columns, the fastest first; the same in all of a stream's blocks */
  size_t wheel_count;
  const uint64_t *valid; /* a bit for each position of the wheels: it is a test of the batch */
} row_block;

/* Tests in one of three forms. The packed ones let a writer work at the speed of memory; every
   other sink reads them through `batch_visit`. A packed batch holds the first `count` set bits. */
typedef struct batch {
  size_t count;
  uint64_t first_id; /* for tests whose own id is 0 */
  const test *tests;
  const rule_tile *rules;
  const row_block *rows;
  uint64_t expected; /* about how many tests the whole stream has; 0 if unknown */
} batch;

typedef cm_status test_visitor(void *context, const test *test);

/* Calls `visit` with each test in turn, its id set. Unpacks into `scratch`. */
cm_status batch_visit(const batch *batch, const layout *columns, arena *scratch,
                      test_visitor *visit, void *context);

/* The first `limit` tests of a suite, and of those one shard. Zeroed, it is the whole suite. */
typedef struct suite_part {
  uint64_t limit;
  shard shard;
} suite_part;

static inline uint64_t part_limit(suite_part part) { return part.limit ? part.limit : UINT64_MAX; }

/* Which of `total` tests it holds. Only for a shard need the total be less than UINT64_MAX. */
static inline range part_window(suite_part part, uint64_t total) {
  total = MIN(total, part_limit(part));
  return part.shard.count > 1 ? shard_range(part.shard, total) : (range){0, total};
}

typedef struct sink {
  void *context;
  /* Pure, and run by many workers at once; may be NULL. `scratch` is cleared after the commit. */
  cm_status (*encode)(const void *context, const batch *batch, arena *scratch, buffer *bytes);
  /* Run in order. CM_STOP ends the stream. */
  cm_status (*commit)(void *context, const batch *batch, arena *scratch, const buffer *bytes);
  bool unhurried;  /* it may stop at any test, so no worker is to run ahead of it */
  suite_part part; /* what it asks for */
} sink;
