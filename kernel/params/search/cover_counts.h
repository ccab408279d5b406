/* Coverage counts: rows under search, and what each cell alone covers. There is no table of tuples:
   the rows that hold a stem are an AND of bit columns, and a pass over those rows' bitsets tells,
   for all literals at once, which tuples no row, one row or several rows hold. */
#pragma once

#include "kernel/params/encoding/repair.h"
#include "kernel/params/search/tuple_weights.h"
#include "simd/simd.h"

typedef struct cover_counts {
  const space *space;
  const simd *kernels;
  size_t count;     /* of rows */
  size_t stride;    /* words of a row's bitset */
  size_t row_words; /* words of a set of rows */
  literal *cells;
  uint64_t *bits;
  uint64_t *holders; /* for each shown literal, the rows that have it */
  uint32_t *losses;  /* for each row and shown column, the weight of what only that cell covers */
  tuple_weights weights;
  uint64_t *keys;                /* for each shown literal */
  uint64_t *pool, *once, *twice; /* room for sets of literals */
  uint64_t *levels;              /* room for a set of rows at each place of a tuple */
  uint64_t work;
  cm_status status; /* once it is a failure, the figures mean nothing */
} cover_counts;

/* Makes room for `capacity` rows. */
cm_status cover_counts_open(arena *arena, const space *space, size_t capacity,
                            cover_counts *opened);

/* The rows must be complete. */
void cover_counts_load(cover_counts *counts, const rowset *rows);

/* `key` is the same in all counts of one space. */
typedef void sole_tuple_visitor(void *context, size_t row, const literal *tuple, size_t size,
                                uint64_t key);

/* Loads the rows, but in place of counting losses visits each tuple that only one of them holds. */
void cover_counts_visit(cover_counts *counts, const rowset *rows, sole_tuple_visitor *visit,
                        void *context);

/* Makes changes that leave the row valid. */
void cover_counts_change(cover_counts *counts, size_t row, const cell_change *changes,
                         size_t count);

/* The last row takes its place. */
void cover_counts_drop(cover_counts *counts, size_t row);

static inline literal *row_cells(const cover_counts *counts, size_t row) {
  return counts->cells + row * counts->space->columns;
}

static inline uint32_t *cell_losses(const cover_counts *counts, size_t row) {
  return counts->losses + row * counts->space->shown;
}

static inline uint64_t *rows_holding(const cover_counts *counts, literal shown) {
  return counts->holders + shown * counts->row_words;
}

/* The row as it stands, to try changes on; they must be taken back. */
static inline row_under_repair row_to_repair(const cover_counts *counts, size_t row) {
  const rowset *given = &counts->space->given;
  return (row_under_repair){row_cells(counts, row), counts->bits + row * counts->stride,
                            cell_losses(counts, row),
                            row < given->count ? rowset_row(given, row) : NULL, NULL};
}
