#include "kernel/machine/strategies.h"

static bool is_mealy(const model *model) { return model->machine.mealy; }

static cm_status sample(const request *request, const suite *like, uint64_t seed, suite *tests) {
  settings drawing = *request->settings;
  struct request asked = *request;
  drawing.seed = seed;
  asked.settings = &drawing;
  return machine_sample(&asked, like, tests);
}

// clang-format off
static const strategy_row strategies[] = {
  {{"transitions", "every transition, in the fewest steps", CM_MACHINE, .default_for = CM_MACHINE},
   .build = machine_transitions, .judge = machine_coverage,
   .options = "seed effort time start max-length data-from strength", .places_kept = true},
  {{"states", "every state", .kinds = CM_MACHINE},
   .build = machine_states, .judge = machine_coverage,
   .options = "seed effort time start max-length data-from strength", .places_kept = true},
  {{"pairs", "every two transitions that can follow each other", .kinds = CM_MACHINE},
   .build = machine_pairs, .judge = machine_coverage,
   .options = "seed effort time start max-length data-from strength", .places_kept = true},
  {{"prime", "every prime path", .kinds = CM_MACHINE},
   .build = machine_prime, .judge = machine_coverage,
   .options = "seed effort time start max-length data-from strength", .places_kept = true},
  {{"tours", "every path within --max-length and --max-repeat", .kinds = CM_MACHINE},
   .stream = machine_tours, .size = machine_tours_size, .judge = machine_coverage,
   .options = "seed effort max-repeat start max-length data-from strength", .places_kept = true},
  {{"wp", "tells a Mealy machine from every other: the Wp-method", .kinds = CM_MACHINE},
   .build = machine_wp, .suits = is_mealy, .judge = machine_coverage,
   .options = "start max-length extra-states", .places_kept = true},
  {{"conformance", "the promise of wp, in the smallest suite found", .kinds = CM_MACHINE},
   .build = machine_conformance, .suits = is_mealy, .judge = machine_coverage,
   .options = "seed effort time start max-length extra-states", .places_kept = true},
  {{"random", "weighted walks, until --limit or full coverage", .kinds = CM_MACHINE},
   .build = machine_random, .judge = machine_coverage,
   .options = "seed effort time start max-length data-from strength", .places_kept = true},
};
// clang-format on

const kind_row machine_kind = {
    CM_MACHINE,
    "a state machine",
    strategies,
    COUNT_OF(strategies),
    .validate = machine_validate,
    .remark = machine_remark,
    .check = machine_check,
    .count = machine_count,
    .judge = machine_coverage,
    .sample = sample,
};
