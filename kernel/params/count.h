/* How many valid rows a parameter model has. Rows that differ only in results count once. */
#pragma once

#include "base/natural.h"
#include "model/params.h"

/* In the job's arena. Refused within seconds where the constraints are too tangled. */
cm_status count_rows(job *job, const params *model, natural *count);
