/* Settles every fault: finds a valid rule that reveals it, or proves that there is none. */
#pragma once

#include "kernel/fault/fault.h"
#include "model/request.h"

typedef struct witnesses {
  rule_list rules;       /* together they reveal every fault that is not hidden */
  index_list revealable; /* rising */
  bool *hidden;          /* for each fault: no valid rule reveals it */
} witnesses;

/* Tries `known` first, which may be NULL. Refuses a fault that is too hard for the solver. */
cm_status find_witnesses(const request *request, arena *arena, const fault_list *list,
                         const rule_list *known, witnesses *found);
