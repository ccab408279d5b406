/* What the constraints leave of a row's result parameters. */
#pragma once

#include "model/params.h"

typedef struct result_finder result_finder;

/* It lives as long as `arena` and serves one thread. Its answers do not depend on earlier ones. */
cm_status results_open(job *job, arena *arena, const params *model, result_finder **opened);

/* Reads the row's inputs, which are values, and sets each result to its one possible value or to
   CELL_NONE. `valid` says whether the constraints allow these inputs at all. */
cm_status results_find(result_finder *finder, cell *values, bool *valid);
