/* `full` and `fast`: every valid row, as the leaves of the tree model (Sun, Hou and Cai).

   Workers claim stretches of leaves by their rank, so a shard starts anywhere at no cost. */
#include "base/phase.h"
#include "base/sort.h"
#include "kernel/params/count.h"
#include "kernel/params/full/leaves.h"
#include "kernel/params/full/walk.h"
#include "kernel/params/strategies.h"
#include "kernel/suite/stream.h"
#include "partition/workers.h"

enum {
  FIRST_BATCH = 8,             /* for a sink that may stop at any test; batches double from here */
  MOST_LISTED = 2048,          /* rows of a batch that is not packed */
  MOST_LISTED_CELLS = 1 << 16, /* and its cells */
  FEWEST_PACKED = 32,          /* rows of a block that pays for being packed */
  SPARSEST_PACKED = 16,        /* and its positions for each row */
  CELLS_WORTH_THREADS = 1 << 21, /* in the whole stream */
  FEWEST_STEPS = 1 << 18, /* that a subtree's diagram may take, however few rows are wanted */
  MOST_STEPS = 1 << 22,   /* and however many */
};

/* A subtree lives while the stream is in it, or a worker holds a piece of it. */
typedef struct shared_subtree {
  subtree part;
  arena *arena;
  size_t holders;
} shared_subtree;

typedef struct leaf_run {
  shared_subtree *from;
  range leaves;
  bool packed;
  result_memo memo;
} leaf_run;

typedef struct row_stream {
  arena *arena; /* for the claiming worker alone */
  row_tree tree;
  odometer turning;
  tree_walk walk;
  bool packable;
  size_t batch_size, most_listed;
  shared_subtree *current;
  uint64_t rank; /* of the next leaf; it may lie past the current subtree */
  cell *row;
  leaf_run *runs;
} row_stream;

static void release(shared_subtree *held) {
  if (held && !--held->holders)
    arena_free(held->arena);
}

static cm_status next_subtree(row_stream *rows) {
  arena *own = arena_child(rows->arena), *diagram = own ? arena_child(own) : NULL;
  NEED(diagram);
  release(rows->current);
  ALLOC(own, rows->current, 1);
  *rows->current = (shared_subtree){.arena = own, .holders = 1};
  return walk_next(&rows->walk, diagram, &rows->current->part);
}

static void hold(leaf_run *own, shared_subtree *wanted) {
  if (own->from == wanted)
    return;
  release(own->from);
  memo_forget(&own->memo);
  own->from = wanted;
  wanted->holders++;
}

static size_t largest_batch(const row_stream *rows) {
  return MAX(rows->turning.positions, rows->most_listed);
}

static cm_status claim(void *context, size_t worker) {
  row_stream *rows = context;
  leaf_run *own = &rows->runs[worker];
  size_t listed = MIN(rows->batch_size, rows->most_listed);
  while (rows->rank >= rows->current->part.size) {
    rows->rank -= rows->current->part.size;
    TRY(next_subtree(rows));
  }
  hold(own, rows->current);
  const subtree *part = &rows->current->part;
  tree_position block = subtree_descend(part, rows->rank, rows->turning.depth, rows->row);
  uint64_t left = block.size - block.rank;
  own->packed = rows->packable && left <= rows->batch_size && block.size >= FEWEST_PACKED &&
                block.size * SPARSEST_PACKED >= rows->turning.positions;
  own->leaves = (range){rows->rank, own->packed ? left : MIN(listed, part->size - rows->rank)};
  rows->rank += own->leaves.count;
  rows->batch_size = MIN(2 * rows->batch_size, largest_batch(rows));
  return CM_OK;
}

static cm_status fill(void *context, size_t worker, arena *scratch, batch *filled) {
  row_stream *rows = context;
  leaf_run *own = &rows->runs[worker];
  if (own->packed)
    return pack_leaves(scratch, &own->from->part, &rows->turning, own->leaves.first, filled);
  return list_leaves(scratch, &own->from->part, own->leaves, &own->memo, filled);
}

static int most_values_first(const void *context, uint32_t a, uint32_t b) {
  const parameter *parameters = context;
  return (int)parameters[b].values.count - (int)parameters[a].values.count;
}

static cm_status order_levels(arena *arena, const params *model, bool reversed, row_tree *tree) {
  index_list levels = {0};
  for (uint32_t p = 0; p < model->parameters.count; p++)
    if (!model->parameters.items[p].result)
      PUSH(arena, levels, p);
  sort_indexes(levels.items, levels.count, most_values_first, model->parameters.items);
  for (size_t top = 0, bottom = levels.count; reversed && top + 1 < bottom; top++) {
    uint32_t swapped = levels.items[--bottom];
    levels.items[bottom] = levels.items[top];
    levels.items[top] = swapped;
  }
  return tree_open(arena, model, levels, tree);
}

/* The suite's size, as far as the part depends on it; UINT64_MAX where it does not. */
static cm_status size_for_part(job *job, const row_stream *rows, suite_part part, uint64_t *size) {
  bool sharded = part.shard.count > 1;
  *size = rows->current->part.size;
  if (rows->walk.depth && *size < part_limit(part)) {
    natural count = {0};
    if (sharded)
      TRY(count_rows(job, rows->tree.model, &count));
    *size = sharded ? natural_clamp(&count) : UINT64_MAX;
  }
  if (sharded && MIN(*size, part_limit(part)) == UINT64_MAX)
    return refuse(job, NOWHERE,
                  "the suite has over 2^64 rows, more than ids can number; add --limit to --shard");
  return CM_OK;
}

static cm_status open_rows(job *job, const params *model, bool reversed, const sink *out,
                           row_stream *rows) {
  NEED(rows->arena = arena_child(job->arena));
  TRY(order_levels(rows->arena, model, reversed, &rows->tree));
  TRY(odometer_of(rows->arena, &rows->tree, &rows->turning));
  ALLOC(rows->arena, rows->row, model->parameters.count);
  rows->packable = rows_can_be_packed(model);
  rows->most_listed = MIN(MOST_LISTED, MOST_LISTED_CELLS / model->parameters.count + 1);
  rows->batch_size = out->unhurried ? FIRST_BATCH : largest_batch(rows);
  /* A larger diagram pays off only over many rows. */
  uint64_t wanted = out->unhurried ? 0 : MIN(part_limit(out->part), MOST_STEPS);
  rows->walk = (tree_walk){job, rows->arena, &rows->tree, rows->turning.depth,
                           .budget = MAX(wanted, FEWEST_STEPS) + tree_least_steps(&rows->tree)};
  phase timed = phase_begin(job, "decision diagram");
  TRY(next_subtree(rows));
  phase_end(&timed, 0, "%s nodes, from level %zu down",
            grouped(rows->current->part.dd->node_count).text, rows->walk.depth);
  return CM_OK;
}

static cm_status stream_rows(const request *request, bool reversed, const sink *out) {
  job *job = request->job;
  const params *model = &request->model->params;
  row_stream rows = {0};
  uint64_t size;
  TRY(open_rows(job, model, reversed, out, &rows));
  TRY(size_for_part(job, &rows, out->part, &size));
  range window = part_window(out->part, size);
  rows.rank = window.first;

  bool large = window.count >= CELLS_WORTH_THREADS / request->columns->count;
  batch_source source = {&rows, large ? usable_workers(job) : 1,
                         window.count == UINT64_MAX ? 0 : window.count, claim, fill};
  ALLOC(job->arena, rows.runs, source.workers);
  for (size_t w = 0; w < source.workers; w++)
    TRY(memo_open(job, model, &rows.runs[w].memo));
  TRY(stream_batches(job, &source, window, out));
  arena_free(rows.arena);
  return CM_OK;
}

cm_status params_full(const request *request, const sink *out) {
  return stream_rows(request, false, out);
}

cm_status params_fast(const request *request, const sink *out) {
  return stream_rows(request, true, out);
}
