#include "kernel/spec/fault/static_compaction.h"

#include <assert.h>

#include "kernel/spec/fault/detection_counts.h"
#include "kernel/spec/fault/knobs.h"
#include "kernel/spec/fault/sensitize.h"

typedef struct static_compactor {
  const start_list *starts;
  rule_list *best; /* the smallest suite so far that reveals every fault */
  detection_counts counts;
  sensitizer sensitizer;
  simulator trial;
  index_list movable; /* the rules that may change: all but starts that leave nothing open */
  uint64_t *moved_at; /* for each rule, the step at which it last changed */
  uint64_t step, work;

  uint32_t picks[WORD_BITS]; /* the rule in each lane */
  size_t distinct;           /* the picks repeat after this many */
  uint64_t *lanes;
  int64_t score[WORD_BITS];
} static_compactor;

static uint64_t work_done(const static_compactor *state) {
  return state->work + state->counts.sim.work + state->trial.work +
         state->sensitizer.justifier.work;
}

/* Where there are fewer rules than lanes, the repeats start with a variable flipped. */
static void pick_rules(static_compactor *state) {
  const rule_list *rules = &state->counts.rules;
  uint32_t *movable = state->movable.items;
  rng *random = &state->sensitizer.justifier.random;
  state->distinct = MIN(state->movable.count, WORD_BITS);
  for (size_t lane = 0; lane < state->distinct; lane++) {
    size_t other = lane + rng_below(random, state->movable.count - lane);
    state->picks[lane] = movable[other];
    movable[other] = movable[lane];
    movable[lane] = state->picks[lane];
  }
  for (size_t lane = state->distinct; lane < WORD_BITS; lane++)
    state->picks[lane] = state->picks[lane - state->distinct];
  lanes_from_rules(rules, state->picks, WORD_BITS, state->lanes);
  for (size_t lane = state->distinct; lane < WORD_BITS; lane++)
    state->lanes[rng_below(random, rules->matrix.columns)] ^= UINT64_C(1) << lane;
  state->work += 500 * (rules->matrix.stride + 1);
}

static void add_score(static_compactor *state, uint64_t lanes, int64_t amount) {
  for (; lanes; lanes &= lanes - 1, state->work++)
    state->score[lowest_one(lanes)] += amount;
  state->work += 6;
}

static void score_lanes(static_compactor *state) {
  const detection_counts *counts = &state->counts;
  memset(state->score, 0, sizeof state->score);
  for (size_t i = 0; i < counts->unrevealed.count; i++) {
    uint32_t index = counts->unrevealed.items[i];
    add_score(state, revealing_word(&state->trial, index, 0), counts->detections[index].weight);
  }
  uint64_t repeats = 0;
  for (size_t lane = 0; lane < WORD_BITS; lane += state->distinct)
    repeats |= UINT64_C(1) << lane;
  for (size_t lane = 0; lane < state->distinct; lane++)
    for (uint32_t index = counts->essentials[state->picks[lane]].first; index != NO_INDEX;
         index = counts->detections[index].next)
      add_score(state, repeats << lane & ~revealing_word(&state->trial, index, 0),
                -(int64_t)counts->detections[index].weight);
}

static bool keeps_start(const static_compactor *state, size_t lane) {
  const start_list *starts = state->starts;
  uint32_t rule = state->picks[lane];
  if (rule >= starts->tests.count)
    return true;
  FOR_EACH_ONE (variable, &starts->given.matrix, rule)
    if ((state->lanes[variable] >> lane & 1) != bit_get(rule_at(&starts->rules, rule), variable))
      return false;
  return simulated_word(&state->trial, starts->tests.items[rule].condition, 0) >> lane & 1;
}

/* A rule that has just changed rests, or the search would only undo the change. */
static size_t best_lane(const static_compactor *state) {
  size_t best = WORD_BITS;
  for (size_t lane = 0; lane < WORD_BITS; lane++)
    if ((best == WORD_BITS || state->score[lane] > state->score[best]) &&
        state->moved_at[state->picks[lane]] + 1 < state->step && keeps_start(state, lane))
      best = lane;
  return best;
}

static cm_status reveal_lost_fault(static_compactor *state) {
  detection_counts *counts = &state->counts;
  state->step++;
  pick_rules(state);
  size_t lost = rng_below(&state->sensitizer.justifier.random, counts->unrevealed.count);
  TRY(sensitize_fault(&state->sensitizer, counts->unrevealed.items[lost],
                      rule_at(&counts->guides, lost), state->lanes));
  TRY(simulate_lanes(&state->trial, state->lanes));
  score_lanes(state);
  size_t lane = best_lane(state);
  if (lane < WORD_BITS) {
    TRY(detection_counts_replace(counts, state->picks[lane], &state->trial, state->lanes, lane));
    state->moved_at[state->picks[lane]] = state->step;
  }
  for (size_t i = 0; i < counts->unrevealed.count; i++)
    counts->detections[counts->unrevealed.items[i]].weight++;
  return CM_OK;
}

/* NO_INDEX if only starts are left. */
static uint32_t least_needed_rule(static_compactor *state) {
  const essential_faults *held = state->counts.essentials;
  uint32_t least = NO_INDEX;
  for (size_t rule = state->starts->tests.count; rule < rule_count(&state->counts.rules); rule++)
    if (least == NO_INDEX || held[rule].count < held[least].count)
      least = (uint32_t)rule;
  state->work += 2 * rule_count(&state->counts.rules);
  return least;
}

static cm_status drop_rule(static_compactor *state, uint32_t rule) {
  TRY(detection_counts_drop(&state->counts, rule));
  size_t at = 0;
  while (state->movable.items[at] != rule_count(&state->counts.rules))
    at++;
  state->movable.items[at] = state->movable.items[--state->movable.count];
  return CM_OK;
}

/* Keeps the suite, which reveals every fault, without its needless rules; then drops one more. */
static cm_status record_and_drop(static_compactor *state, bool *finished) {
  rule_list *best = state->best;
  const rule_list *rules = &state->counts.rules;
  uint32_t least = least_needed_rule(state);
  for (; least != NO_INDEX && state->counts.essentials[least].count == 0;
       least = least_needed_rule(state)) {
    TRY(job_poll(state->trial.job));
    TRY(drop_rule(state, least));
  }
  assert(state->counts.unrevealed.count == 0 && rule_count(rules) <= rule_count(best));
  best->matrix.rows = rule_count(rules);
  for (size_t i = 0; i < rule_count(rules); i++)
    rule_copy(best, i, rule_at(rules, i));
  *finished = least == NO_INDEX || state->movable.count <= 1;
  return *finished ? CM_OK : drop_rule(state, least);
}

static cm_status compactor_open(const request *request, arena *arena, const fault_list *list,
                                const rule_selection *chosen, static_compactor *state) {
  const bit_matrix *given = &state->starts->given.matrix;
  size_t count = rule_count(&chosen->rules);
  TRY(detection_counts_open(request->job, arena, list, &chosen->rules, &chosen->revealable,
                            &state->counts));
  TRY(sensitizer_open(arena, list, rng_stream(request->settings->seed, 2), &state->sensitizer));
  TRY(simulator_open(request->job, arena, list, WORD_BITS, &state->trial));
  ALLOC(arena, state->moved_at, count);
  ALLOC(arena, state->lanes, list->space.variables.count);
  for (uint32_t rule = 0; rule < count; rule++)
    if (rule >= given->rows || row_count_ones(given, rule) < given->columns)
      PUSH(arena, state->movable, rule);
  return CM_OK;
}

static uint64_t work_to_go_to(const static_compactor *state) {
  uint64_t on_top = STATIC_LEAST_WORK + STATIC_WORK_PER_PLACE * place_count(state->trial.list);
  return MIN(STATIC_WORK_FACTOR * work_done(state) + on_top, STATIC_MOST_WORK);
}

static cm_status compact_round(anytime_search *search) {
  static_compactor *state = search->context;
  bool is_within_unit = search->work < search->unit;
  TRY(reveal_lost_fault(state));
  if (state->counts.unrevealed.count == 0) {
    TRY(record_and_drop(state, &search->finished));
    search->unit = is_within_unit ? work_to_go_to(state) : search->unit;
  }
  search->work = work_done(state);
  return CM_OK;
}

cm_status compact_statically(const request *request, search_budget *budget, const fault_list *list,
                             const start_list *starts, rule_selection *chosen) {
  static_compactor state = {.starts = starts, .best = &chosen->rules};
  anytime_search search = {"static compaction", &state, .round = compact_round};
  arena *scratch;
  NEED(scratch = arena_child(chosen->rules.arena));
  TRY(compactor_open(request, scratch, list, chosen, &state));
  TRY(record_and_drop(&state, &search.finished));
  search.work = work_done(&state);
  search.unit = work_to_go_to(&state);
  TRY(search_in_rounds(request->job, budget, &search));
  arena_free(scratch);
  return CM_OK;
}
