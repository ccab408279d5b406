/* How many valid rows a parameter model has. Rows that differ only in results count once. */
#pragma once

#include "base/natural.h"
#include "model/params.h"
#include "model/report.h"

/* In the job's arena. Refused within seconds where the constraints are too tangled. */
cm_status count_rows(job *job, const params *model, natural *count);

/* The same by a brief search that uses no diagram, to check what does. CM_OVER_LIMIT, without a
   message, where that is not enough. */
cm_status recount_rows(job *job, const params *model, natural *count);

cm_status add_size_figure(arena *arena, figure_list *figures, const char *name, size_t size);
