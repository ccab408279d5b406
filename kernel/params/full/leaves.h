/* From a stretch of a subtree's leaves to a batch of tests. */
#pragma once

#include "kernel/params/results.h"
#include "kernel/params/tree.h"
#include "model/batch.h"
#include "partition/shard.h"

/* The last levels, which turn through a packed batch while the others stand still. */
typedef struct odometer {
  size_t depth;       /* of the first */
  index_list columns; /* the fastest first */
  size_t positions;
} odometer;

cm_status odometer_of(arena *arena, const row_tree *tree, odometer *chosen);

/* Whether a packed batch can show the model's rows: it has no place for aliases or results. */
bool rows_can_be_packed(const params *model);

/* The leaves from `rank` to the end of the node above the odometer that holds it. */
cm_status pack_leaves(arena *scratch, const subtree *part, const odometer *turning, uint64_t rank,
                      batch *filled);

/* One worker's memory of the results that it has worked out. */
typedef struct result_memo {
  job *job;
  arena *arena;
  result_finder *finder;
  map known; /* from the function at a leaf to a row of `rows` */
  suite rows;
} result_memo;

cm_status memo_open(job *job, const params *model, result_memo *memo);

/* Call it before a leaf of another subtree. */
void memo_forget(result_memo *memo);

cm_status list_leaves(arena *scratch, const subtree *part, range leaves, result_memo *memo,
                      batch *filled);
