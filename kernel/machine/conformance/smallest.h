/* The search for a small complete suite: attempt after attempt, each varying the best so far. */
#pragma once

#include "kernel/machine/conformance/domain.h"

/* The tests that make `kept` complete. */
cm_status smallest_tests(const request *request, arena *arena, const domain *d, const suite *kept,
                         word_list *tests);
