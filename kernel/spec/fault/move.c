#include "kernel/spec/fault/move.h"

#include "kernel/spec/fault/knobs.h"

enum { GROUP_LANES = 4 };

cm_status rule_move_open(arena *arena, const search_suite *tests, rule_move *move) {
  *move = (rule_move){.arena = arena};
  ALLOC(arena, move->after, tests->counts.rules.matrix.stride);
  ALLOC(arena, move->met, tests->counts.met.stride);
  return CM_OK;
}

cm_status move_finder_open(arena *arena, const search_suite *tests, move_finder *finder) {
  const fault_rows *rows = tests->counts.rows;
  *finder = (move_finder){.tests = tests};
  ALLOC(arena, finder->lanes, rows->regions.graph.input_count);
  ALLOC(arena, finder->fixed, rows->regions.graph.input_count);
  TRY(sensitizer_open(arena, rows, &finder->sensitizer));
  return stem_simulator_open(arena, rows, &finder->sim);
}

/* Only the cause is amiss in such a rule. */
static bool is_near(const detection_counts *counts, uint32_t rule, fault_bit wanted) {
  const uint64_t *met = matrix_row(&counts->met, rule);
  return wanted.cause != WIRE_FALSE &&
         (bit_get(met, wanted.condition) || bit_get(met, wanted.condition + 1));
}

/* Takes all rules if they fit. Else it goes round them from anywhere, in steps of a prime that is
   larger than their number, and takes first the near ones and then others. */
static bool pick_rules(move_finder *finder, const move_goal *goal, rng *random) {
  static const uint64_t primes[] = {2147483647, 1000000007, 998244353, 715827883};
  const index_list *movable = &finder->tests->movable;
  size_t step = primes[rng_below(random, COUNT_OF(primes))] % movable->count;
  size_t at = rng_below(random, movable->count), near = 0, others = 0;
  uint32_t found[2 * WORD_BITS], *far = found + WORD_BITS;
  for (size_t i = 0; i < MIN(movable->count, MOVE_MOST_LOOKS) && near < WORD_BITS; i++) {
    uint32_t rule = movable->items[at];
    at = at + step - (at + step < movable->count ? 0 : movable->count);
    if (rule == goal->barred)
      continue;
    if (is_near(&finder->tests->counts, rule, goal->fault.at))
      found[near++] = rule;
    else if (others < WORD_BITS)
      far[others++] = rule;
    finder->work += 3;
  }
  size_t count = MIN(near + others, WORD_BITS);
  memmove(found + near, far, (count - near) * sizeof *far);
  for (size_t lane = 0; lane < WORD_BITS && count > 0; lane++)
    finder->picks[lane] = found[lane * count / WORD_BITS];
  return count > 0;
}

/* Where there are fewer rules than lanes, the repeats start with a variable flipped. */
static void load_lanes(move_finder *finder, rng *random) {
  const rule_list *rules = &finder->tests->counts.rules;
  const bit_matrix *given = &finder->tests->starts->given.matrix;
  lanes_from_rules(rules, finder->picks, WORD_BITS, finder->lanes);
  memset(finder->fixed, 0, rules->matrix.columns * sizeof *finder->fixed);
  for (size_t lane = 0; lane < WORD_BITS; lane++)
    if (finder->picks[lane] < given->rows)
      FOR_EACH_ONE (variable, given, finder->picks[lane])
        finder->fixed[variable] |= UINT64_C(1) << lane;
  for (size_t lane = 1; lane < WORD_BITS; lane++) {
    if (finder->picks[lane] != finder->picks[lane - 1])
      continue;
    size_t variable = rng_below(random, rules->matrix.columns);
    finder->lanes[variable] ^= UINT64_C(1) << lane & ~finder->fixed[variable];
  }
  finder->work += 300 * (rules->matrix.stride + 1);
}

static uint64_t lanes_that_keep_starts(const move_finder *finder) {
  const search_suite *tests = finder->tests;
  uint64_t kept = UINT64_MAX;
  for (size_t lane = 0; lane < WORD_BITS; lane++)
    if (finder->picks[lane] < tests->starts->tests.count)
      kept &= ~(UINT64_C(1) << lane) |
              finder->sensitizer.tracer.values[tests->start_conditions[finder->picks[lane]]];
  return kept;
}

static uint32_t stem_of(const stem_simulator *sim, fault_bit each) {
  return sim->rows->conditions.items[each.condition].stem;
}

/* The lanes that reveal the fault if its stem is seen. */
static uint64_t lanes_activating(const stem_simulator *sim, fault_bit each) {
  const uint64_t *active = sim->active + each.condition;
  return active[0] ^ ((active[0] ^ active[1]) & sim->values[each.cause]);
}

static uint64_t lanes_revealing(const stem_simulator *sim, fault_bit each) {
  return lanes_activating(sim, each) & sim->seen[stem_of(sim, each)];
}

static void ask_about(stem_simulator *sim, fault_bit each, uint64_t lanes) {
  sim->asked[stem_of(sim, each)] |= lanes_activating(sim, each) & lanes;
}

/* A few neighbouring lanes that hold one rule. */
typedef struct lane_group {
  const essential_faults *essentials;
  size_t first, count;
} lane_group;

static size_t group_lanes(const move_finder *finder, uint64_t lanes, lane_group *groups) {
  size_t count = 0;
  for (; lanes; count++) {
    size_t first = lowest_one(lanes), end = first + 1;
    while (end < MIN(first + GROUP_LANES, WORD_BITS) && finder->picks[end] == finder->picks[first])
      end++;
    groups[count] =
        (lane_group){&finder->tests->counts.essentials[finder->picks[first]], first, end - first};
    lanes &= ~low_ones(end);
  }
  return count;
}

/* Sums the weights by which of the lanes lose them, which takes no branch. */
static void weigh_losses(move_finder *finder, lane_group group) {
  const weighted_fault *faults = group.essentials->faults.items;
  uint64_t all = low_ones(group.count), sums[1 << GROUP_LANES] = {0};
  for (size_t i = 0; i < group.essentials->faults.count; i++)
    sums[~lanes_revealing(&finder->sim, faults[i].at) >> group.first & all] += faults[i].weight;
  for (uint64_t losers = 1; losers <= all; losers++)
    for (size_t i = 0; i < group.count; i++)
      finder->gains[group.first + i] -= (int64_t)(sums[losers] * (losers >> i & 1));
  finder->work += 20 + 3 * group.essentials->faults.count;
}

static void weigh_lanes(move_finder *finder, uint64_t lanes, rng *random) {
  const detection_counts *counts = &finder->tests->counts;
  stem_simulator *sim = &finder->sim;
  lane_group groups[WORD_BITS];
  size_t group_count = group_lanes(finder, lanes, groups);
  size_t lost_count = MIN(counts->lost.count, MOVE_MOST_LOST);
  const lost_fault *lost =
      counts->lost.items + rng_below(random, counts->lost.count - lost_count + 1);

  activate_conditions(sim, finder->sensitizer.tracer.values);
  for (size_t i = 0; i < lost_count; i++)
    ask_about(sim, lost[i].fault.at, lanes);
  for (const lane_group *group = groups; group < groups + group_count; group++) {
    uint64_t own = lanes & low_ones(group->count) << group->first;
    for (size_t i = 0; i < group->essentials->faults.count && group->essentials->at_stems; i++)
      ask_about(sim, group->essentials->faults.items[i].at, own);
  }
  observe_stems(sim);

  memset(finder->gains, 0, sizeof finder->gains);
  for (size_t i = 0; i < lost_count; i++)
    for (uint64_t left = lanes & lanes_revealing(sim, lost[i].fault.at); left; left &= left - 1)
      finder->gains[lowest_one(left)] += lost[i].fault.weight;
  for (size_t i = 0; i < group_count; i++)
    weigh_losses(finder, groups[i]);
  finder->work += 20 * lost_count;
}

static size_t best_lane(const move_finder *finder, uint64_t lanes) {
  size_t best = lowest_one(lanes);
  for (; lanes; lanes &= lanes - 1)
    best = finder->gains[lowest_one(lanes)] > finder->gains[best] ? lowest_one(lanes) : best;
  return best;
}

static cm_status describe_move(move_finder *finder, size_t lane, rule_move *move) {
  const detection_counts *counts = &finder->tests->counts;
  move->rule = finder->picks[lane];
  lane_to_rule(&counts->rules, finder->lanes, lane, move->after);
  find_met_conditions(&finder->sim, lane, move->met);
  TRY(list_changes(move->arena, counts->rows, counted_rule(counts, move->rule),
                   (simulated_rule){move->after, move->met}, &move->changes));
  move->gain = weigh_changes(counts, &move->changes);
  finder->work += counts->rows->words.count / 2;
  return CM_OK;
}

static cm_status try_rules(move_finder *finder, const move_goal *goal, rule_move *move) {
  rng *random = &finder->sensitizer.tracer.random;
  load_lanes(finder, random);
  uint64_t lanes = sensitize_fault(&finder->sensitizer, goal->fault.at, goal->guide, finder->fixed,
                                   finder->lanes);
  lanes &= lanes_that_keep_starts(finder);
  if (!lanes)
    return CM_OK;
  weigh_lanes(finder, lanes, random);
  size_t best = best_lane(finder, lanes);
  return goal->is_lost || finder->gains[best] >= 0 ? describe_move(finder, best, move) : CM_OK;
}

cm_status find_move(move_finder *finder, const move_goal *goal, rng random, rule_move *move) {
  justifier *tracer = &finder->sensitizer.tracer;
  finder->work = finder->sim.work = tracer->work = 0;
  tracer->random = random;
  move->rule = NO_INDEX;
  if (pick_rules(finder, goal, &tracer->random))
    TRY(try_rules(finder, goal, move));
  move->work = finder->work + finder->sim.work + tracer->work;
  return CM_OK;
}
