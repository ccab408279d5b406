/* How few tests a suite can have: faults of which no two can be revealed by one test. */
#pragma once

#include "kernel/spec/slip/tally.h"

/* The tests reveal all of `wanted`. Only they are looked at; it is the solver that proves. */
cm_status count_independent_slips(job *job, const slip_list *list, const uint64_t *wanted,
                                  const simulated_suite *tests, size_t *count);
