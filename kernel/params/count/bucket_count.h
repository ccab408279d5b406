/* Counting the rows of a few parameters of many values, under constraints that tie each to nearly
   all others. Such a model has no small diagram, and never falls apart. */
#pragma once

#include "base/natural.h"
#include "kernel/params/tree.h"

/* The valid rows of the tree's levels, in the job's arena. CM_OVER_LIMIT, at once and without a
   message, if the model is of another kind or would take over `budget` entries of tables. */
cm_status count_by_buckets(job *job, arena *scratch, const row_tree *tree, uint64_t budget,
                           natural *count);
