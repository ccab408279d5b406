/* The strategies and analyses for a parameter model. */
#pragma once

#include "kernel/suite/strategy.h"

extern const kind_row params_kind;

suite_streamer params_full, params_fast;
suite_counter params_full_size;
suite_builder params_tway, params_each;
suite_judge params_coverage;
cm_status params_sample(const request *request, const suite *like, suite *tests);
model_counter params_count;
model_inspector params_validate, params_remark, params_check;
