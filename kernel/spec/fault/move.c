#include "kernel/spec/fault/move.h"

#include "kernel/spec/fault/knobs.h"
#include "kernel/spec/fault/weigh.h"
#include "kernel/spec/gate_word.h"

enum { DISTANCES = 64 };

cm_status rule_move_open(arena *arena, const search_suite *tests, rule_move *move) {
  NEED(move->arena = arena_child(arena));
  ALLOC(move->arena, move->after, tests->counts.rules.matrix.stride);
  ALLOC(move->arena, move->met, tests->counts.met.stride);
  return CM_OK;
}

cm_status move_finder_open(arena *arena, const fault_rows *rows, move_finder *finder) {
  *finder = (move_finder){0};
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

/* How much a rule is likely to change, below DISTANCES. */
static uint8_t distance_to(const detection_counts *counts, uint32_t rule, const move_goal *goal) {
  if (is_near(counts, rule, goal->fault.at))
    return 0;
  const bit_matrix *rules = &counts->rules.matrix;
  size_t differing = 0;
  for (size_t i = 0; i < rules->stride; i++)
    differing += count_ones(matrix_row(rules, rule)[i] ^ goal->guide[i]);
  return (uint8_t)(1 + differing * (DISTANCES - 2) / MAX(rules->columns, 1));
}

/* Takes all rules if they fit. Else it goes round them from anywhere, in steps of a prime that is
   larger than their number, and takes the nearest of those that it sees. */
static bool pick_rules(move_finder *finder, const move_goal *goal, rng *random) {
  static const uint64_t primes[] = {2147483647, 1000000007, 998244353, 715827883};
  const index_list *movable = &finder->tests->movable;
  size_t step = primes[rng_below(random, COUNT_OF(primes))] % movable->count;
  size_t at = rng_below(random, movable->count), seen = 0;
  uint32_t rules[MOVE_MOST_LOOKS], sorted[MOVE_MOST_LOOKS];
  uint8_t distances[MOVE_MOST_LOOKS];
  uint16_t starts[DISTANCES + 1] = {0};
  for (size_t i = 0; i < MIN(movable->count, MOVE_MOST_LOOKS) && starts[1] < WORD_BITS; i++) {
    rules[seen] = movable->items[at];
    at = at + step - (at + step < movable->count ? 0 : movable->count);
    if (rules[seen] == goal->barred)
      continue;
    distances[seen] = distance_to(&finder->tests->counts, rules[seen], goal);
    starts[distances[seen++] + 1]++;
  }
  for (size_t distance = 1; distance < DISTANCES; distance++)
    starts[distance] += starts[distance - 1];
  for (size_t i = 0; i < seen; i++)
    sorted[starts[distances[i]]++] = rules[i];
  size_t count = MIN(seen, WORD_BITS);
  for (size_t lane = 0; lane < WORD_BITS && count > 0; lane++)
    finder->picks[lane] = sorted[lane * count / WORD_BITS];
  finder->work += seen * (4 + 2 * finder->tests->counts.rules.matrix.stride);
  return count > 0;
}

static void flip_variable(move_finder *finder, size_t variable, size_t lane) {
  finder->lanes[variable] ^= UINT64_C(1) << lane & ~finder->fixed[variable];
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
  for (size_t lane = 1; lane < WORD_BITS; lane++)
    if (finder->picks[lane] == finder->picks[lane - 1])
      flip_variable(finder, rng_below(random, rules->matrix.columns), lane);
  finder->work += 300 * (rules->matrix.stride + 1);
}

/* Lane 0 gets the rule in this lane, and the others that rule with a variable flipped; or two, once
   each variable has had a lane. */
static void load_neighbours(move_finder *finder, size_t centre, rng *random) {
  justifier *tracer = &finder->sensitizer.tracer;
  size_t variables = tracer->graph->input_count, at = rng_below(random, variables);
  uint32_t rule = finder->picks[centre];
  for (size_t i = 0; i < variables; i++) {
    finder->lanes[i] = all_or_none(finder->lanes[i] >> centre & 1);
    finder->fixed[i] = all_or_none(finder->fixed[i] >> centre & 1);
  }
  finder->picks[0] = rule;
  for (size_t lane = 1; lane < WORD_BITS; lane++) {
    finder->picks[lane] = rule;
    at = at + 1 < variables ? at + 1 : 0;
    flip_variable(finder, at, lane);
    if (lane > variables)
      flip_variable(finder, rng_below(random, variables), lane);
  }
  xag_evaluate(tracer->graph, finder->lanes, tracer->values);
  finder->work += tracer->graph->nodes.count + variables + 200;
}

static uint64_t lanes_that_keep_starts(const move_finder *finder) {
  const search_suite *tests = finder->tests;
  uint64_t kept = UINT64_MAX;
  for (size_t lane = 0; lane < WORD_BITS && tests->starts->tests.count > 0; lane++)
    if (finder->picks[lane] < tests->starts->tests.count)
      kept &= ~(UINT64_C(1) << lane) |
              finder->sensitizer.tracer.values[tests->start_conditions[finder->picks[lane]]];
  return kept;
}

/* Replaces `best` if one of these evaluated lanes does more, and still activates the fault. */
static bool improve(move_finder *finder, const move_goal *goal, uint64_t lanes, lane_gain *best) {
  justifier *tracer = &finder->sensitizer.tracer;
  load_evaluated(&finder->sim, tracer->values);
  lanes &= lanes_activating(&finder->sim, &goal->fault.at);
  lanes &= tracer->values[finder->sim.rows->regions.valid] & lanes_that_keep_starts(finder);
  return find_better_lane(&finder->tests->counts, &finder->sim, finder->picks, lanes,
                          &tracer->random, best);
}

static cm_status describe_move(move_finder *finder, size_t lane, rule_move *move) {
  const detection_counts *counts = &finder->tests->counts;
  move->rule = finder->picks[lane];
  lane_to_rule(&counts->rules, finder->lanes, lane, move->after);
  find_met_conditions(&finder->sim, lane, move->met);
  TRY(list_changes(move->arena, counts->rows, counted_rule(counts, move->rule),
                   (simulated_rule){move->after, move->met}, &move->changes));
  TRY(list_critical(move->arena, counts, &move->changes, &move->critical));
  move->gain = weigh_changes(counts, &move->critical);
  finder->work += 8 * move->changes.count;
  return CM_OK;
}

static cm_status try_rules(move_finder *finder, const move_goal *goal, rule_move *move) {
  rng *random = &finder->sensitizer.tracer.random;
  lane_gain best = {.gain = goal->is_lost ? INT64_MIN : -1};
  load_lanes(finder, random);
  uint64_t lanes = sensitize_fault(&finder->sensitizer, goal->fault.at, goal->guide, finder->fixed,
                                   finder->lanes);
  if (!improve(finder, goal, lanes, &best))
    return CM_OK;
  for (size_t climb = 0; climb < MOVE_MOST_CLIMBS; climb++) {
    load_neighbours(finder, best.lane, random);
    best.lane = 0;
    if (!improve(finder, goal, ~UINT64_C(1), &best))
      break;
  }
  return describe_move(finder, best.lane, move);
}

cm_status find_move(move_finder *finder, const search_suite *tests, rng random, rule_move *move) {
  const move_goal *goal = &move->goal;
  finder->tests = tests;
  justifier *tracer = &finder->sensitizer.tracer;
  finder->work = finder->sim.work = tracer->work = 0;
  tracer->random = random;
  move->rule = NO_INDEX;
  if (pick_rules(finder, goal, &tracer->random))
    TRY(try_rules(finder, goal, move));
  move->work = finder->work + finder->sim.work + tracer->work;
  return CM_OK;
}
