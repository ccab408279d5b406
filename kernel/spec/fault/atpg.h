/* Automatic test pattern generation: for every fault, a valid rule that reveals it or the proof
   that there is none. Random patterns with fault dropping come first, and SAT settles the rest. */
#pragma once

#include "kernel/spec/fault/fault.h"
#include "model/request.h"

typedef struct atpg_result {
  rule_list rules;       /* together they reveal the `revealable` faults */
  index_list revealable; /* the wanted ones that are not hidden, rising */
  bool *hidden;          /* for each fault: no valid rule reveals it */
} atpg_result;

/* Settles the `wanted` faults, which must be rising, or all for NULL. Refuses a fault that is too
 * hard for the solver. */
cm_status run_atpg(const request *request, arena *arena, const fault_list *list,
                   const index_list *wanted, atpg_result *found);
