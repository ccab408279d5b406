#include "kernel/spec/fault/fault_reduction.h"

#include "base/sort.h"
#include "kernel/spec/fault/knobs.h"

/* ---- A round ------------------------------------------------------------------------------- */

/* The rule that has just lost a fault would only take its move back. */
static move_goal lost_goal(const detection_counts *counts, size_t index) {
  const lost_fault *lost = &counts->lost.items[index];
  return (move_goal){lost->fault, rule_at(&counts->guides, index),
                     counts->round <= lost->round + 1 ? lost->rule : NO_INDEX, true};
}

/* An essential fault of a rule with few, so that the rule is easier to drop when its turn comes. */
static bool find_spare_goal(fault_reducer *state, move_goal *goal) {
  const detection_counts *counts = &state->tests.counts;
  const index_list *movable = &state->tests.movable;
  uint32_t rule = NO_INDEX;
  for (size_t i = 0; i < REDUCE_TOURNAMENT; i++) {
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

static size_t moves_per_round(const fault_reducer *state) {
  size_t rules = state->tests.movable.count;
  size_t useful = REDUCE_MOVES_PER_LOST * state->tests.counts.lost.count;
  size_t room = rules < REDUCE_LARGE_SUITE ? 0 : rules / REDUCE_RULES_PER_MOVE;
  return MAX(MIN(MIN(useful, room), REDUCE_MOST_MOVES), REDUCE_LEAST_MOVES);
}

static cm_status add_goal(fault_reducer *state, move_goal goal) {
  RESERVE(state->arena, state->moves, state->moves.count + 1);
  rule_move *move = &state->moves.items[state->moves.count++];
  if (!move->arena)
    TRY(rule_move_open(state->arena, &state->tests, move));
  move->goal = goal;
  return CM_OK;
}

static cm_status choose_goals(fault_reducer *state) {
  const detection_counts *counts = &state->tests.counts;
  size_t wanted = moves_per_round(state), count = MIN(counts->lost.count, wanted);
  size_t first = rng_below(&state->random, counts->lost.count);
  size_t step = counts->lost.count / count;
  move_goal spare;
  state->moves.count = 0;
  for (size_t i = 0; i < count; i++)
    TRY(add_goal(state, lost_goal(counts, (first + i * step) % counts->lost.count)));
  for (size_t i = count; i < wanted; i++)
    if (find_spare_goal(state, &spare))
      TRY(add_goal(state, spare));
  return CM_OK;
}

static int by_falling_gain(const void *context, uint32_t a, uint32_t b) {
  const rule_move *moves = context;
  return (moves[a].gain < moves[b].gain) - (moves[a].gain > moves[b].gain);
}

/* A move is made unless an earlier one has taken its rule, or has made it cost more. */
static cm_status make_moves(fault_reducer *state) {
  detection_counts *counts = &state->tests.counts;
  uint32_t order[REDUCE_MOST_MOVES];
  size_t found = 0;
  for (uint32_t i = 0; i < state->moves.count; i++) {
    state->work += state->moves.items[i].work;
    order[found] = i;
    found += state->moves.items[i].rule != NO_INDEX;
  }
  sort_indexes(order, found, by_falling_gain, state->moves.items);
  for (size_t i = 0; i < found; i++) {
    const rule_move *move = &state->moves.items[order[i]];
    if (state->moved_in[move->rule] > counts->round ||
        weigh_changes(counts, &move->critical) < MIN(move->gain, 0))
      continue;
    state->moved_in[move->rule] = counts->round + 1;
    TRY(replace_rule(counts, move->rule, (simulated_rule){move->after, move->met}, &move->changes));
  }
  end_round(counts);
  return CM_OK;
}

/* ---- Dropping rules ------------------------------------------------------------------------ */

static cm_status drop_movable(fault_reducer *state, size_t position) {
  index_list *movable = &state->tests.movable;
  uint32_t rule = movable->items[position];
  movable->items[position] = movable->items[--movable->count];
  return count_rule(&state->tests.counts, rule, false);
}

static bool is_start(const fault_reducer *state, uint32_t rule) {
  return rule < state->tests.starts->tests.count;
}

static cm_status drop_needless_rules(fault_reducer *state) {
  const index_list *movable = &state->tests.movable;
  for (size_t i = movable->count; i-- > 0;) {
    uint32_t rule = movable->items[i];
    if (!is_start(state, rule) && state->tests.counts.essentials[rule].weight == 0) {
      TRY(job_poll(state->job));
      TRY(drop_movable(state, i));
    }
  }
  return CM_OK;
}

static cm_status record_suite(fault_reducer *state) {
  const rule_list *rules = &state->tests.counts.rules;
  const index_list *movable = &state->tests.movable;
  rule_list *best = &state->best;
  best->matrix.rows = 0;
  for (uint32_t rule = 0; is_start(state, rule); rule++)
    TRY(rules_add(best, rule_at(rules, rule)));
  for (size_t i = 0; i < movable->count; i++)
    if (!is_start(state, movable->items[i]))
      TRY(rules_add(best, rule_at(rules, movable->items[i])));
  state->work += 10 * movable->count;
  return CM_OK;
}

/* Drops the rule whose essential faults weigh least, unless it is the last that can move. */
static cm_status drop_lightest(fault_reducer *state) {
  const index_list *movable = &state->tests.movable;
  uint64_t least_weight = UINT64_MAX;
  size_t least = SIZE_MAX;
  for (size_t i = 0; i < movable->count; i++) {
    uint64_t weight = state->tests.counts.essentials[movable->items[i]].weight;
    if (!is_start(state, movable->items[i]) && weight < least_weight) {
      least_weight = weight;
      least = i;
    }
  }
  state->work += 2 * movable->count;
  if (least == SIZE_MAX || movable->count == 1)
    return CM_OK;
  PUSH(state->arena, state->dropped, movable->items[least]);
  return drop_movable(state, least);
}

/* Keeps the suite, which reveals every fault, without its needless rules; then drops more. While
   that is easily made good it drops several, whose lost faults give a wide round its goals. */
static cm_status record_and_drop(fault_reducer *state) {
  TRY(drop_needless_rules(state));
  TRY(record_suite(state));
  size_t size = rule_count(&state->best), spare = size - state->lower_bound;
  if (state->idle_rounds < DROP_EASY_ROUNDS)
    state->stride *= 2;
  else if (state->idle_rounds > DROP_HARD_ROUNDS)
    state->stride /= 2;
  state->stride = MAX(MIN(state->stride, size / DROP_RULES_PER_DROP), 1);
  state->dropped.count = state->idle_rounds = 0;
  for (size_t i = 0; i < MIN(state->stride, spare); i++)
    TRY(drop_lightest(state));
  state->finished = state->dropped.count == 0;
  return CM_OK;
}

/* For when too many were dropped at once. */
static cm_status put_back_half(fault_reducer *state) {
  state->stride = divide_up(state->dropped.count, 2);
  while (state->dropped.count > state->stride) {
    uint32_t rule = state->dropped.items[--state->dropped.count];
    PUSH(state->arena, state->tests.movable, rule);
    TRY(count_rule(&state->tests.counts, rule, true));
  }
  return CM_OK;
}

/* ---- The search ---------------------------------------------------------------------------- */

static cm_status finish_round(fault_reducer *state) {
  TRY(make_moves(state));
  if (state->tests.counts.lost.count > 0 && ++state->idle_rounds % DROP_FAILED_ROUNDS == 0)
    TRY(put_back_half(state));
  return state->tests.counts.lost.count == 0 ? record_and_drop(state) : CM_OK;
}

static cm_status look_for_move(const fault_reducer *state, size_t index, move_finder *finder) {
  return find_move(finder, &state->tests, rng_stream(state->random.state, index),
                   &state->moves.items[index]);
}

cm_status reduce_alone(fault_reducer *state, move_finder *finder) {
  TRY(choose_goals(state));
  for (size_t i = 0; i < state->moves.count; i++)
    TRY(look_for_move(state, i, finder));
  return finish_round(state);
}

typedef struct shared_round {
  const fault_reducer *state;
  move_finder *const *finders;
} shared_round;

static cm_status look_on_pool(void *context, size_t item, size_t worker) {
  const shared_round *round = context;
  return look_for_move(round->state, item, round->finders[worker]);
}

cm_status reduce_on_pool(fault_reducer *state, worker_pool *pool, move_finder *const *finders) {
  TRY(choose_goals(state));
  TRY(pool_for(pool, state->moves.count, look_on_pool, &(shared_round){state, finders}));
  return finish_round(state);
}

cm_status fault_reducer_open(job *job, const search_suite *tests, rng random,
                             fault_reducer *opened) {
  arena *arena = tests->counts.arena;
  *opened = (fault_reducer){
      job, arena, *tests, rules_like(arena, &tests->counts.rules), .random = random, .stride = 1};
  ALLOC(arena, opened->moved_in, rule_count(&tests->counts.rules));
  return record_and_drop(opened);
}

cm_status copy_reducer(const fault_reducer *original, fault_reducer *copy) {
  const search_suite *tests = &original->tests;
  size_t rules = rule_count(&tests->counts.rules);
  if (!copy->moved_in) {
    copy->job = original->job;
    copy->tests =
        (search_suite){.starts = tests->starts, .start_conditions = tests->start_conditions};
    copy->best = rules_like(copy->arena, &original->best);
    ALLOC(copy->arena, copy->moved_in, rules);
  }
  memset(copy->moved_in, 0, rules * sizeof *copy->moved_in);
  TRY(copy_counts(copy->arena, &tests->counts, &copy->tests.counts));
  COPY_LIST(copy->arena, copy->tests.movable, tests->movable);
  COPY_LIST(copy->arena, copy->dropped, original->dropped);
  copy->best.matrix.rows = 0;
  TRY(rules_add_all(&copy->best, &original->best));
  copy->lower_bound = original->lower_bound;
  copy->finished = original->finished;
  copy->stride = original->stride;
  copy->idle_rounds = original->idle_rounds;
  return CM_OK;
}
