/* Rows under search, in the three forms that it reads: cells, sets of literals, and for each
   literal the set of rows. */
#pragma once

#include "kernel/params/encoding/space.h"

typedef struct indexed_rows {
  const space *space;
  size_t stride;    /* words of a row's bitset, in whole lines */
  size_t row_words; /* words of a set of rows */
  literal *cells;   /* a cell keeps its last literal when that is taken away */
  uint64_t *bits;
  uint64_t *holders; /* for each shown literal */
} indexed_rows;

/* A row gives up a literal, or takes one on. */
typedef struct row_edit {
  uint32_t row;
  literal literal;
  bool enters;
} row_edit;

/* The words of a set of so many rows: one, or else an even number. */
static inline size_t row_set_words(size_t rows) {
  return words_for(rows) + (rows > WORD_BITS && words_for(rows) % 2);
}

cm_status indexed_rows_open(arena *arena, const space *space, size_t capacity,
                            indexed_rows *opened);

void indexed_rows_load(indexed_rows *index, const rowset *rows);

static inline literal *row_cells(const indexed_rows *index, size_t row) {
  return index->cells + row * index->space->columns;
}

static inline uint64_t *row_literals(const indexed_rows *index, size_t row) {
  return index->bits + row * index->stride;
}

static inline uint64_t *rows_holding(const indexed_rows *index, literal shown) {
  return index->holders + shown * index->row_words;
}

static inline void apply_edit(indexed_rows *index, row_edit edit) {
  size_t column = index->space->column_of.items[edit.literal];
  assert(bit_get(row_literals(index, edit.row), edit.literal) != edit.enters);
  row_cells(index, edit.row)[column] = edit.literal;
  row_literals(index, edit.row)[edit.literal / WORD_BITS] ^= UINT64_C(1)
                                                             << (edit.literal % WORD_BITS);
  if (column < index->space->shown)
    rows_holding(index, edit.literal)[edit.row / WORD_BITS] ^= UINT64_C(1)
                                                               << (edit.row % WORD_BITS);
}
