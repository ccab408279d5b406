/* Reading records to evaluate: their ids, names and inputs, and nothing else of them. */
#pragma once

#include "io/read/grid.h"
#include "model/request.h"

typedef struct record_set {
  suite tests;           /* without results; one without a numeric id has 0 */
  uint32_t header_lines; /* the lines above the first record */
  index_list left_out;   /* under --allow invalid-record: for each, how many tests come before it */
  bool named;            /* there is a column of names, or an id that is no number */
} record_set;

/* Into the job's arena. A record that the model's types do not allow is an error. */
cm_status read_records(const request *request, const source *file, const grid *rows,
                       record_set *records);
