/* Lining up a small table of text on a terminal. */
#pragma once

#include "base/buffer.h"

/* Start one as `text_table table = {.arena = arena, .alignment = "lrr"};`: a letter for each
   column, left or right. */
typedef struct text_table {
  arena *arena;
  const char *alignment;
  text_list cells;
} text_table;

/* Appends the next cell, row by row. */
PRINTF_LIKE(2, 3) cm_status table_cell(text_table *table, const char *format, ...);

cm_status put_table(buffer *out, const text_table *table);

/* Ends a line that may end in padding. */
void end_padded_line(buffer *out);
