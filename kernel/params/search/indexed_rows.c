#include "kernel/params/search/indexed_rows.h"

#include <string.h>

#include "simd/simd.h"

cm_status indexed_rows_open(arena *arena, const space *space, size_t capacity,
                            indexed_rows *opened) {
  *opened =
      (indexed_rows){space, column_words(space->literals), .row_words = row_set_words(capacity)};
  ALLOC(arena, opened->cells, capacity * space->columns);
  ALLOC(arena, opened->bits, capacity * opened->stride);
  ALLOC(arena, opened->holders, space->first.items[space->shown] * opened->row_words);
  return CM_OK;
}

void indexed_rows_load(indexed_rows *index, const rowset *rows) {
  const space *space = index->space;
  assert(words_for(rows->count) <= index->row_words);
  memset(index->bits, 0, rows->count * index->stride * sizeof(uint64_t));
  memset(index->holders, 0, space->first.items[space->shown] * index->row_words * sizeof(uint64_t));
  for (uint32_t r = 0; r < rows->count; r++)
    for (size_t c = 0; c < space->columns; c++)
      apply_edit(index, (row_edit){r, rowset_row(rows, r)[c], true});
}
