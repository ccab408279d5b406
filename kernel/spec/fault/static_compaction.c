#include "kernel/spec/fault/static_compaction.h"

#include "base/sort.h"
#include "kernel/spec/fault/collapse.h"
#include "kernel/spec/fault/independent_faults.h"
#include "kernel/spec/fault/knobs.h"
#include "kernel/spec/fault/move.h"
#include "partition/workers.h"

typedef struct static_compactor {
  const request *request;
  arena *arena;
  search_budget *budget;
  const fault_list *list;
  rule_selection *best; /* the smallest suite so far that reveals every fault */
  fault_rows rows;
  search_suite tests;
  rng random;
  uint64_t work; /* but for that of the counts */

  worker_pool *pool;
  move_finder **finders; /* for each worker, once it has had an item */
  arena **arenas;
  move_goal goals[STATIC_MOST_MOVES];
  rule_move *moves[STATIC_MOST_MOVES];
  uint64_t *moved_in; /* for each rule, 1 more than the round in which it last moved */
  uint64_t idle_rounds, next_bound; /* since the best suite; and when to seek a lower bound */
  bool has_bound;
} static_compactor;

static uint64_t work_done(const static_compactor *state) {
  return state->work + state->tests.counts.work;
}

/* On the worker's own thread, so that the memory is near it. */
static cm_status finder_of(static_compactor *state, size_t worker, move_finder **finder) {
  if (!state->finders[worker]) {
    ALLOC(state->arenas[worker], state->finders[worker], 1);
    TRY(move_finder_open(state->arenas[worker], &state->tests, state->finders[worker]));
  }
  *finder = state->finders[worker];
  return CM_OK;
}

/* ---- A round ------------------------------------------------------------------------------- */

/* The rule that has just lost a fault would only take its move back. */
static move_goal lost_goal(const detection_counts *counts, size_t index) {
  const lost_fault *lost = &counts->lost.items[index];
  return (move_goal){lost->fault, rule_at(&counts->guides, index),
                     counts->round <= lost->round + 1 ? lost->rule : NO_INDEX, true};
}

/* An essential fault of a rule with few, so that the rule is easier to drop when its turn comes. */
static bool find_spare_goal(static_compactor *state, move_goal *goal) {
  const detection_counts *counts = &state->tests.counts;
  const index_list *movable = &state->tests.movable;
  uint32_t rule = NO_INDEX;
  for (size_t i = 0; i < STATIC_TOURNAMENT; i++) {
    uint32_t other = movable->items[rng_below(&state->random, movable->count)];
    uint64_t weight = counts->essentials[other].weight;
    if (weight > 0 && (rule == NO_INDEX || weight < counts->essentials[rule].weight))
      rule = other;
  }
  if (rule == NO_INDEX)
    return false;
  const essential_faults *own = &counts->essentials[rule];
  *goal = (move_goal){own->faults.items[rng_below(&state->random, own->faults.count)],
                      rule_at(&counts->rules, rule), rule, false};
  return true;
}

static size_t choose_goals(static_compactor *state) {
  const detection_counts *counts = &state->tests.counts;
  size_t wanted =
      MIN(STATIC_LEAST_MOVES + work_done(state) / STATIC_WORK_PER_MOVE, STATIC_MOST_MOVES);
  size_t count = MIN(counts->lost.count, wanted);
  size_t first = rng_below(&state->random, counts->lost.count);
  size_t step = counts->lost.count / count;
  for (size_t i = 0; i < count; i++)
    state->goals[i] = lost_goal(counts, (first + i * step) % counts->lost.count);
  for (size_t i = count; i < wanted; i++)
    count += find_spare_goal(state, &state->goals[count]);
  return count;
}

static cm_status look_for_move(void *context, size_t item, size_t worker) {
  static_compactor *state = context;
  move_finder *finder;
  TRY(finder_of(state, worker, &finder));
  return find_move(finder, &state->goals[item], rng_stream(state->random.state, item),
                   state->moves[item]);
}

static int by_falling_gain(const void *context, uint32_t a, uint32_t b) {
  rule_move *const *moves = context;
  return (moves[a]->gain < moves[b]->gain) - (moves[a]->gain > moves[b]->gain);
}

/* A move is made unless an earlier one has taken its rule, or has made it cost more. */
static cm_status make_moves(static_compactor *state, size_t count) {
  detection_counts *counts = &state->tests.counts;
  uint32_t order[STATIC_MOST_MOVES];
  size_t found = 0;
  for (uint32_t i = 0; i < count; i++) {
    state->work += state->moves[i]->work;
    order[found] = i;
    found += state->moves[i]->rule != NO_INDEX;
  }
  sort_indexes(order, found, by_falling_gain, state->moves);
  for (size_t i = 0; i < found; i++) {
    const rule_move *move = state->moves[order[i]];
    if (state->moved_in[move->rule] > counts->round ||
        weigh_changes(counts, &move->changes) < MIN(move->gain, 0))
      continue;
    state->moved_in[move->rule] = counts->round + 1;
    TRY(replace_rule(counts, move->rule, (simulated_rule){move->after, move->met}, &move->changes));
  }
  end_round(counts);
  return CM_OK;
}

/* ---- Dropping rules ------------------------------------------------------------------------ */

static cm_status drop_movable(static_compactor *state, size_t position) {
  index_list *movable = &state->tests.movable;
  uint32_t rule = movable->items[position];
  movable->items[position] = movable->items[--movable->count];
  return drop_rule(&state->tests.counts, rule);
}

static bool is_start(const static_compactor *state, uint32_t rule) {
  return rule < state->tests.starts->tests.count;
}

static cm_status drop_needless_rules(static_compactor *state) {
  const index_list *movable = &state->tests.movable;
  for (size_t i = movable->count; i-- > 0;) {
    uint32_t rule = movable->items[i];
    if (!is_start(state, rule) && state->tests.counts.essentials[rule].weight == 0) {
      TRY(job_poll(state->request->job));
      TRY(drop_movable(state, i));
    }
  }
  return CM_OK;
}

static bool is_minimal(const static_compactor *state) {
  return rule_count(&state->best->rules) <= state->best->lower_bound;
}

/* Keeps the suite, which reveals every fault, without its needless rules; then drops one more. */
static cm_status record_and_drop(static_compactor *state, bool *finished) {
  const detection_counts *counts = &state->tests.counts;
  const index_list *movable = &state->tests.movable;
  rule_list *best = &state->best->rules;
  TRY(drop_needless_rules(state));
  best->matrix.rows = 0;
  for (uint32_t rule = 0; is_start(state, rule); rule++)
    TRY(rules_add(best, rule_at(&counts->rules, rule)));
  uint64_t least_weight = UINT64_MAX;
  size_t least = SIZE_MAX;
  for (size_t i = 0; i < movable->count; i++) {
    uint32_t rule = movable->items[i];
    if (is_start(state, rule))
      continue;
    TRY(rules_add(best, rule_at(&counts->rules, rule)));
    uint64_t weight = counts->essentials[rule].weight;
    if (weight < least_weight) {
      least_weight = weight;
      least = i;
    }
  }
  state->work += 10 * movable->count;
  state->idle_rounds = 0;
  *finished = least == SIZE_MAX || movable->count == 1 || is_minimal(state);
  return *finished ? CM_OK : drop_movable(state, least);
}

/* ---- The search ---------------------------------------------------------------------------- */

static cm_status seek_lower_bound(static_compactor *state) {
  rule_selection *best = state->best;
  size_t found;
  if (state->has_bound && 100 * best->lower_bound < BOUND_NEAR_PERCENT * rule_count(&best->rules))
    return CM_OK;
  TRY(count_independent_faults(state->request->job, &state->tests.counts, &state->random,
                               &state->work, &found));
  assert(found <= rule_count(&best->rules));
  best->lower_bound = MAX(best->lower_bound, found);
  state->has_bound = true;
  return CM_OK;
}

static uint64_t work_to_go_to(const static_compactor *state) {
  uint64_t done = work_done(state), conditions = state->rows.conditions.count;
  uint64_t on_top = STATIC_LEAST_WORK + STATIC_WORK_PER_PAIR * conditions * conditions;
  uint64_t round = done / MAX(state->tests.counts.round, 1);
  return MAX(MIN(done * STATIC_WORK_PERCENT / 100 + on_top, STATIC_MOST_WORK),
             done + STATIC_QUICK_ROUNDS * round);
}

static cm_status compact_round(anytime_search *search) {
  static_compactor *state = search->context;
  bool is_within_unit = search->work < search->unit;
  size_t count = choose_goals(state);
  TRY(pool_for(state->pool, count, look_for_move, state));
  TRY(make_moves(state, count));
  if (state->tests.counts.lost.count == 0) {
    TRY(record_and_drop(state, &search->finished));
    search->unit = is_within_unit ? work_to_go_to(state) : search->unit;
  } else if (++state->idle_rounds == state->next_bound) {
    TRY(seek_lower_bound(state));
    state->next_bound *= 4;
    search->finished = is_minimal(state);
  }
  search->work = work_done(state);
  return CM_OK;
}

static cm_status search_with_pool(void *context, worker_pool *pool) {
  static_compactor *state = context;
  anytime_search search = {"static compaction", state, .round = compact_round};
  state->pool = pool;
  TRY(record_and_drop(state, &search.finished));
  search.work = work_done(state);
  search.unit = work_to_go_to(state);
  TRY(search_in_rounds(state->request->job, state->budget, &search));
  return is_minimal(state) ? CM_OK : seek_lower_bound(state);
}

static cm_status open_rows(static_compactor *state) {
  const start_list *starts = state->tests.starts;
  xag *graph = &state->rows.regions.graph;
  index_list collapsed;
  wire *conditions;
  TRY(collapse_faults(state->arena, state->list, &state->best->revealable, &collapsed));
  TRY(fault_rows_open(state->arena, state->list, &collapsed, &state->rows));
  ALLOC(state->arena, conditions, starts->tests.count);
  for (size_t i = 0; i < starts->tests.count; i++)
    conditions[i] = starts->tests.items[i].condition;
  TRY(xag_add_cones(graph, conditions, starts->tests.count));
  for (size_t i = 0; i < starts->tests.count; i++)
    conditions[i] = xag_wire(graph, conditions[i]);
  state->tests.start_conditions = conditions;
  return CM_OK;
}

static cm_status open_suite(static_compactor *state, size_t workers) {
  const rule_list *rules = &state->best->rules;
  const bit_matrix *given = &state->tests.starts->given.matrix;
  job *job = state->request->job;
  bit_matrix met;
  TRY(simulate_conditions(job, state->arena, workers, &state->rows, rules, &met));
  TRY(detection_counts_open(job, state->arena, &state->rows, rules, met, &state->tests.counts));
  ALLOC(state->arena, state->moved_in, rule_count(rules));
  for (uint32_t rule = 0; rule < rule_count(rules); rule++)
    if (rule >= given->rows || row_count_ones(given, rule) < given->columns)
      PUSH(state->arena, state->tests.movable, rule);
  return CM_OK;
}

static cm_status open_workers(static_compactor *state, size_t workers) {
  ALLOC(state->arena, state->finders, workers);
  NEED(state->arenas = worker_arenas(state->arena, workers));
  for (size_t i = 0; i < STATIC_MOST_MOVES; i++) {
    arena *own;
    NEED(own = arena_child(state->arena));
    ALLOC(own, state->moves[i], 1);
    TRY(rule_move_open(own, &state->tests, state->moves[i]));
  }
  return CM_OK;
}

cm_status compact_statically(const request *request, search_budget *budget, const fault_list *list,
                             const start_list *starts, rule_selection *chosen) {
  static_compactor state = {request,
                            .budget = budget,
                            .list = list,
                            .best = chosen,
                            .tests.starts = starts,
                            .next_bound = BOUND_IDLE_ROUNDS,
                            .random = rng_stream(request->settings->seed, 2)};
  size_t workers = place_count(list) < STATIC_WORTH_THREADS
                       ? 1
                       : MIN(usable_workers(request->job), STATIC_MOST_MOVES);
  NEED(state.arena = arena_child(chosen->rules.arena));
  TRY(open_rows(&state));
  TRY(open_suite(&state, workers));
  TRY(open_workers(&state, workers));
  TRY(pool_run(request->job, workers, search_with_pool, &state));
  arena_free(state.arena);
  return CM_OK;
}
