/* Rows under search, and what each cell is worth. There is no table of tuples: the rows that hold a
   stem are an AND of bit columns, and a pass over those rows' bitsets tells, for all literals at
   once, which tuples no row, one row or several rows hold. */
#pragma once

#include "kernel/params/array/backlog.h"
#include "kernel/params/array/mend.h"

typedef struct board {
  const space *space;
  size_t count;     /* of rows */
  size_t stride;    /* words of a row's bitset */
  size_t row_words; /* words of a set of rows */
  literal *cells;
  uint64_t *bits;
  uint64_t *holders; /* for each shown literal, the rows that have it */
  uint32_t *losses;  /* for each row and shown column, the weight of what only that cell covers */
  backlog backlog;
  uint64_t *keys;   /* for each shown literal */
  uint64_t *pool;   /* room for a set of literals */
  uint64_t *levels; /* room for a set of rows at each place of a tuple */
  uint64_t work;
  cm_status status; /* once it is a failure, the figures mean nothing */
} board;

/* Makes room for `capacity` rows. */
cm_status board_open(arena *arena, const space *space, size_t capacity, board *opened);

/* The rows must be complete. */
void board_load(board *board, const rowset *rows);

/* Makes changes that leave the row valid. */
void board_change(board *board, size_t row, const change *changes, size_t count);

/* Takes a row's cells out of account, and back in. */
void board_lift(board *board, size_t row);
void board_put_back(board *board, size_t row);

/* The last row takes its place. */
void board_drop(board *board, size_t row);

static inline literal *board_cells(const board *board, size_t row) {
  return board->cells + row * board->space->columns;
}

static inline uint32_t *board_losses(const board *board, size_t row) {
  return board->losses + row * board->space->shown;
}

static inline uint64_t *board_holders(const board *board, literal shown) {
  return board->holders + shown * board->row_words;
}

/* The row as it stands, to try changes on; they must be taken back. */
static inline patient board_patient(const board *board, size_t row) {
  const rowset *given = &board->space->given;
  return (patient){board_cells(board, row), board->bits + row * board->stride,
                   board_losses(board, row), row < given->count ? rowset_row(given, row) : NULL,
                   NULL};
}
