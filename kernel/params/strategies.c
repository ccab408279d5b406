#include "kernel/params/strategies.h"

static cm_status sample(const request *request, const suite *like, uint64_t seed, suite *tests) {
  settings drawing = *request->settings;
  struct request asked = *request;
  drawing.seed = seed;
  asked.settings = &drawing;
  return params_sample(&asked, like, tests);
}

// clang-format off
static const strategy_row strategies[] = {
  {{"tway", "every pair of values, or tuple of --strength", CM_PARAMS, .default_for = CM_PARAMS},
   .build = params_tway, .judge = params_coverage,
   .options = "seed effort time strength", .places_kept = true},
  {{"each", "every value at least once", .kinds = CM_PARAMS},
   .build = params_each, .judge = params_coverage,
   .options = "seed effort time", .places_kept = true},
  {{"full", "every valid row; the last level changes fastest", .kinds = CM_PARAMS},
   .stream = params_full, .size = params_full_size, .judge = params_coverage,
   .places_kept = true},
  {{"fast", "every valid row; the first level changes fastest", .kinds = CM_PARAMS},
   .stream = params_fast, .size = params_full_size, .judge = params_coverage,
   .places_kept = true},
};
// clang-format on

const kind_row params_kind = {
    CM_PARAMS,
    "a parameter model",
    strategies,
    COUNT_OF(strategies),
    .validate = params_validate,
    .remark = params_remark,
    .check = params_check,
    .count = params_count,
    .judge = params_coverage,
    .sample = sample,
};
