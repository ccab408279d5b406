/* The strategies and analyses for a spec that is only a dataflow graph. */
#pragma once

#include "kernel/suite/strategy.h"

extern const kind_row computed_kind;

model_inspector computed_validate, computed_check;

/* For `check`: states the values of each input that has no declaration. */
model_inspector note_assumed_values;

/* CM_INVALID, with the rules that conflict, unless the job allows that and other inputs are left;
   then the summary says that these have no test. It warns of inputs that divide by zero. */
model_inspector computed_require_no_conflict;

/* These run the kernels for plain specs on an abstraction. */
model_counter computed_count;
suite_streamer computed_full, computed_bubble, computed_merge;
suite_counter computed_full_size;
suite_builder computed_myers, computed_tway;
suite_judge computed_judge_rules, computed_judge_tuples;
suite_verifier computed_verify_partition, computed_verify_cover, computed_verify_tests;
