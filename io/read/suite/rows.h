/* The rows of a suite in CSV or TSV, for a model of any kind. */
#pragma once

#include "io/read/grid.h"
#include "model/request.h"

/* As `read_grid`, but our own TSV holds text as it was typed where a spreadsheet's would quote it:
   so a cell that is one of the model's words is that word, quotes and all. */
cm_status read_suite_grid(const request *request, const source *file, grid *rows);
