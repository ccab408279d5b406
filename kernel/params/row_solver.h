/* Asking the solver about the rows of a parameter model. */
#pragma once

#include "kernel/logic/solve.h"
#include "model/params.h"

/* A solver whose solutions are the valid rows. */
cm_status row_solver_open(job *job, arena *arena, const params *model, solver **opened);

/* After a yes. */
cell solved_value(const solver *sat, const parameter *solved);

/* Finds the constraints that rule values out. Start one with its first three members. */
typedef struct conflict_finder {
  job *job;
  arena *arena;
  const params *model;
  solver *sat; /* requires only that rows are well formed; opened when first needed */
} conflict_finder;

cm_status unconstrained_solver(conflict_finder *why, solver **sat);

/* Sets `lines` to the labels of constraints, none of them spare, that rule the wires out; to ""
   if it takes none, as for two negative values. */
cm_status explain_conflict(conflict_finder *why, const wire *ruled_out, size_t count,
                           const char **lines);

/* Sets, for each gate, whether a constraint depends on it. */
cm_status mark_constrained(arena *arena, const params *model, bool **marked);

bool parameter_is_marked(const parameter *checked, const bool *marked);
