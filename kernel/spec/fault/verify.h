/* The self-check of a fault suite. It starts from the tests' cells and puts each fault into its
   gate, so it shares neither the rules, nor the path tracing, nor the kernels with the simulator.
 */
#pragma once

#include "kernel/spec/fault/fault.h"
#include "model/request.h"

/* CM_INTERNAL unless all tests are valid, expect the right effects, and reveal all these faults. */
cm_status verify_suite(const request *request, const fault_list *list, const index_list *revealable,
                       const suite *tests);
