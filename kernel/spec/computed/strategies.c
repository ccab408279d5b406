#include "kernel/spec/computed/strategies.h"

#include "kernel/spec/flow_tests.h"
#include "kernel/spec/independence/strategy.h"
#include "kernel/spec/slip/strategy.h"
#include "kernel/spec/strategies.h"

/* The rows of a plain spec have the help that users see. */
// clang-format off
static const strategy_row strategies[] = {
  {{"full", .kinds = CM_SPEC},
   .stream = computed_full, .size = computed_full_size,
   .judge = computed_judge_rules, .verify = computed_verify_partition,
   .options = "all-rules effort", .numbered = true, .places_kept = true},
  {{"bubble", .kinds = CM_SPEC},
   .stream = computed_bubble, .judge = computed_judge_rules, .verify = computed_verify_partition,
   .options = "all-rules effort", .merged = true, .numbered = true, .places_kept = true},
  {{"merge", .kinds = CM_SPEC},
   .stream = computed_merge, .judge = computed_judge_rules, .verify = computed_verify_cover,
   .options = "seed effort time", .merged = true, .places_kept = true},
  {{"mcdc", .kinds = CM_SPEC},
   .build = flow_mcdc, .judge = flow_judge_mcdc, .verify = flow_verify_slips,
   .options = "seed effort time explain", .places_kept = true},
  {{"mutation", .kinds = CM_SPEC},
   .build = flow_mutation, .judge = flow_judge_mutation, .verify = flow_verify_slips,
   .options = "seed effort time explain", .places_kept = true},
  {{"unique-cause", .kinds = CM_SPEC},
   .build = flow_unique_cause, .judge = flow_judge_unique_cause, .verify = flow_verify_pairs},
  {{"rules", .kinds = CM_SPEC},
   .build = flow_rules, .judge = flow_judge_rules, .verify = flow_verify_slips,
   .options = "seed effort time explain", .places_kept = true},
  {{"myers", .kinds = CM_SPEC},
   .build = computed_myers, .verify = computed_verify_tests, .options = "effort"},
  {{"tway", .kinds = CM_SPEC},
   .build = computed_tway, .judge = computed_judge_tuples, .verify = computed_verify_tests,
   .options = "seed effort time strength"},
};
// clang-format on

const kind_row computed_kind = {
    CM_SPEC,
    "a spec",
    strategies,
    COUNT_OF(strategies),
    .validate = computed_validate,
    .require_no_conflict = computed_require_no_conflict,
    .remark = spec_remark,
    .check = computed_check,
    .count = computed_count,
    .judge = flow_measure_slips,
    .sample = flow_sample,
    .screen = flow_screen,
    .start = flow_starting_tests,
};
