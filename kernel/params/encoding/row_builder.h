/* Building valid rows literal by literal. A whole valid row that agrees with the literals so far is
   always at hand, so there are no dead ends. The solver is asked only where repairing that row
   fails.
 */
#pragma once

#include "kernel/logic/solve.h"
#include "kernel/params/encoding/repair.h"

typedef struct row_builder {
  space *space;
  solver *sat; /* NULL if the task has no constraints */
  domains domains;
  repairer repairer;
  row_under_repair witness;
  rng random;
  wire *assumed;
  index_list inputs; /* the gates that are */
  bool reads_gates;  /* some literal stands for another gate */
  uint64_t *gate_words;
} row_builder;

/* Sets `*sat` to a solver of the task's valid rows, or to NULL if all rows are. */
cm_status task_open_solver(array_task *task, solver **sat, bool *any_valid);

/* Some row must be valid. */
cm_status row_builder_open(arena *arena, space *space, solver *sat, uint64_t seed,
                           row_builder *opened);

/* Starts a row with these literals, if any valid row has them; else with none. */
cm_status row_builder_start(row_builder *rows, const literal *literals, size_t count,
                            bool *possible);

/* Adds the literals to the row, or none of them. It may fail even though a valid row exists. */
bool row_builder_extend(row_builder *rows, const literal *literals, size_t count);
