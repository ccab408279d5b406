/* Finding a suite's header, and the model's columns in it. */
#pragma once

#include "io/read/grid.h"
#include "model/request.h"

/* Positions in a row, or NO_INDEX. */
typedef struct suite_header {
  size_t row;
  uint32_t *columns; /* for each of the model's */
  uint32_t id, name, any, validity;
  const char *other_column; /* the heading of one that means nothing to us; or NULL */
} suite_header;

/* With `complete`, a missing column is an error, unless it is of an expected result. */
cm_status find_header(const request *request, const source *file, const grid *rows, bool complete,
                      suite_header *header);
