#include "kernel/spec/fault/x_filling.h"

#include "base/phase.h"
#include "base/sort.h"
#include "kernel/spec/fault/knobs.h"
#include "kernel/spec/fault/simulate.h"
#include "kernel/spec/gate_word.h"
#include "kernel/spec/justify.h"

typedef struct x_filler {
  fault_list list;
  simulator sim;
  justifier justifier;
  index_list open;
  uint64_t *lanes, *guides;
} x_filler;

/* Lane 0 keeps the rule. The others flip free causes: half of them at first, then fewer. */
static cm_status try_variants(x_filler *state, const bool *rule, const bool *any, size_t climb) {
  const rule_space *space = &state->list.space;
  for (size_t i = 0; i < space->spec->causes.count; i++) {
    uint64_t flips = all_or_none(any[i]) << 1;
    for (size_t halving = 0; halving <= climb && flips; halving++)
      flips &= rng_next(&state->justifier.random);
    state->guides[i] = all_or_none(rule[i]);
    state->lanes[i] = state->guides[i] ^ flips;
  }
  justify(&state->justifier, space->valid, state->guides, state->lanes);
  return simulate_lanes(&state->sim, state->lanes);
}

/* Sets the lane that reveals most. False if none reveals anything. */
static bool find_best_variant(x_filler *state, size_t *best) {
  uint64_t gains[WORD_BITS] = {0};
  for (size_t i = 0; i < state->open.count; i++) {
    uint32_t index = state->open.items[i];
    uint64_t weight = state->list.faults.items[index].class == FAULT_STUCK ? FILL_STUCK_WEIGHT : 1;
    for (uint64_t lanes = revealing_word(&state->sim, index, 0); lanes; lanes &= lanes - 1) {
      gains[lowest_one(lanes)] += weight;
      state->sim.work++;
    }
  }
  state->sim.work += 3 * state->open.count;
  *best = 0;
  for (size_t lane = 1; lane < WORD_BITS; lane++)
    *best = gains[lane] > gains[*best] ? lane : *best;
  return gains[*best] > 0;
}

static cm_status choose_for_rule(x_filler *state, bool *rule, const bool *any) {
  size_t best = 0, left = 0;
  for (size_t climb = 0; climb < FILL_ROUNDS; climb++) {
    TRY(try_variants(state, rule, any, climb));
    if (!find_best_variant(state, &best))
      return CM_OK;
    for (size_t i = 0; i < state->list.space.spec->causes.count; i++)
      rule[i] = state->lanes[i] >> best & 1;
  }
  for (size_t i = 0; i < state->open.count; i++)
    if (!(revealing_word(&state->sim, state->open.items[i], 0) >> best & 1))
      state->open.items[left++] = state->open.items[i];
  state->open.count = left;
  return CM_OK;
}

/* Rules with little choice go first, so that the others can see to what is left. */
static cm_status order_by_freedom(arena *arena, const bool *any, size_t width, size_t count,
                                  uint64_t **order) {
  ALLOC(arena, *order, count);
  for (size_t rule = 0; rule < count; rule++) {
    uint64_t free = 0;
    for (size_t i = 0; i < width; i++)
      free += any[rule * width + i];
    (*order)[rule] = free << 32 | rule;
  }
  sort_words(*order, count);
  return CM_OK;
}

cm_status fill_free_causes(job *job, const spec *spec, bool *rules, const bool *any, size_t count) {
  unsigned classes = ALL_FAULTS;
  if (count_faults(spec, classes) > FILL_MOST_FAULTS)
    classes = STUCK_FAULTS;
  if (count_faults(spec, classes) > FILL_MOST_FAULTS)
    return CM_OK;
  phase filling = phase_begin(job, "X-filling");
  size_t width = spec->causes.count;
  arena *scratch;
  uint64_t *order;
  NEED(scratch = arena_child(job->arena));
  x_filler state = {0};
  TRY(list_faults(job, scratch, spec, classes, &state.list));
  TRY(justifier_open_for(scratch, &state.list.space.logic, state.list.space.valid, rng_stream(0, 0),
                         &state.justifier));
  TRY(simulator_open(job, scratch, &state.list, WORD_BITS, &state.sim));
  TRY(order_by_freedom(scratch, any, width, count, &order));
  state.open.count = state.list.faults.count;
  NEED(state.open.items = identity_indexes(scratch, state.open.count));
  ALLOC(scratch, state.lanes, width);
  ALLOC(scratch, state.guides, width);
  for (size_t i = 0;
       i < count && state.open.count > 0 && state.sim.work + state.justifier.work < FILL_MOST_WORK;
       i++) {
    size_t rule = (uint32_t)order[i];
    TRY(progress(job, "setting free causes", -1));
    TRY(choose_for_rule(&state, rules + rule * width, any + rule * width));
  }
  phase_end(&filling, state.sim.work + state.justifier.work, "%s of %s faults revealed",
            grouped(state.list.faults.count - state.open.count).text,
            grouped(state.list.faults.count).text);
  arena_free(scratch);
  return CM_OK;
}
