/* Finding a suite's header, and the model's columns in it. */
#pragma once

#include "io/read/grid.h"
#include "model/request.h"

/* Positions in a row, or NO_INDEX. */
typedef struct suite_header {
  size_t row;
  uint32_t *columns; /* for each of the model's */
  uint32_t id, name, any, validity;
  other_columns others;
} suite_header;

typedef enum header_use {
  HEADER_OF_PART,   /* any column may be missing */
  HEADER_OF_TESTS,  /* only those of expected results may */
  HEADER_OF_RECORDS /* and those of inputs that are then null */
} header_use;

cm_status find_header(const request *request, const source *file, const grid *rows, header_use use,
                      suite_header *header);

/* A separator typed within a cell moves all the cells after it. */
void warn_of_long_row(job *job, const source *file, const grid_row *header, const grid_row *end);
