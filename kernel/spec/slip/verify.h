/* The second check of a suite that reveals slips. It puts each fault into the graph, and computes
   one test at a time by the model's own definitions. */
#pragma once

#include "kernel/spec/slip/tally.h"

/* Fails with CM_INTERNAL unless each test is valid, and each fault of `claimed` changes a result of
   one. The signatures only say where to look. */
cm_status verify_slips(job *job, const slip_list *list, const uint64_t *claimed,
                       const simulated_suite *tests);
