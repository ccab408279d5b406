/* The strategies and analyses for a spec that is one decision table of constant cells. */
#pragma once

#include "kernel/suite/strategy.h"

extern const kind_row table_kind;

suite_builder table_rules, table_mcdc, table_mutation;
suite_judge table_judge_rules, table_judge_mcdc, table_judge_mutation, table_measure;
suite_verifier table_verify_slips;
suite_screener table_screen;
suite_starter table_starting_tests;
suite_sampler table_sample;
model_counter table_count;
model_inspector table_check;

/* For valid tests that give every input. */
cm_status table_set_results(const request *request, suite *tests);

/* CM_INVALID, with the rules that conflict, unless the job allows that and other inputs are left;
   then the summary says that these have no test. */
model_inspector table_require_no_conflict;
