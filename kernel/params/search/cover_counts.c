/* An update has two steps. First the workers walk the tuples of their edits, and note what follows
   from them. Then the notes take effect: those on losses by groups of rows, in any order since they
   only add up; and those on missing tuples in the order of the log. */
#include "kernel/params/search/cover_counts.h"

#include <string.h>

#include "partition/shard.h"

enum {
  LOSS_BUCKETS = 16,     /* groups of rows */
  BUCKET_SIZE = 4096,    /* changes that wait in one; further ones are made at once, atomically */
  LONGEST_LOG = 1 << 16, /* before all copies catch up, and it starts anew */
  NOTE_HEAD = 3,         /* words of a note on a tuple: its size, or 0 if it is covered; its key */
};

typedef struct loss_change {
  uint32_t cell, weight;
} loss_change;

struct count_worker {
  cover_counts *counts;
  arena *arena;
  indexed_rows rows;
  size_t applied; /* edits of the log */
  tuple_walk walk;
  row_edit edit; /* the one being counted */
  index_list notes;
  cm_status status;
  uint32_t bucket_sizes[LOSS_BUCKETS];
  loss_change *buckets; /* NULL if there is no other worker */
};

static cm_status open_worker(cover_counts *counts, size_t capacity, count_worker **opened) {
  arena *own = arena_child(counts->arena);
  NEED(own);
  ALLOC(own, *opened, 1);
  count_worker *worker = *opened;
  *worker = (count_worker){counts, .arena = own};
  if (counts->worker_count > 1)
    ALLOC(own, worker->buckets, (size_t)LOSS_BUCKETS * BUCKET_SIZE);
  TRY(indexed_rows_open(own, counts->space, capacity, &worker->rows));
  return tuple_walk_open(own, &worker->rows, &worker->walk);
}

cm_status cover_counts_open(arena *arena, const space *space, size_t capacity, size_t workers,
                            cover_counts *opened) {
  *opened = (cover_counts){space, arena, .worker_count = workers};
  NEED(capacity * space->shown <= UINT32_MAX);
  ALLOC(arena, opened->losses, capacity * space->shown);
  ALLOC(arena, opened->workers, workers);
  for (size_t i = 0; i < workers; i++)
    TRY(open_worker(opened, capacity, &opened->workers[i]));
  return tuple_weights_open(arena, space->layers.items[0].strength, &opened->weights);
}

cm_status cover_counts_run(const cover_counts *counts, size_t items, work_function *work,
                           void *context) {
  if (counts->pool && items > 1)
    return pool_for(counts->pool, items, work, context);
  for (size_t item = 0; item < items; item++)
    TRY(work(context, item, 0));
  return CM_OK;
}

static void catch_up(count_worker *worker, size_t end) {
  assert(worker->applied <= end);
  for (; worker->applied < end; worker->applied++)
    apply_edit(&worker->rows, worker->counts->log.items[worker->applied]);
}

const indexed_rows *cover_counts_rows(const cover_counts *counts, size_t worker) {
  catch_up(counts->workers[worker], counts->counted);
  return &counts->workers[worker]->rows;
}

/* ---- Noting -------------------------------------------------------------------------------- */

static void add_loss(count_worker *worker, size_t row, const rare_tuple *tuple, uint32_t weight) {
  const space *space = worker->counts->space;
  const uint32_t *column_of = space->column_of.items;
  uint32_t *losses = cell_losses(worker->counts, row);
  size_t bucket = row % LOSS_BUCKETS, size = tuple->size;
  if (!worker->buckets || !worker->counts->pool) {
    for (size_t i = 0; i < size; i++)
      losses[column_of[tuple->literals[i]]] += weight;
  } else if (worker->bucket_sizes[bucket] + size <= BUCKET_SIZE) {
    loss_change *added = worker->buckets + bucket * BUCKET_SIZE + worker->bucket_sizes[bucket];
    uint32_t first = (uint32_t)(row * space->shown);
    worker->bucket_sizes[bucket] += (uint32_t)size;
    for (size_t i = 0; i < size; i++)
      added[i] = (loss_change){first + column_of[tuple->literals[i]], weight};
  } else {
    for (size_t i = 0; i < size; i++)
      __atomic_fetch_add(&losses[column_of[tuple->literals[i]]], weight, __ATOMIC_RELAXED);
  }
}

static cm_status note_missing(count_worker *worker, const rare_tuple *tuple, size_t size) {
  RESERVE(worker->arena, worker->notes, worker->notes.count + NOTE_HEAD + size);
  uint32_t *note = worker->notes.items + worker->notes.count;
  worker->notes.count += NOTE_HEAD + size;
  note[0] = (uint32_t)size;
  memcpy(note + 1, &tuple->key, sizeof tuple->key);
  for (size_t i = 0; i < size; i++)
    note[NOTE_HEAD + i] = tuple->literals[i];
  return CM_OK;
}

/* The edited row is not among the tuple's holders. */
static void note_edited(void *context, const rare_tuple *tuple) {
  count_worker *worker = context;
  uint32_t weight = tuple_weight(&worker->counts->weights, tuple->key);
  uint32_t own = worker->edit.enters ? weight : -weight;
  if (tuple->holder != NO_INDEX) {
    add_loss(worker, tuple->holder, tuple, -own);
    return;
  }
  add_loss(worker, worker->edit.row, tuple, own);
  if (worker->status == CM_OK)
    worker->status = note_missing(worker, tuple, worker->edit.enters ? 0 : tuple->size);
}

static void count_edit(count_worker *worker, size_t index, shard part) {
  const cover_counts *counts = worker->counts;
  row_edit edit = worker->edit = counts->log.items[index];
  catch_up(worker, index + !edit.enters);
  visit_rare_tuples(&worker->walk, counts->count, edit.row, edit.literal, part, note_edited,
                    worker);
}

/* A worker gets its items in rising order, so its copy never has to go back. */
static cm_status count_edits(void *context, size_t item, size_t worker) {
  cover_counts *counts = context;
  count_worker *own = counts->workers[worker];
  size_t parts = counts->edit_parts;
  range edits = shard_range((shard){item / parts, counts->items / parts},
                            counts->log.count - counts->counted);
  size_t first = own->notes.count;
  for (size_t i = 0; i < edits.count; i++) {
    count_edit(own, counts->counted + edits.first + i, (shard){item % parts, parts});
    TRY(report_long_walks(&own->walk));
  }
  counts->noted[item] = (noted_range){worker, first, own->notes.count};
  return own->status;
}

/* ---- Taking effect ------------------------------------------------------------------------- */

static cm_status update_missing(cover_counts *counts) {
  for (const noted_range *each = counts->noted; each < counts->noted + counts->items; each++)
    for (size_t at = each->first; at < each->end;) {
      const uint32_t *note = counts->workers[each->worker]->notes.items + at;
      uint64_t key;
      memcpy(&key, note + 1, sizeof key);
      if (note[0])
        TRY(mark_missing(&counts->weights, key, note + NOTE_HEAD, note[0]));
      else
        mark_covered(&counts->weights, key);
      at += NOTE_HEAD + note[0];
    }
  return CM_OK;
}

static void update_losses(const cover_counts *counts, size_t bucket) {
  for (size_t i = 0; i < counts->worker_count; i++) {
    const count_worker *each = counts->workers[i];
    const loss_change *change = each->buckets + bucket * BUCKET_SIZE;
    for (const loss_change *end = change + each->bucket_sizes[bucket]; change < end; change++)
      counts->losses[change->cell] += change->weight;
  }
}

static cm_status apply_notes(void *context, size_t item, size_t worker) {
  (void)worker;
  if (!item)
    return update_missing(context);
  update_losses(context, item - 1);
  return CM_OK;
}

/* Returns in `*work` what the walks took. */
static cm_status take_effect(cover_counts *counts, uint64_t *work) {
  TRY(cover_counts_run(counts, counts->pool && counts->worker_count > 1 ? 1 + LOSS_BUCKETS : 1,
                       apply_notes, counts));
  *work = 0;
  for (size_t i = 0; i < counts->worker_count; i++) {
    count_worker *each = counts->workers[i];
    *work += each->walk.work;
    each->walk.work = each->notes.count = 0;
    memset(each->bucket_sizes, 0, sizeof each->bucket_sizes);
  }
  counts->work += *work;
  return CM_OK;
}

static cm_status catch_up_copy(void *context, size_t item, size_t worker) {
  (void)worker;
  const cover_counts *counts = context;
  cover_counts_rows(counts, item);
  counts->workers[item]->applied = 0;
  return CM_OK;
}

cm_status cover_counts_update(cover_counts *counts) {
  size_t edits = counts->log.count - counts->counted;
  if (!edits)
    return CM_OK;
  /* The parts decide the order of the missing tuples, so they must not depend on the pool. */
  size_t worth = MIN(1 + edits * counts->edit_work / LEAST_ITEM_WORK, MOST_ITEMS);
  uint64_t work;
  counts->edit_parts = counts->space->layers.items[0].strength > 2 ? MAX(worth / edits, 1) : 1;
  counts->items = MIN(worth, edits) * counts->edit_parts;
  TRY(cover_counts_run(counts, counts->items, count_edits, counts));
  TRY(take_effect(counts, &work));
  counts->edit_work = work / edits;
  counts->counted = counts->log.count;
  if (counts->counted > LONGEST_LOG) {
    TRY(cover_counts_run(counts, counts->worker_count, catch_up_copy, counts));
    counts->counted = counts->log.count = 0;
  }
  return CM_OK;
}

/* ---- Logging ------------------------------------------------------------------------------- */

/* All old cells leave before a new one enters, so no tuple in between is an impossible one. */
cm_status cover_counts_change(cover_counts *counts, size_t row, const cell_change *changes,
                              size_t count) {
  for (size_t i = 0; i < count; i++)
    PUSH(counts->arena, counts->log, (row_edit){(uint32_t)row, changes[i].from, false});
  for (size_t i = 0; i < count; i++)
    PUSH(counts->arena, counts->log, (row_edit){(uint32_t)row, changes[i].to, true});
  return CM_OK;
}

static cm_status log_row(cover_counts *counts, size_t row, const literal *cells, bool enters) {
  for (size_t c = counts->space->columns; c--;)
    PUSH(counts->arena, counts->log, (row_edit){(uint32_t)row, cells[c], enters});
  return CM_OK;
}

/* The rows hold what they held, so there is nothing to count. */
static cm_status move_row(cover_counts *counts, size_t from, size_t to) {
  const literal *cells = row_cells(cover_counts_rows(counts, 0), from);
  TRY(log_row(counts, from, cells, false));
  TRY(log_row(counts, to, cells, true));
  counts->counted = counts->log.count;
  memcpy(cell_losses(counts, to), cell_losses(counts, from),
         counts->space->shown * sizeof *counts->losses);
  return CM_OK;
}

cm_status cover_counts_drop(cover_counts *counts, const uint32_t *rows, size_t count) {
  for (size_t i = 0; i < count; i++)
    TRY(log_row(counts, rows[i], row_cells(cover_counts_rows(counts, 0), rows[i]), false));
  TRY(cover_counts_update(counts));
  for (size_t i = count; i--;)
    if (rows[i] != --counts->count)
      TRY(move_row(counts, counts->count, rows[i]));
  return CM_OK;
}

/* ---- Loading ------------------------------------------------------------------------------- */

typedef struct count_loading {
  cover_counts *counts;
  const rowset *rows;
  size_t literals, items;
} count_loading;

static cm_status load_copy(void *context, size_t item, size_t worker) {
  (void)worker;
  const count_loading *loading = context;
  loading->counts->workers[item]->applied = 0;
  indexed_rows_load(&loading->counts->workers[item]->rows, loading->rows);
  return CM_OK;
}

static void note_sole(void *worker, const rare_tuple *tuple) {
  add_loss(worker, tuple->holder, tuple, 1);
}

static cm_status load_literals(void *context, size_t item, size_t worker) {
  const count_loading *loading = context;
  count_worker *own = loading->counts->workers[worker];
  for (size_t l = item; l < loading->literals; l += loading->items) {
    visit_sole_tuples(&own->walk, loading->rows->count, (literal)(loading->literals - 1 - l),
                      note_sole, own);
    TRY(report_long_walks(&own->walk));
  }
  return CM_OK;
}

cm_status cover_counts_load(cover_counts *counts, const rowset *rows) {
  const space *space = counts->space;
  size_t literals = space->first.items[space->shown];
  count_loading loading = {counts, rows, literals, MIN(literals, MOST_ITEMS)};
  uint64_t work;
  counts->count = rows->count;
  counts->counted = counts->log.count = counts->items = 0;
  counts->edit_work = LEAST_ITEM_WORK;
  counts->work += 3 * rows->count * space->columns + counts->weights.capacity / 2;
  memset(counts->losses, 0, rows->count * space->shown * sizeof *counts->losses);
  tuple_weights_clear(&counts->weights);
  TRY(cover_counts_run(counts, counts->worker_count, load_copy, &loading));
  TRY(cover_counts_run(counts, loading.items, load_literals, &loading));
  return take_effect(counts, &work);
}
