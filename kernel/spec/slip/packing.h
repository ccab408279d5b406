/* Dynamic compaction: fills new tests with as many hard slips as fit, each with the values that
   bear on it. On rules with many independent parts this does what local search would take long to.
 */
#pragma once

#include "kernel/spec/slip/tally.h"

/* Appends simulated tests to those that together reveal all of `wanted`. */
cm_status pack_slips(job *job, arena *arena, const input_space *space, const uint64_t *wanted,
                     uint64_t seed, simulated_suite *tests);
