#include "kernel/params/strategies.h"

#include "kernel/params/array/array.h"
#include "kernel/params/count/count.h"

static cm_status count(const request *request, figure_list *figures) {
  if (!request->settings->count_tuples)
    return params_count(request, figures);
  uint64_t tuples;
  TRY(params_tuple_count(request, &tuples));
  return add_size_figure(request->job->arena, figures, "combinations", tuples);
}

// clang-format off
static const strategy_row strategies[] = {
  {{"tway", "every pair of values, or tuple of --strength", CM_PARAMS, .default_for = CM_PARAMS},
   .build = params_tway, .judge = params_judge_tway, .verify = params_verify_tway,
   .options = "seed effort time strength", .places_kept = true},
  {{"each", "every value at least once", .kinds = CM_PARAMS},
   .build = params_each, .judge = params_judge_each, .verify = params_verify_each,
   .options = "seed effort time", .places_kept = true},
  {{"full", "every valid row; the last level changes fastest", .kinds = CM_PARAMS},
   .stream = params_full, .size = params_full_size,
   .judge = params_judge_full, .verify = params_verify_full, .places_kept = true},
  {{"fast", "every valid row; the first level changes fastest", .kinds = CM_PARAMS},
   .stream = params_fast, .size = params_full_size,
   .judge = params_judge_full, .verify = params_verify_full, .places_kept = true},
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
    .count = count,
    .judge = params_judge,
    .sample = params_sample,
    .screen = params_screen,
    .start = params_start,
};
