/* Building valid rows literal by literal. A whole valid row that agrees with the literals so far is
   always at hand, so there are no dead ends. The solver is asked only where mending that row fails.
 */
#pragma once

#include "kernel/logic/solve.h"
#include "kernel/params/array/mend.h"

typedef struct finder {
  space *space;
  solver *sat; /* NULL if the task has no constraints */
  domains domains;
  mender mender;
  patient witness;
  rng random;
  wire *assumed;
  uint64_t *gate_words;
} finder;

/* Sets `*sat` to a solver of the task's valid rows, or to NULL if all rows are. */
cm_status finder_open_solver(task *task, solver **sat, bool *any_valid);

/* Some row must be valid. */
cm_status finder_open(arena *arena, space *space, solver *sat, uint64_t seed, finder *opened);

/* Starts a row with these literals, if any valid row has them; else with none. */
cm_status finder_start(finder *rows, const literal *literals, size_t count, bool *possible);

/* Adds the literals to the row, or none of them. It may fail even though a valid row exists. */
bool finder_extend(finder *rows, const literal *literals, size_t count);
