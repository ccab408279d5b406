/* The rows of a suite in CSV or TSV, for a model of any kind. */
#pragma once

#include "io/read/grid.h"
#include "model/request.h"

bool is_tab_separated(const source *file);

/* As `read_grid`, but our own TSV holds text as it was typed where a spreadsheet's would quote it:
   so a cell that is one of the model's words is that word, quotes and all. */
cm_status read_suite_grid(const request *request, const source *file, grid *rows);

/* But for blanks around it and the case of its letters. */
bool is_heading(const char *text, const char *heading);

/* Marks the position of a heading that is not yet claimed, an exact one first; or NO_INDEX. */
uint32_t claim_heading(const grid_row *header, bool *claimed, const char *heading);
