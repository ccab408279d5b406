/* Static compaction: fewer rules that reveal the same faults. Several local searches run side by
   side, and go with the winners (Aldous and Vazirani, 1994): whenever they meet, those that have
   spared fewer rules than the leader take its state. Their number depends on the search alone,
   never on the threads. */
#pragma once

#include "kernel/spec/fault/selection.h"
#include "kernel/suite/effort.h"

/* The chosen rules must reveal every revealable fault, and still do afterwards. May raise the
   selection's lower bound. */
cm_status compact_statically(const request *request, search_budget *budget, const fault_list *list,
                             const start_list *starts, rule_selection *chosen);
