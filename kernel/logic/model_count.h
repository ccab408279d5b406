/* Counting by search with component caching (Bayardo and Pehoushek; Thurley's sharpSAT). It wins
   on feature models, which fall apart once a few variables are set, though no one order of the
   variables gives them a small diagram. */
#pragma once

#include "base/natural.h"
#include "kernel/logic/cnf.h"

/* The assignments of the counted inputs that extend to a solution, in the job's arena.
   CM_OVER_LIMIT, without a message, after `budget` steps of a few nanoseconds. */
cm_status count_solutions(job *job, arena *scratch, const cnf *clauses, uint64_t budget,
                          natural *count);
