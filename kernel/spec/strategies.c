#include "kernel/spec/strategies.h"

#include "kernel/spec/coverage.h"
#include "kernel/spec/independence/strategy.h"
#include "kernel/spec/slip/strategy.h"

/* An input brings slips that no gate has, such as a wrong comparison. */
static bool has_inputs(const request *request) { return request->model->spec.inputs.count; }

static cm_status build_mutation(const request *request, suite *tests) {
  return (has_inputs(request) ? flow_mutation : spec_mutation)(request, tests);
}

static cm_status judge_mutation(const request *request, const suite *tests, coverage *found) {
  return (has_inputs(request) ? flow_judge_mutation : spec_judge_mutation)(request, tests, found);
}

static cm_status verify_mutation(const request *request, const suite *tests) {
  return (has_inputs(request) ? flow_verify_slips : spec_verify_faults)(request, tests);
}

static cm_status measure_slips_and_tuples(const judgement *review) {
  TRY(measure_slips(review->request, review->tests, review->usable, review->found));
  return review->found->all_measures ? measure_cause_tuples(review, false) : CM_OK;
}

static cm_status measure_all(const request *request, const suite *tests, coverage *found) {
  return has_inputs(request) ? judge_suite(request, tests, false, measure_slips_and_tuples, found)
                             : spec_measure(request, tests, found);
}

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
  {{"mutation", "as mcdc, and reveals slips of logic and values too", CM_SPEC, .default_for = CM_SPEC},
   .build = build_mutation, .judge = judge_mutation, .verify = verify_mutation,
   .options = "seed effort time explain", .places_kept = true},
  {{"unique-cause", "an independence pair for every condition: unique-cause MC/DC", .kinds = CM_SPEC},
   .build = flow_unique_cause, .judge = flow_judge_unique_cause, .verify = flow_verify_pairs,
   .needs_flow = true},
  {{"rules", "every rule decides a result in some test", .kinds = CM_SPEC},
   .build = flow_rules, .judge = flow_judge_rules, .verify = flow_verify_slips,
   .options = "seed effort time explain", .places_kept = true, .needs_flow = true},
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
    .remark = spec_remark,
    .check = spec_check,
    .count = spec_count,
    .judge = measure_all,
    .sample = spec_sample,
    .screen = spec_screen,
    .start = spec_starting_tests,
};
