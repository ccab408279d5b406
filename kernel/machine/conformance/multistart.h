/* A multi-start search for a small complete suite: attempt after attempt, each varying the best so
 * far. */
#pragma once

#include "kernel/machine/fault_domain.h"

/* The tests that make `kept` complete. */
cm_status multistart_tests(const request *request, arena *arena, const fault_domain *d,
                           const suite *kept, word_list *tests);
