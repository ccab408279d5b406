/* A table of text as spreadsheets save it: separated by commas, semicolons or tabs. */
#pragma once

#include "base/job.h"
#include "base/text.h"

typedef struct grid_row {
  text_list cells;
  uint32_t line;
} grid_row;

typedef LIST(grid_row) grid;

/* Cells are trimmed unless quoted, and lose the apostrophe that keeps a formula inert. Rows
   without any text are left out; rows may differ in length. */
cm_status read_grid(job *job, arena *arena, const source *file, grid *rows);

/* Tab-separated text in which quotes are text like any other. */
cm_status read_plain_grid(arena *arena, const source *file, grid *rows);

/* "" past the row's end. */
static inline const char *grid_cell(const grid_row *row, size_t index) {
  return index < row->cells.count ? row->cells.items[index] : "";
}

/* Empty cells at the end make no difference. */
bool grid_rows_equal(const grid_row *a, const grid_row *b);

/* Those that have a heading, and are not `used`. */
typedef struct other_columns {
  text_list headings;
  index_list places;
} other_columns;

cm_status find_other_columns(arena *arena, const grid_row *header, const bool *used,
                             other_columns *found);

/* Appends what a row has in them. */
cm_status add_other_cells(arena *arena, const other_columns *others, const grid_row *row,
                          text_list *cells);

/* Reads 1, yes, true, Y, √ and the like, and their opposites. */
bool read_boolean(slice text, bool *value);
