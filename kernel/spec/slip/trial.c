#include "kernel/spec/slip/trial.h"

#include <assert.h>

#include "base/sort.h"
#include "kernel/spec/slip/knobs.h"

cm_status trial_open(arena *arena, const trial_ground *ground, rng random, slip_trial *trial) {
  const slip_list *list = ground->space->list;
  *trial = (slip_trial){.random = random};
  TRY(slip_simulator_open(arena, list, &trial->sim));
  TRY(change_trace_open(arena, list, &trial->change));
  ALLOC(arena, trial->lanes_of_test, ground->tally.tests.count);
  ALLOC(arena, trial->shuffled_tests, ground->tally.tests.count);
  ALLOC(arena, trial->lanes_of_site, list->members.count);
  ALLOC(arena, trial->cone, words_for(list->node_count));
  NEED(trial->order = identity_indexes(arena, ground->space->groups.count));
  ALLOC(arena, trial->support, ground->space->width);
  ALLOC(arena, trial->with.steps, ground->space->width);
  ALLOC(arena, trial->with.signature, signature_words(list));
  return CM_OK;
}

static uint64_t pick_tests(const trial_ground *ground, slip_trial *trial) {
  size_t count = MIN(ground->movable.count, WORD_BITS);
  memcpy(trial->shuffled_tests, ground->movable.items, ground->movable.count * sizeof(uint32_t));
  if (count < ground->movable.count)
    rng_shuffle(&trial->random, trial->shuffled_tests, ground->movable.count);
  memset(trial->lanes_of_test, 0, ground->tally.tests.count * sizeof *trial->lanes_of_test);
  for (size_t lane = 0; lane < count; lane++) {
    trial->tests[lane] = trial->shuffled_tests[lane];
    trial->lanes_of_test[trial->tests[lane]] |= UINT64_C(1) << lane;
  }
  return low_ones(count);
}

static int64_t own_step(const trial_ground *ground, const slip_trial *trial, size_t lane,
                        size_t input) {
  return ground->tally.tests.items[trial->tests[lane]].steps[input];
}

static void take_from_guide(const trial_ground *ground, slip_trial *trial, size_t input,
                            uint64_t mask) {
  int64_t steps[WORD_BITS];
  FOR_EACH_LANE (lane, mask) {
    uint32_t test = trial->tests[lane];
    bool given = test < ground->start_count && ground->starts[test].given[input];
    steps[lane] = trial->support[input] && !given ? trial->aim.guide[input]
                                                  : own_step(ground, trial, lane, input);
  }
  lanes_set(&trial->sim.lanes, input, steps, mask);
}

/* The lanes of `mask` whose tests are allowed, and reveal the fault. */
static uint64_t succeeding_lanes(const trial_ground *ground, slip_trial *trial, uint64_t mask) {
  lanes_settle(&trial->sim.lanes);
  mask &= valid_lanes(&trial->sim);
  FOR_EACH_LANE (lane, ground->start_count ? mask : 0) {
    uint64_t bit = UINT64_C(1) << lane;
    if (trial->tests[lane] < ground->start_count)
      mask &= ~bit |
              lanes_truth(&trial->sim.lanes, ground->starts[trial->tests[lane]].condition, bit).yes;
  }
  return revealing_lanes(&trial->sim, trial->aim.fault, mask);
}

/* Gives these inputs their tests' own values again, in the lanes where the fault stays revealed.
   Returns the others. */
static uint64_t restore_inputs(const trial_ground *ground, slip_trial *trial,
                               const uint32_t *inputs, size_t count, uint64_t mask) {
  lane_set *lanes = &trial->sim.lanes;
  int64_t steps[WORD_BITS];
  uint64_t tried = 0;
  for (size_t i = 0; i < count; i++) {
    FOR_EACH_LANE (lane, mask) {
      steps[lane] = own_step(ground, trial, lane, inputs[i]);
      tried |= (uint64_t)(steps[lane] != lanes->steps[inputs[i]][lane]) << lane;
    }
    lanes_set(lanes, inputs[i], steps, mask);
  }
  uint64_t failed = tried ? tried & ~succeeding_lanes(ground, trial, tried) : 0;
  for (size_t i = 0; failed && i < count; i++)
    take_from_guide(ground, trial, inputs[i], failed);
  return failed;
}

/* Inputs that meet in arithmetic are tried together first: alone, each would upset a ratio. */
static void restore_what_is_not_needed(const trial_ground *ground, slip_trial *trial,
                                       uint64_t mask) {
  const input_space *space = ground->space;
  rng_shuffle(&trial->random, trial->order, space->groups.count);
  for (size_t g = 0; g < space->groups.count; g++) {
    index_list group = space->groups.items[trial->order[g]];
    uint64_t failed = restore_inputs(ground, trial, group.items, group.count, mask);
    size_t first = rng_below(&trial->random, group.count);
    for (size_t i = 0; failed && group.count > 1 && i < group.count; i++)
      restore_inputs(ground, trial, &group.items[(first + i) % group.count], 1, failed);
  }
  lanes_settle(&trial->sim.lanes);
}

static void trace_lanes(const trial_ground *ground, slip_trial *trial, uint64_t mask) {
  for (size_t input = 0; input < ground->space->width; input++) {
    uint64_t changed = 0;
    FOR_EACH_LANE (lane, trial->support[input] ? mask : 0)
      changed |=
          (uint64_t)(trial->sim.lanes.steps[input][lane] != own_step(ground, trial, lane, input))
          << lane;
    trial->change.of_input[input] = changed;
  }
  trace_changes(&trial->change);
  trial->sim.lanes.work += 2 * TICKS_PER_LOOK * ground->space->list->node_count;
}

static uint64_t lanes_at_stake(const slip_trial *trial, essential_fault stake, uint64_t mask) {
  uint64_t own = mask & trial->lanes_of_test[stake.test];
  return own ? own & affected_lanes(&trial->change, stake.fault) : 0;
}

static void weigh_lanes(const trial_ground *ground, slip_trial *trial, uint64_t mask,
                        int64_t *profits) {
  const slip_tally *tally = &ground->tally;
  const slip_list *list = tally->list;
  for (size_t i = 0; i < tally->lost.count; i++) {
    uint32_t fault = tally->lost.items[i].fault;
    uint64_t affected = mask & affected_lanes(&trial->change, fault);
    FOR_EACH_LANE (lane, affected ? revealing_lanes(&trial->sim, fault, affected) : 0)
      profits[lane] += 1 + ground->penalties[fault];
  }
  /* Each site is followed once, for all lanes that ask about it. */
  for (size_t i = 0; i < tally->essentials.count; i++)
    trial->lanes_of_site[slip_site(list, tally->essentials.items[i].fault)] |=
        lanes_at_stake(trial, tally->essentials.items[i], mask);
  for (size_t i = 0; i < tally->essentials.count; i++) {
    essential_fault stake = tally->essentials.items[i];
    uint64_t own = lanes_at_stake(trial, stake, mask);
    if (!own)
      continue;
    uint32_t site = slip_site(list, stake.fault);
    if (trial->lanes_of_site[site] && is_boolean_site(list, site))
      observed_lanes(&trial->sim, site, trial->lanes_of_site[site]);
    trial->lanes_of_site[site] = 0;
    FOR_EACH_LANE (lane, own & ~revealing_lanes(&trial->sim, stake.fault, own))
      profits[lane] -= 1 + ground->penalties[stake.fault];
  }
  trial->sim.lanes.work += TICKS_PER_LOOK * (tally->lost.count + 2 * tally->essentials.count);
}

void run_trial(const trial_ground *ground, slip_trial *trial) {
  uint64_t mask = pick_tests(ground, trial);
  mark_support(ground->space, trial->aim.fault, trial->cone, trial->support);
  for (size_t input = 0; input < ground->space->width; input++)
    take_from_guide(ground, trial, input, mask);
  mask = succeeding_lanes(ground, trial, mask);
  restore_what_is_not_needed(ground, trial, mask);
  trace_lanes(ground, trial, mask);
  int64_t profits[WORD_BITS] = {0};
  weigh_lanes(ground, trial, mask, profits);
  size_t best = WORD_BITS, ties = 0;
  FOR_EACH_LANE (lane, mask) {
    ties = best == WORD_BITS || profits[lane] > profits[best] ? 0 : ties;
    if (!ties || profits[lane] == profits[best])
      best = rng_below(&trial->random, ++ties) ? best : lane;
  }
  trial->changed = mask ? trial->tests[best] : NO_INDEX;
  if (!mask)
    return;
  assert(best < WORD_BITS);
  uint64_t *signatures[WORD_BITS];
  signatures[best] = trial->with.signature;
  trial->profit = profits[best];
  lane_to_test(&trial->sim.lanes, best, trial->with.steps);
  memcpy(trial->with.signature, ground->tally.tests.items[trial->changed].signature,
         signature_words(ground->space->list) * sizeof *trial->with.signature);
  take_signatures(&trial->sim, UINT64_C(1) << best, ground->tally.wanted, &trial->change,
                  signatures);
}
