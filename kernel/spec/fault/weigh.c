/* Branch and bound. A fault that a lane does not activate is not revealed, which bounds its gain
   without simulating any stem. Most lanes fall behind within a few faults, and only the leaders
   are weighed in full. */
#include "kernel/spec/fault/weigh.h"

#include "kernel/spec/fault/knobs.h"

typedef struct weighing {
  const detection_counts *counts;
  stem_simulator *sim;
  const uint32_t *rules;
  int64_t gains[WORD_BITS];
  int64_t leaders[WEIGH_LEADERS]; /* the highest bounds so far, rising */
  size_t doubtful_count;
  const weighted_fault **doubtful; /* lost faults that are activated, but lie behind a stem */
} weighing;

/* The first of `lanes`, and those after it that were made from the same rule. */
static uint64_t first_group(const weighing *state, uint64_t lanes) {
  size_t first = lowest_one(lanes), end = first + 1;
  while (end < WORD_BITS && state->rules[end] == state->rules[first])
    end++;
  return lanes & low_ones(end);
}

static const essential_faults *essentials_of(const weighing *state, uint64_t group) {
  return &state->counts->essentials[state->rules[lowest_one(group)]];
}

/* Returns those of the lanes that have fallen behind the leaders. */
static uint64_t add_gain(weighing *state, uint64_t lanes, int64_t gain) {
  uint64_t behind = 0;
  for (; lanes; lanes &= lanes - 1) {
    size_t lane = lowest_one(lanes);
    state->gains[lane] += gain;
    behind |= (uint64_t)(state->gains[lane] < state->leaders[0]) << lane;
    state->sim->work += 3;
  }
  return behind;
}

static void add_lost_faults(weighing *state, uint64_t lanes, rng *random) {
  size_t all = state->counts->lost.count, count = MIN(all, WEIGH_MOST_LOST);
  const lost_fault *first = state->counts->lost.items + rng_below(random, all - count + 1);
  for (const lost_fault *each = first; each < first + count; each++) {
    uint64_t activating = lanes & lanes_activating(state->sim, &each->fault.at);
    state->doubtful[state->doubtful_count] = &each->fault;
    state->doubtful_count += activating && each->fault.at.stem != NO_STEM;
    add_gain(state, activating, each->fault.weight);
  }
  state->sim->work += 5 * count;
}

static void rank(weighing *state, int64_t bound) {
  size_t at = 1;
  for (; at < WEIGH_LEADERS && state->leaders[at] < bound; at++)
    state->leaders[at - 1] = state->leaders[at];
  state->leaders[at - 1] = bound;
}

/* Returns the lanes of the group that keep up with the leaders. */
static uint64_t subtract_essentials(weighing *state, uint64_t group) {
  const essential_faults *own = essentials_of(state, group);
  const weighted_fault *faults = own->faults.items;
  size_t seen = 0;
  for (size_t count = own->faults.count; group && seen < count; seen++)
    group ^= add_gain(state, group & ~lanes_activating(state->sim, &faults[seen].at),
                      -(int64_t)faults[seen].weight);
  for (uint64_t left = group; left; left &= left - 1)
    if (state->gains[lowest_one(left)] > state->leaders[0])
      rank(state, state->gains[lowest_one(left)]);
  state->sim->work += 20 + 2 * seen;
  return group;
}

typedef void fault_visitor(weighing *state, const weighted_fault *each, uint64_t activating);

/* Visits the faults that the bounds took for revealed, and whose stems may yet hide them. */
static inline void visit_doubtful(weighing *state, uint64_t lanes, fault_visitor *visit) {
  stem_simulator *sim = state->sim;
  for (size_t i = 0; i < state->doubtful_count; i++)
    visit(state, state->doubtful[i], lanes & lanes_activating(sim, &state->doubtful[i]->at));
  for (uint64_t group; lanes; lanes ^= group) {
    group = first_group(state, lanes);
    const essential_faults *own = essentials_of(state, group);
    size_t count = own->at_stems ? own->faults.count : 0;
    for (size_t i = 0; i < count; i++)
      visit(state, &own->faults.items[i], group & lanes_activating(sim, &own->faults.items[i].at));
    sim->work += 2 * count;
  }
}

static void ask_about_stem(weighing *state, const weighted_fault *each, uint64_t activating) {
  state->sim->asked[each->at.stem] |= activating;
}

static void subtract_unseen(weighing *state, const weighted_fault *each, uint64_t activating) {
  add_gain(state, activating & ~state->sim->seen[each->at.stem], -(int64_t)each->weight);
}

bool find_better_lane(const detection_counts *counts, stem_simulator *sim, const uint32_t *rules,
                      uint64_t lanes, rng *random, lane_gain *best) {
  const weighted_fault *doubtful[WEIGH_MOST_LOST];
  weighing state = {counts, sim, rules, .doubtful = doubtful};
  int64_t to_beat = best->gain;
  uint64_t leading = 0;
  for (size_t i = 0; i < WEIGH_LEADERS; i++)
    state.leaders[i] = to_beat + 1;
  add_lost_faults(&state, lanes, random);
  lanes ^= add_gain(&state, lanes, 0);
  for (uint64_t group; lanes; lanes ^= group) {
    group = first_group(&state, lanes);
    leading |= subtract_essentials(&state, group);
  }
  leading ^= add_gain(&state, leading, 0);
  if (!leading)
    return false;
  visit_doubtful(&state, leading, ask_about_stem);
  observe_stems(sim);
  visit_doubtful(&state, leading, subtract_unseen);
  for (; leading; leading &= leading - 1)
    if (state.gains[lowest_one(leading)] > best->gain)
      *best = (lane_gain){lowest_one(leading), state.gains[lowest_one(leading)]};
  return best->gain > to_beat;
}
