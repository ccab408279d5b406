/* Leaving out the clauses that have a shorter one as a part. Of clauses that a tool has multiplied
   out, those are nearly all. */
#pragma once

#include "kernel/logic/tseitin.h"

/* `kept` has the same solutions as `all`, with the shortest clauses first and each literal once. */
cm_status remove_subsumed(arena *arena, const clause_list *all, clause_list *kept);

/* Lists the constraints, in their order, but for any that is an OR of all that
   another is an OR of. */
cm_status list_essential(arena *arena, const circuit *logic, const constraint_list *constraints,
                         constraint_list *essential);
