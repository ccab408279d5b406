#include "kernel/spec/decision/strategies.h"

#include "kernel/spec/computed/strategies.h"
#include "kernel/spec/decision/knobs.h"
#include "kernel/spec/independence/strategy.h"
#include "kernel/spec/strategies.h"
#include "model/decision_table.h"

/* The strategies that go through the graph would take far longer than the table's own. */
static bool has_few_rules(const model *model) {
  return model->spec.table->rules.count <= COMPARE_MOST_RULES;
}

/* What has no way of its own through the table goes through its graph. */
// clang-format off
static const strategy_row strategies[] = {
  {{"full", .kinds = CM_SPEC},
   .stream = computed_full, .size = computed_full_size,
   .judge = computed_judge_rules, .verify = computed_verify_partition,
   .options = "all-rules effort", .numbered = true, .places_kept = true, .suits = has_few_rules},
  {{"bubble", .kinds = CM_SPEC},
   .stream = computed_bubble, .judge = computed_judge_rules, .verify = computed_verify_partition,
   .options = "all-rules effort", .merged = true, .numbered = true, .places_kept = true,
   .suits = has_few_rules},
  {{"merge", .kinds = CM_SPEC},
   .stream = computed_merge, .judge = computed_judge_rules, .verify = computed_verify_cover,
   .options = "seed effort time", .merged = true, .places_kept = true, .suits = has_few_rules},
  {{"mcdc", .kinds = CM_SPEC},
   .build = table_mcdc, .judge = table_judge_mcdc, .verify = table_verify_slips,
   .options = "seed effort time explain", .places_kept = true},
  {{"mutation", .kinds = CM_SPEC},
   .build = table_mutation, .judge = table_judge_mutation, .verify = table_verify_slips,
   .options = "seed effort time explain", .places_kept = true},
  {{"unique-cause", .kinds = CM_SPEC},
   .build = flow_unique_cause, .judge = flow_judge_unique_cause, .verify = flow_verify_pairs,
   .suits = has_few_rules},
  {{"rules", .kinds = CM_SPEC},
   .build = table_rules, .judge = table_judge_rules, .verify = table_verify_slips,
   .options = "seed effort time explain", .places_kept = true},
  {{"myers", .kinds = CM_SPEC},
   .build = computed_myers, .verify = computed_verify_tests, .options = "effort",
   .suits = has_few_rules},
  {{"tway", .kinds = CM_SPEC},
   .build = computed_tway, .judge = computed_judge_tuples, .verify = computed_verify_tests,
   .options = "seed effort time strength", .suits = has_few_rules},
};
// clang-format on

/* All that a table can get wrong is a finding of `check`. */
static cm_status accept_table(const request *request) {
  (void)request;
  return CM_OK;
}

const kind_row table_kind = {
    CM_SPEC,
    "a spec",
    strategies,
    COUNT_OF(strategies),
    .validate = accept_table,
    .require_no_conflict = table_require_no_conflict,
    .remark = spec_remark,
    .check = table_check,
    .count = table_count,
    .judge = table_measure,
    .sample = table_sample,
    .screen = table_screen,
    .start = table_starting_tests,
};
