/* The strategies and analyses for a parameter model. */
#pragma once

#include "kernel/suite/strategy.h"

extern const kind_row params_kind;

suite_builder params_tway, params_each;
suite_judge params_judge_tway, params_judge_each;
suite_verifier params_verify_tway, params_verify_each;

suite_streamer params_full, params_fast;
suite_counter params_full_size;
suite_judge params_judge_full;
suite_verifier params_verify_full;

suite_judge params_judge;
suite_sampler params_sample;
suite_screener params_screen;
suite_starter params_start;
model_counter params_count;
model_inspector params_validate, params_remark, params_check;
