#include "kernel/spec/computed/strategies.h"

#include "kernel/spec/flow_tests.h"
#include "kernel/spec/slip/strategy.h"

/* The rows of a plain spec have the help that users see. */
// clang-format off
static const strategy_row strategies[] = {
  {{"mcdc", .kinds = CM_SPEC},
   .build = flow_mcdc, .judge = flow_judge_mcdc, .verify = flow_verify_slips,
   .options = "seed effort time explain", .places_kept = true},
  {{"mutation", .kinds = CM_SPEC},
   .build = flow_mutation, .judge = flow_judge_mutation, .verify = flow_verify_slips,
   .options = "seed effort time explain", .places_kept = true},
  {{"rules", .kinds = CM_SPEC},
   .build = flow_rules, .judge = flow_judge_rules, .verify = flow_verify_slips,
   .options = "seed effort time explain", .places_kept = true},
};
// clang-format on

/* Counting would take longer than most suites do. */
cm_status computed_remark(const request *request) {
  if (request->model->spec.flow->constraints.count)
    summarize(request->job, "`count` tells how many rules the constraints exclude");
  return CM_OK;
}

const kind_row computed_kind = {
    CM_SPEC,
    "a spec",
    strategies,
    COUNT_OF(strategies),
    .validate = computed_validate,
    .require_no_conflict = computed_require_no_conflict,
    .remark = computed_remark,
    .check = computed_check,
    .judge = flow_measure_slips,
    .sample = flow_sample,
    .screen = flow_screen,
    .start = flow_starting_tests,
};
