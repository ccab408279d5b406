/* Static compaction by essential fault reduction (Hamzaoglu and Patel, 1998), as a weighted local
   search. It drops the rule whose essential faults weigh least, and changes the others until every
   fault is revealed again. A fault weighs more the longer it stays lost.

   Each round looks for many moves at once, each for another fault, and then makes in order those
   that still hold. The number of moves depends on the search alone, never on the threads. */
#pragma once

#include "kernel/spec/fault/selection.h"
#include "kernel/suite/effort.h"

/* The chosen rules must reveal every revealable fault, and still do afterwards. May raise the
   selection's lower bound. */
cm_status compact_statically(const request *request, search_budget *budget, const fault_list *list,
                             const start_list *starts, rule_selection *chosen);
