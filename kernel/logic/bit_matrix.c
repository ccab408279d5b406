#include "kernel/logic/bit_matrix.h"

cm_status matrix_open(arena *arena, size_t rows, size_t columns, bit_matrix *matrix) {
  *matrix = (bit_matrix){.rows = rows, .columns = columns, .stride = words_for(columns)};
  ALLOC(arena, matrix->words, saturating_multiply(rows, matrix->stride));
  return CM_OK;
}

/* Swaps the two off-diagonal halves, then their quarters, and so on. */
void transpose_square(uint64_t words[WORD_BITS]) {
  uint64_t low = low_ones(WORD_BITS / 2);
  for (size_t span = WORD_BITS / 2; span > 0; span /= 2, low ^= low << span)
    for (size_t block = 0; block < WORD_BITS; block += 2 * span)
      for (size_t i = block; i < block + span; i++) {
        uint64_t differ = ((words[i] >> span) ^ words[i + span]) & low;
        words[i] ^= differ << span;
        words[i + span] ^= differ;
      }
}

cm_status matrix_transpose(arena *arena, const bit_matrix *matrix, const uint32_t *rows,
                           size_t count, bit_matrix *transposed) {
  TRY(matrix_open(arena, matrix->columns, count, transposed));
  for (size_t top = 0; top < count; top += WORD_BITS)
    for (size_t left = 0; left < matrix->columns; left += WORD_BITS) {
      uint64_t square[WORD_BITS] = {0};
      for (size_t i = top; i < MIN(top + WORD_BITS, count); i++)
        square[i - top] = matrix_row(matrix, rows ? rows[i] : i)[left / WORD_BITS];
      transpose_square(square);
      for (size_t i = left; i < MIN(left + WORD_BITS, matrix->columns); i++)
        matrix_row(transposed, i)[top / WORD_BITS] = square[i - left];
    }
  return CM_OK;
}

size_t row_count_ones(const bit_matrix *matrix, size_t row) {
  size_t ones = 0;
  for (size_t word = 0; word < matrix->stride; word++)
    ones += count_ones(matrix_row(matrix, row)[word]);
  return ones;
}
