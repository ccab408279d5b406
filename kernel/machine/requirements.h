/* Which data a machine's requirements allow. */
#pragma once

#include "kernel/logic/solve.h"
#include "kernel/machine/symbolic.h"

/* It must not move once it is open. */
typedef struct requirement_solver {
  data_model logic; /* over all variables */
  solver *sat;
  /* For each variable, the first that requirements tie it to, or NO_INDEX if none reads it. */
  uint32_t *ties;
  map answers;
  wire_list assumed;
} requirement_solver;

cm_status requirements_open(job *job, const machine *machine, requirement_solver *data);

/* Whether the open variables among `values` can be set so that all requirements hold. */
cm_status requirements_allow(requirement_solver *data, const cell *values, bool *allowed);

/* Sets the open variables whose bits are `wanted`, so that the requirements and the guards along
   the steps hold, if that is possible. */
cm_status requirements_complete(requirement_solver *data, const uint32_t *steps, size_t count,
                                const uint64_t *wanted, cell *values, bool *possible);
