/* Which constraints are to blame when something cannot happen. */
#pragma once

#include "kernel/logic/solve.h"

/* Finds constraints that rule out the `assumed` wires, none of which can be left out. `sat` must
   not require the constraints itself, and they must rule the wires out. */
cm_status find_conflict(arena *arena, solver *sat, const constraint_list *constraints,
                        const wire *assumed, size_t count, index_list *culprits);

/* "Y[1], Y[3] and Y[4]"; NULL when out of memory. */
const char *conflict_labels(arena *arena, const constraint_list *constraints,
                            const index_list *culprits);

/* CM_INVALID, with the lines that contradict each other, if no test can keep all constraints
   where `given` holds. */
cm_status require_consistent(job *job, const circuit *logic, wire given,
                             const constraint_list *constraints);
