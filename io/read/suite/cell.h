/* Which of a column's values a suite's cell means. */
#pragma once

#include "model/request.h"

typedef struct cell_reader {
  const request *request;
  layout *columns; /* a copy of the model's, to add entries to */
  map *exact;      /* for each column, from the texts met so far to their cells */
  map *alike;      /* for each column, from the keys of its values to theirs; made when needed */
} cell_reader;

cm_status cell_reader_open(const request *request, cell_reader *reader);

/* Ends a message about a text that is no value of a numeric column; or "". */
const char *number_hint(const char *text);

/* Sets `*known` unless the text is none of the values, or could be two of them. An empty cell is
   CELL_NONE, unless the column has an empty value. */
cm_status read_cell(cell_reader *reader, size_t column, const char *text, cell *shown, bool *known);
