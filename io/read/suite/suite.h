/* Reading a suite in CSV, TSV, JSONL or XML, as people save it: columns in any order, with or
   without ids and expected results, a title above the header. */
#pragma once

#include "io/read/grid.h"
#include "model/report.h"
#include "model/request.h"

typedef enum suite_use {
  SUITE_AS_IT_IS, /* every column must be there; a test that does not fit the model is at fault */
  SUITE_TO_KEEP   /* the model may have changed: what no longer fits leaves an empty cell */
} suite_use;

/* Reads into the job's arena, and points the request at columns with any new entries, and at a
   model with refusals if a test has any. Every test
   gets an id. Tests at fault are left out, as findings in `found`; without it, they are errors. */
cm_status read_suite(request *request, const source *file, suite_use use, coverage *found,
                     suite *tests);

/* The same for rows that are already split into cells, as those of CSV; `file` gives the name. */
cm_status read_suite_rows(request *request, const source *file, const grid *rows, suite_use use,
                          coverage *found, suite *tests);

/* "csv", "tsv", "jsonl" or "xml", by how the reader takes the file. */
const char *suite_file_format(const source *file);

/* Splits any suite but a machine's JSON into rows. */
cm_status read_suite_file(const request *request, const source *file, grid *rows);
