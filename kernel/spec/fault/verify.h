/* The second check of a fault suite, by serial fault simulation: it puts each fault into its gate,
   and follows the change. Of the search's code it uses none; the list of faults is the promise. */
#pragma once

#include "kernel/spec/fault/fault.h"

/* A suite's `certificate`: it reveals these faults, and no valid test reveals any other. */
typedef struct fault_claim {
  fault_list list;
  index_list revealable; /* rising */
} fault_claim;
