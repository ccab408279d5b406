/* Local search for a smaller suite. It drops the rule that matters least, and then finds a home for
   each fault that was lost: it steers 64 of the other rules towards the fault, simulates them all
   at once, and keeps the change that costs least. A fault weighs more the longer it stays lost. */
#pragma once

#include "kernel/spec/fault/selection.h"

/* The chosen rules must reveal every revealable fault, and still do afterwards. */
cm_status compact_statically(const request *request, const fault_list *list,
                             const start_list *starts, rule_selection *chosen);
