/* Rows of which only some cells are fixed. Each has a whole valid row at hand that agrees with
   those, so no row is a dead end. */
#pragma once

#include "kernel/params/encoding/row_builder.h"

typedef struct partial_rows {
  const space *space;
  rowset fixed; /* NO_INDEX in a free cell */
  rowset whole;
} partial_rows;

/* What it takes to fix cells. Its history bears on the outcome, so it belongs to a work item. */
typedef struct cell_fixer {
  domains domains;
  repairer repairer;
  rng random;
  uint64_t *bits; /* room for a row's literals */
} cell_fixer;

/* Appends the builder's row, with these of its literals fixed. */
cm_status partial_rows_add(partial_rows *rows, const row_builder *builder, const literal *literals,
                           size_t count);

cm_status cell_fixer_open(arena *arena, const space *space, rng random, cell_fixer *opened);

/* Fixes all the literals in the row, where each has a free cell or is fixed already; or none of
   them. It may fail even though a valid row exists. */
bool fix_cells(cell_fixer *fixer, const partial_rows *rows, size_t row, const literal *literals,
               size_t count);

static inline uint64_t fixer_work(const cell_fixer *fixer) {
  return fixer->domains.work + fixer->repairer.work;
}
