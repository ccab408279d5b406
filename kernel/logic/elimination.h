/* Which variables hold a set of clauses together. */
#pragma once

#include "kernel/logic/cnf.h"

/* Ranks the open variables by minimum-degree elimination: each turn removes the one with the fewest
   neighbours, and joins those. Once the last to go are set, the rest fall apart. `is_true` marks
   the literals that are settled. Where there are too many variables, all ranks stay 0. */
cm_status rank_by_elimination(job *job, arena *arena, const cnf *clauses, const bool *is_true,
                              uint32_t *rank);
