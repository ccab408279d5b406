/* `full` and `fast`: every valid row, as the leaves of the tree model (Sun, Hou and Cai).

   Workers claim stretches of leaves by their rank, so a shard starts anywhere at no cost. Kept
   tests go first, and the stream steps over their leaves. */
#include "base/heap.h"
#include "base/phase.h"
#include "base/sort.h"
#include "kernel/params/count/count.h"
#include "kernel/params/full/leaves.h"
#include "kernel/params/full/walk.h"
#include "kernel/params/strategies.h"
#include "kernel/params/validity.h"
#include "kernel/suite/keep.h"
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
  uint64_t rank;        /* of the next leaf; it may lie past the current subtree */
  suite kept;           /* the inputs of the kept tests, each once */
  word_heap kept_ranks; /* of their leaves in the current subtree, from `rank` on */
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
  TRY(walk_next(&rows->walk, diagram, &rows->current->part));
  for (size_t r = 0; r < rows->kept.tests.count; r++) {
    uint64_t rank = subtree_rank(&rows->current->part, rows->kept.tests.items[r].cells);
    if (rank != UINT64_MAX)
      TRY(heap_push(rows->arena, &rows->kept_ranks, rank));
  }
  return CM_OK;
}

/* Moves on to the subtree of the next leaf. Each kept leaf on the way puts that off by one. */
static cm_status find_next_leaf(row_stream *rows) {
  for (word_heap *kept = &rows->kept_ranks;;) {
    for (; kept->count && kept->items[0] <= rows->rank; rows->rank++)
      heap_pop(kept);
    if (rows->rank < rows->current->part.size)
      return CM_OK;
    rows->rank -= rows->current->part.size;
    TRY(next_subtree(rows));
  }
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
  TRY(find_next_leaf(rows));
  hold(own, rows->current);
  const subtree *part = &rows->current->part;
  tree_position block = subtree_descend(part, rows->rank, rows->turning.depth, rows->row);
  uint64_t left = block.size - block.rank;
  uint64_t room = (rows->kept_ranks.count ? rows->kept_ranks.items[0] : part->size) - rows->rank;
  own->packed = rows->packable && left <= MIN(rows->batch_size, room) &&
                block.size >= FEWEST_PACKED &&
                block.size * SPARSEST_PACKED >= rows->turning.positions;
  own->leaves = (range){rows->rank, own->packed ? left : MIN(listed, room)};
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

/* The suite's size, as far as the part depends on it; UINT64_MAX where it does not. `repeats` of
   the kept tests have the inputs of an earlier one. */
static cm_status size_for_part(job *job, const row_stream *rows, size_t repeats, suite_part part,
                               uint64_t *size) {
  bool sharded = part.shard.count > 1;
  *size = rows->current->part.size;
  if (rows->walk.depth && *size < part_limit(part)) {
    natural count = {0};
    if (sharded)
      TRY(count_rows(job, rows->tree.model, &count));
    *size = sharded ? natural_clamp(&count) : UINT64_MAX;
  }
  *size = saturating_add(*size, repeats);
  if (sharded && MIN(*size, part_limit(part)) == UINT64_MAX)
    return refuse(job, NOWHERE,
                  "the suite has over 2^64 rows, more than ids can number; add --limit to --shard");
  return CM_OK;
}

static cm_status open_rows(job *job, const params *model, bool reversed, const sink *out,
                           row_stream *rows) {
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

static cm_status list_kept(const request *request, row_stream *rows, suite *tests) {
  *tests = rows->kept = (suite){.arena = rows->arena, .width = request->columns->count};
  if (!request->kept)
    return CM_OK;
  suite inputs;
  map seen = {.arena = rows->arena};
  TRY(params_start(request, tests));
  restore_spellings(request, tests);
  TRY(input_values(rows->arena, request->columns, tests->width, tests, &inputs));
  for (uint32_t r = 0; r < inputs.tests.count; r++) {
    uint32_t first = r;
    const cell *cells = inputs.tests.items[r].cells;
    TRY(map_intern(&seen, (slice){(const char *)cells, inputs.width * sizeof *cells}, &first));
    if (first == r)
      PUSH(rows->arena, rows->kept.tests, inputs.tests.items[r]);
  }
  return CM_OK;
}

/* Sends the kept tests of the window, and leaves in it the leaves, counted without the kept ones.
 */
static cm_status send_kept(suite kept, const sink *out, range *window) {
  uint64_t before = MIN(window->first, kept.tests.count);
  kept.tests.count = MIN(kept.tests.count - before, window->count);
  *window = (range){window->first - before, window->count - kept.tests.count};
  if (!kept.tests.count)
    return CM_OK;
  kept.tests.items += before;
  return send_tests(out, &kept);
}

static cm_status stream_rows(const request *request, bool reversed, const sink *out) {
  job *job = request->job;
  const params *model = &request->model->params;
  row_stream rows = {.arena = arena_child(job->arena)};
  NEED(rows.arena);
  suite kept;
  uint64_t size;
  TRY(list_kept(request, &rows, &kept));
  TRY(open_rows(job, model, reversed, out, &rows));
  TRY(size_for_part(job, &rows, kept.tests.count - rows.kept.tests.count, out->part, &size));
  range window = part_window(out->part, size);
  bool is_known = window.count != UINT64_MAX;
  cm_status status = send_kept(kept, out, &window);
  if (status != CM_OK)
    return status == CM_STOP ? CM_OK : status;
  rows.rank = window.first;
  window.first += request->last_id;

  bool large = window.count >= CELLS_WORTH_THREADS / request->columns->count;
  batch_source source = {&rows, large ? usable_workers(job) : 1, is_known ? window.count : 0, claim,
                         fill};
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
