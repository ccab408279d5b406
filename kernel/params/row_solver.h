/* Asking the solver about the rows of a parameter model. */
#pragma once

#include "kernel/logic/solve.h"
#include "model/params.h"

/* A solver whose solutions are the valid rows. */
cm_status row_solver_open(job *job, arena *arena, const params *model, solver **opened);

/* After a yes. */
cell solved_value(const solver *sat, const parameter *solved);

/* Sets, for each gate, whether a constraint depends on it. */
cm_status mark_constrained(arena *arena, const params *model, bool **marked);

bool parameter_is_marked(const parameter *checked, const bool *marked);
