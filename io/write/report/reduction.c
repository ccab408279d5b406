#include "io/write/report/reduction.h"

#include "base/bits.h"
#include "io/syntax/csv.h"
#include "io/syntax/json.h"
#include "io/write/columns.h"

static const uint64_t *bits_of(const coverage_matrix *matrix, size_t test) {
  return matrix->bits + test * words_for(matrix->requirements);
}

cm_status write_reduction_table(const coverage_matrix *matrix, index_list chosen, buffer *out) {
  text_table table = {out->arena, .alignment = matrix->costs ? "lrr" : "lr"};
  TRY(table_cell(&table, "test"));
  if (matrix->costs)
    TRY(table_cell(&table, "cost"));
  TRY(table_cell(&table, "requirements"));
  for (size_t i = 0; i < chosen.count; i++) {
    uint64_t covered = 0;
    for (size_t word = 0; word < words_for(matrix->requirements); word++)
      covered += count_ones(bits_of(matrix, chosen.items[i])[word]);
    for (size_t at = 0; at < matrix->first_requirement; at++)
      TRY(table_cell(&table, "%s", grid_cell(&matrix->rows[chosen.items[i]], at)));
    TRY(table_cell(&table, "%s", grouped(covered).text));
  }
  return put_table(out, &table);
}

/* `bits` stand for the cells that the row no longer has. */
static void put_row(buffer *out, const coverage_matrix *matrix, const grid_row *row,
                    const uint64_t *bits) {
  for (size_t at = 0; at < matrix->header.cells.count; at++) {
    buffer_text(out, at ? "," : "");
    if (at < MAX(row->cells.count, matrix->first_requirement))
      put_csv(out, grid_cell(row, at));
    else
      buffer_char(out, bit_get(bits, at - matrix->first_requirement) ? '1' : '0');
  }
  buffer_char(out, '\n');
}

cm_status write_reduction_csv(const coverage_matrix *matrix, index_list chosen, buffer *out) {
  put_row(out, matrix, &matrix->header, matrix->bits);
  for (size_t i = 0; i < chosen.count; i++)
    put_row(out, matrix, &matrix->rows[chosen.items[i]], bits_of(matrix, chosen.items[i]));
  return buffer_status(out);
}

cm_status write_reduction_json(const coverage_matrix *matrix, index_list chosen, buffer *out) {
  json_t *list = json_array();
  for (size_t i = 0; i < chosen.count; i++) {
    const grid_row *row = &matrix->rows[chosen.items[i]];
    list = json_push(list, json_pack("{ss ss*}", "name", grid_cell(row, 0), "cost",
                                     matrix->costs ? grid_cell(row, 1) : NULL));
  }
  return put_json_line(out, json_pack("{so}", "tests", list));
}
