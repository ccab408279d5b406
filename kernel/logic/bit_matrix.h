/* A rectangle of bits, row by row. The bits past the end of a row stay 0. */
#pragma once

#include "base/arena.h"
#include "base/bits.h"

typedef struct bit_matrix {
  size_t rows, columns;
  size_t stride; /* the words of a row */
  uint64_t *words;
} bit_matrix;

/* All zeros. */
cm_status matrix_open(arena *arena, size_t rows, size_t columns, bit_matrix *matrix);

static inline uint64_t *matrix_row(const bit_matrix *matrix, size_t row) {
  return matrix->words + row * matrix->stride;
}

/* The listed rows, in that order; `rows` may be NULL for all. Each becomes a column. */
cm_status matrix_transpose(arena *arena, const bit_matrix *matrix, const uint32_t *rows,
                           size_t count, bit_matrix *transposed);

/* Swaps bit i of word j with bit j of word i. */
void transpose_square(uint64_t words[WORD_BITS]);

size_t row_count_ones(const bit_matrix *matrix, size_t row);

/* The first column from `from` on in which the row has a 1; else the number of columns. */
static inline size_t row_next_one(const bit_matrix *matrix, size_t row, size_t from) {
  const uint64_t *words = matrix_row(matrix, row);
  uint64_t ahead = ~low_ones(from % WORD_BITS);
  for (size_t word = from / WORD_BITS; word < matrix->stride; word++, ahead = UINT64_MAX)
    if (words[word] & ahead)
      return word * WORD_BITS + lowest_one(words[word] & ahead);
  return matrix->columns;
}

#define FOR_EACH_ONE(column, matrix, row)                                          \
  for (size_t column = row_next_one(matrix, row, 0); (column) < (matrix)->columns; \
       (column) = row_next_one(matrix, row, (column) + 1))
