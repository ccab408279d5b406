#include "kernel/machine/strategies.h"

#include "kernel/machine/tour/verify.h"
#include "model/refusals.h"

static bool is_mealy(const model *model) { return model->machine.mealy; }

#define WALKS "start max-length data-from strength seed"
#define SEARCH WALKS " effort time"
#define COVER SEARCH " explain"

// clang-format off
static const strategy_row strategies[] = {
  {{"transitions", "every transition, in the fewest steps", CM_MACHINE, .default_for = CM_MACHINE},
   .build = machine_transitions, .judge = judge_transitions, .verify = verify_transitions,
   .options = COVER},
  {{"states", "every state", .kinds = CM_MACHINE},
   .build = machine_states, .judge = judge_states, .verify = verify_states,
   .options = COVER},
  {{"pairs", "every two transitions that can follow each other", .kinds = CM_MACHINE},
   .build = machine_pairs, .judge = judge_pairs, .verify = verify_pairs,
   .options = COVER},
  {{"prime", "every prime path", .kinds = CM_MACHINE},
   .build = machine_prime, .judge = judge_prime_paths, .verify = verify_prime_paths,
   .options = COVER},
  {{"refusals", "in every state, every action that it must refuse", .kinds = CM_MACHINE},
   .build = machine_refusals, .judge = judge_refusals, .verify = verify_refusals,
   .extend = add_refusals, .options = COVER},
  {{"tours", "every path within --max-length and --max-repeat", .kinds = CM_MACHINE},
   .stream = machine_tours, .size = machine_tours_size, .judge = judge_tours,
   .verify = verify_tours, .options = WALKS " effort max-repeat"},
  {{"wp", "tells a Mealy machine from every other: the Wp-method", .kinds = CM_MACHINE},
   .build = machine_wp, .judge = judge_conformance, .verify = verify_conformance,
   .screen = screen_unfinished_walks, .suits = is_mealy, .options = WALKS " extra-states"},
  {{"conformance", "the promise of wp, in the smallest suite found", .kinds = CM_MACHINE},
   .build = machine_conformance, .judge = judge_conformance, .verify = verify_conformance,
   .screen = screen_unfinished_walks, .suits = is_mealy, .options = SEARCH " extra-states"},
  {{"random", "weighted walks, until --limit or full coverage", .kinds = CM_MACHINE},
   .build = machine_random, .judge = judge_transitions, .verify = verify_transitions,
   .options = COVER},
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
    .judge = judge_machine,
    .sample = machine_sample,
    .screen = screen_tours,
    .start = machine_start_suite,
};
