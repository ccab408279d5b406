/* Static compaction by essential fault reduction (Hamzaoglu and Patel, 1998), as a weighted local
   search. It drops the rule with the fewest essential faults. For each fault that was lost, it
   sensitizes 64 of the other rules, simulates them at once, and keeps the change that costs least.
   A fault weighs more the longer it stays lost. */
#pragma once

#include "kernel/spec/fault/selection.h"
#include "kernel/suite/effort.h"

/* The chosen rules must reveal every revealable fault, and still do afterwards. */
cm_status compact_statically(const request *request, search_budget *budget, const fault_list *list,
                             const start_list *starts, rule_selection *chosen);
