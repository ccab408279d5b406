/* The strategies and analyses for a spec. */
#pragma once

#include "kernel/suite/strategy.h"

extern const kind_row spec_kind;

suite_streamer spec_full, spec_bubble, spec_merge;
suite_counter spec_full_size;
suite_builder spec_mcdc, spec_mutation, spec_myers, spec_tway;
suite_judge spec_judge_rules, spec_judge_mcdc, spec_judge_mutation, spec_judge_tuples, spec_measure;
suite_verifier spec_verify_tests, spec_verify_partition, spec_verify_cover, spec_verify_faults;
suite_sampler spec_sample;
suite_screener spec_screen;
suite_starter spec_starting_tests;
model_counter spec_count;
model_inspector spec_validate, spec_remark, spec_check;

static inline bool is_decision_table(const model *model) {
  return strcmp(model->format, "ceg") != 0;
}
