/* Dynamic compaction (Goel and Rosales, 1979): fills 64 rules at a time with as many faults as fit.
   On a spec of hundreds of causes it does in a second what local search, which simulates every
   change, would need minutes for. */
#pragma once

#include "kernel/spec/fault/fault.h"
#include "model/request.h"

/* `guides` must reveal all the `open` faults. Appends rules, and takes out of `open` the faults
   that those reveal. Stops early where faults seldom share a rule. */
cm_status compact_dynamically(const request *request, const fault_list *list,
                              const rule_list *guides, index_list *open, rule_list *packed);
