#include "kernel/spec/strategies.h"

// clang-format off
static const strategy_row strategies[] = {
  {{"full", "every valid rule, in rule order", .kinds = CM_SPEC},
   .stream = spec_full, .size = spec_full_size,
   .judge = spec_judge_rules, .verify = spec_verify_partition,
   .options = "all-rules", .numbered = true, .places_kept = true},
  {{"bubble", "rules merged in pairs; they partition the valid ones", .kinds = CM_SPEC},
   .stream = spec_bubble, .judge = spec_judge_rules, .verify = spec_verify_partition,
   .options = "all-rules", .merged = true, .numbered = true, .places_kept = true},
  {{"merge", "the fewest rules that stand for every valid one", .kinds = CM_SPEC},
   .stream = spec_merge, .judge = spec_judge_rules, .verify = spec_verify_cover,
   .options = "seed effort time", .merged = true, .places_kept = true},
  {{"mcdc", "reveals every stuck-at fault: masking MC/DC", .kinds = CM_SPEC},
   .build = spec_mcdc, .judge = spec_judge_mcdc, .verify = spec_verify_faults,
   .options = "seed effort time explain", .places_kept = true},
  {{"mutation", "as mcdc, and reveals slips of logic too", CM_SPEC, .default_for = CM_SPEC},
   .build = spec_mutation, .judge = spec_judge_mutation, .verify = spec_verify_faults,
   .options = "seed effort time explain", .places_kept = true},
  {{"myers", "Myers's heuristic, a baseline that promises nothing", .kinds = CM_SPEC},
   .build = spec_myers, .verify = spec_verify_tests},
  {{"tway", "every pair of causes, or tuple of --strength", .kinds = CM_SPEC},
   .build = spec_tway, .judge = spec_judge_tuples, .verify = spec_verify_tests,
   .options = "seed effort time strength"},
};
// clang-format on

const kind_row spec_kind = {
    CM_SPEC,
    "a spec",
    strategies,
    COUNT_OF(strategies),
    .validate = spec_validate,
    .require_no_conflict = table_require_no_conflict,
    .remark = spec_remark,
    .check = spec_check,
    .count = spec_count,
    .judge = spec_measure,
    .sample = spec_sample,
    .screen = spec_screen,
    .start = spec_starting_tests,
};
