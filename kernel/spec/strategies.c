#include "kernel/spec/strategies.h"

static cm_status sample(const request *request, const suite *like, uint64_t seed, suite *tests) {
  settings drawing = *request->settings;
  struct request asked = *request;
  drawing.seed = seed;
  asked.settings = &drawing;
  return spec_sample(&asked, like, tests);
}

// clang-format off
static const strategy_row strategies[] = {
  {{"full", "every valid rule, in rule order", .kinds = CM_SPEC},
   .stream = spec_full, .size = spec_full_size, .numbered = true, .judge = spec_coverage,
   .options = "all-rules", .places_kept = true},
  {{"bubble", "rules merged in pairs; they partition the valid ones", .kinds = CM_SPEC},
   .stream = spec_bubble, .merged = true, .numbered = true, .judge = spec_coverage,
   .options = "all-rules", .places_kept = true},
  {{"merge", "the fewest rules that stand for every valid one", .kinds = CM_SPEC},
   .stream = spec_merge, .merged = true, .judge = spec_coverage,
   .options = "effort time", .places_kept = true},
  {{"mcdc", "reveals every stuck-at fault: masking MC/DC", .kinds = CM_SPEC},
   .build = spec_mcdc, .judge = spec_coverage,
   .options = "seed effort time explain", .places_kept = true},
  {{"mutation", "as mcdc, and reveals slips of logic too", CM_SPEC, .default_for = CM_SPEC},
   .build = spec_mutation, .judge = spec_coverage,
   .options = "seed effort time explain", .places_kept = true},
  {{"myers", "Myers's heuristic, a baseline that promises nothing", .kinds = CM_SPEC},
   .build = spec_myers, .judge = spec_coverage,
   .places_kept = true},
  {{"tway", "every pair of causes, or tuple of --strength", .kinds = CM_SPEC},
   .build = spec_tway, .judge = spec_coverage,
   .options = "seed effort time strength", .places_kept = true},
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
    .judge = spec_coverage,
    .sample = sample,
};
