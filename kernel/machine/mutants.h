/* What a suite for a Mealy machine reveals. */
#pragma once

#include "kernel/machine/fault_domain.h"
#include "model/report.h"

/* Appends the measures "output faults" and "transfer faults", which come from running the tests on
   each machine that differs from the model in one transition, and "confirmed transitions", which
   is full if the suite is proven complete. Skips the tests that do not walk from the start. Under
   `all_measures`, a machine that is unfit for conformance testing gets none, and no message. */
cm_status conformance_judge(const request *request, const suite *tests, coverage *found);

/* The first two of those. */
cm_status judge_single_faults(const request *request, arena *arena, const fault_domain *d,
                              const suite *tests, coverage *found);
