/* The strategies that reveal faults, for a spec that has a dataflow graph. Their rows set
   `places_kept`, and take the options "seed effort time explain". */
#pragma once

#include "kernel/spec/slip/slip.h"
#include "kernel/suite/strategy.h"

enum {
  MCDC_SLIPS = 1 << SLIP_STUCK | 1 << SLIP_UNAPPLIED,
  RULE_SLIPS = 1 << SLIP_LOST_RULE | 1 << SLIP_UNAPPLIED
};

suite_builder flow_mcdc, flow_mutation, flow_rules;
suite_judge flow_judge_mcdc, flow_judge_mutation, flow_judge_rules;
suite_verifier flow_verify_slips;

/* Every class of fault, with nothing promised. */
suite_judge flow_measure_slips;

/* The same for tests that are screened already. */
cm_status measure_slips(const request *request, const suite *tests, bool *usable, coverage *found);

suite_sampler flow_sample;
