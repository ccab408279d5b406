/* The last step for rows of a parameter model: what their cells show. */
#pragma once

#include "model/request.h"

/* Takes valid rows whose input cells are all set, to values or to entries of `columns`.

   Each result gets the one value that the constraints leave it, or else CELL_NONE. Then the names
   of each value take turns down the rows, except in those that were read from a file (their `line`
   is set), which keep their spelling. */
cm_status finish_rows(job *job, const params *model, const layout *columns, suite *rows);
