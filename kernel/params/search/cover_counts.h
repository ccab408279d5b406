/* Rows under search, the tuples that they miss, and what each cell alone covers.

   Changes are logged, and counted later, many side by side. Each worker has a copy of the rows that
   follows the log, so it can count any edit in the rows as they were just then. The figures are
   thus exactly those of making the edits one by one, on any number of workers. */
#pragma once

#include "kernel/params/encoding/repair.h"
#include "kernel/params/search/knobs.h"
#include "kernel/params/search/rare_tuples.h"
#include "kernel/params/search/tuple_weights.h"
#include "partition/workers.h"

typedef struct count_worker count_worker;

/* What one item of an update has noted in its worker's list. */
typedef struct noted_range {
  size_t worker, first, end;
} noted_range;

typedef struct cover_counts {
  const space *space;
  arena *arena;
  worker_pool *pool; /* of `worker_count` workers, to be set by its user; NULL for one thread */
  count_worker **workers;
  size_t worker_count;
  size_t count;     /* of rows */
  uint32_t *losses; /* for each row and shown column, the weight of what only that cell covers */
  tuple_weights weights;
  LIST(row_edit) log;
  size_t counted;           /* edits of the log */
  size_t edit_work;         /* what one took lately */
  size_t items, edit_parts; /* of the update under way, and of each of its edits */
  noted_range noted[MOST_ITEMS];
  uint64_t work;
} cover_counts;

/* Makes room for `capacity` rows. */
cm_status cover_counts_open(arena *arena, const space *space, size_t capacity, size_t workers,
                            cover_counts *opened);

/* As `pool_for`, on the pool if there is one. */
cm_status cover_counts_run(const cover_counts *counts, size_t items, work_function *work,
                           void *context);

/* The rows must be complete. */
cm_status cover_counts_load(cover_counts *counts, const rowset *rows);

/* Logs changes that leave the row valid. */
cm_status cover_counts_change(cover_counts *counts, size_t row, const cell_change *changes,
                              size_t count);

/* Brings the figures up to date with the log. The functions below need that. */
cm_status cover_counts_update(cover_counts *counts);

/* Removes rows, given in rising order. The last ones take their places. */
cm_status cover_counts_drop(cover_counts *counts, const uint32_t *rows, size_t count);

/* The worker's copy of the rows. Outside a loop on the pool, the worker is 0. */
const indexed_rows *cover_counts_rows(const cover_counts *counts, size_t worker);

static inline uint32_t *cell_losses(const cover_counts *counts, size_t row) {
  return counts->losses + row * counts->space->shown;
}

/* The row as it stands, to try changes on; they must be taken back. */
static inline row_under_repair row_to_repair(const cover_counts *counts, const indexed_rows *rows,
                                             size_t row) {
  const rowset *given = &counts->space->given;
  return (row_under_repair){row_cells(rows, row), row_literals(rows, row), cell_losses(counts, row),
                            .pinned = row < given->count ? rowset_row(given, row) : NULL};
}
