/* Fault collapsing by equivalence and dominance: leaves out each fault that is revealed whenever a
   certain other one is. */
#pragma once

#include "kernel/spec/fault/fault.h"

/* Lists, rising, some of the `revealable` faults: a suite that reveals those reveals them all. */
cm_status collapse_faults(arena *arena, const fault_list *list, const index_list *revealable,
                          index_list *kept);
