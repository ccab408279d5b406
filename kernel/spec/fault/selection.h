/* The two ways to choose a suite's rules: exactly for small specs, and by search for the others. */
#pragma once

#include "kernel/spec/fault/fault.h"
#include "kernel/spec/start.h"

typedef struct rule_selection {
  rule_list rules;       /* one for each start, then the others, none of which can be left out */
  index_list revealable; /* the faults that some valid rule reveals, rising */
  size_t lower_bound;    /* no suite that reveals them has fewer tests */
} rule_selection;

/* Solves the set cover of all faults by all valid rules, if that is `small` enough. */
cm_status select_exactly(const request *request, arena *arena, const fault_list *list,
                         const start_list *starts, rule_selection *chosen, bool *small);

/* Finds a rule for each fault, then compacts that suite. */
cm_status select_by_search(const request *request, arena *arena, const fault_list *list,
                           const start_list *starts, rule_selection *chosen);
