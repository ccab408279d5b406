/* The strategies and analyses for a spec. */
#pragma once

#include "kernel/suite/strategy.h"

extern const kind_row spec_kind;

suite_streamer spec_full, spec_bubble, spec_merge;
suite_counter spec_full_size;
suite_builder spec_mcdc, spec_mutation, spec_myers, spec_tway;
suite_judge spec_coverage;
cm_status spec_sample(const request *request, const suite *like, suite *tests);
model_counter spec_count;
model_inspector spec_validate, spec_remark, spec_check;
