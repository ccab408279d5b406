/* Which of a column's values a suite's cell means. */
#pragma once

#include "model/request.h"

typedef enum cell_policy {
  CELLS_TO_KEEP, /* a plain spec's numbers all become entries, which its strategies can carry */
  CELLS_OF_TESTS,
  CELLS_OF_RECORDS /* nothing is remembered of a number, and an open domain takes any value */
} cell_policy;

/* For one thread. */
typedef struct cell_reader {
  const request *request;
  arena *arena;
  cell_policy policy;
  layout *columns; /* a copy of the model's, to add entries to */
  map *exact;      /* for each column, from the texts met so far to their cells */
  map *alike;      /* for each column, from the keys of its values to theirs; made when needed */
} cell_reader;

cm_status cell_reader_open(const request *request, arena *arena, cell_policy policy,
                           cell_reader *reader);

/* Sets the test's cell, with any text of its own in `arena`. Sets `*known` unless the text is none
   of the values, or could be two of them. An empty cell is CELL_NONE, unless the column has an
   empty value or is an input that may be null. */
cm_status read_cell(cell_reader *reader, arena *arena, size_t column, const char *text, test *test,
                    bool *known);

/* Whether a record need not give this input: it is then null, or does not apply. */
bool record_may_lack(const model *model, size_t input);

/* Ends a message about a text that is not known; or "". It is slow for a column of many values. */
const char *cell_hint(arena *arena, const column *column, const char *text);
