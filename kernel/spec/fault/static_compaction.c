#include "kernel/spec/fault/static_compaction.h"

#include "kernel/spec/fault/collapse.h"
#include "kernel/spec/fault/fault_reduction.h"
#include "kernel/spec/fault/independent_faults.h"
#include "kernel/spec/fault/knobs.h"

typedef struct static_compactor {
  const request *request;
  arena *arena;
  search_budget *budget;
  const fault_list *list;
  rule_selection *best;
  fault_rows rows;

  worker_pool *pool;
  move_finder **finders;                          /* for each worker */
  fault_reducer *searches[WINNERS_MOST_SEARCHES]; /* the leader first */
  size_t running;
  uint32_t behind[WINNERS_MOST_SEARCHES]; /* those that are to copy the leader */
  uint64_t turn;                          /* the work of each search between two meetings */

  uint64_t improved_at, last_step; /* the work at the best suite, and from the one before to it */
  uint64_t next_bound;             /* the leader's idle rounds at which to seek a lower bound */
  bool has_bound;
} static_compactor;

static uint64_t work_done(const static_compactor *state) {
  uint64_t work = 0;
  for (size_t i = 0; i < WINNERS_MOST_SEARCHES && state->searches[i]; i++)
    work += reducer_work(state->searches[i]);
  return work;
}

static cm_status seek_lower_bound(static_compactor *state) {
  fault_reducer *leader = state->searches[0];
  size_t found, size = rule_count(&leader->best);
  if (leader->finished ||
      (state->has_bound && 100 * leader->lower_bound < BOUND_NEAR_PERCENT * size))
    return CM_OK;
  TRY(count_independent_faults(leader->job, &leader->tests.counts, &leader->random, &leader->work,
                               &found));
  assert(found <= size);
  leader->lower_bound = MAX(leader->lower_bound, found);
  leader->finished = leader->lower_bound == size;
  state->has_bound = true;
  return CM_OK;
}

/* ---- A turn -------------------------------------------------------------------------------- */

static cm_status take_turn(void *context, size_t item, size_t worker) {
  static_compactor *state = context;
  fault_reducer *own = state->searches[item];
  uint64_t end = reducer_work(own) + state->turn;
  if (item == 0 && own->idle_rounds >= state->next_bound) {
    TRY(seek_lower_bound(state));
    state->next_bound *= 4;
  }
  while (!own->finished && reducer_work(own) < end)
    TRY(state->running > 1 ? reduce_alone(own, state->finders[worker])
                           : reduce_on_pool(own, state->pool, state->finders));
  return CM_OK;
}

/* The harder it is to spare the next rule, the more searches try. A large suite has room for many
   moves at once, which serves better than a few searches. An even number keeps two cores busy. */
static size_t searches_wanted(const static_compactor *state) {
  const fault_reducer *leader = state->searches[0];
  uint64_t step = MAX(work_done(state) - state->improved_at, state->last_step / 2);
  size_t wanted = MIN(2 + step / (WINNERS_TURNS_PER_SEARCH * state->turn), WINNERS_MOST_SEARCHES);
  wanted = MIN(wanted, WINNERS_MOST_BYTES / counts_bytes(&leader->tests.counts)) / 2 * 2;
  bool is_large = leader->tests.movable.count >= REDUCE_LARGE_SUITE;
  return wanted < (is_large ? WINNERS_LEAST_IF_LARGE : 2) ? 1 : wanted;
}

static cm_status catch_up(void *context, size_t item, size_t worker) {
  (void)worker;
  const static_compactor *state = context;
  return copy_reducer(state->searches[0], state->searches[state->behind[item]]);
}

static cm_status open_search(static_compactor *state, size_t index) {
  arena *own;
  NEED(own = arena_child(state->arena));
  ALLOC(own, state->searches[index], 1);
  state->searches[index]->arena = own;
  state->searches[index]->random = rng_stream(state->request->settings->seed, 2 + index);
  return CM_OK;
}

static cm_status follow_leader(static_compactor *state) {
  size_t wanted = searches_wanted(state), behind = 0;
  for (uint32_t i = 1; i < wanted; i++) {
    if (!state->searches[i])
      TRY(open_search(state, i));
    if (i >= state->running ||
        rule_count(&state->searches[i]->best) > rule_count(&state->searches[0]->best))
      state->behind[behind++] = i;
  }
  state->running = wanted;
  return pool_for(state->pool, behind, catch_up, state);
}

static bool is_ahead(const fault_reducer *a, const fault_reducer *b) {
  if (rule_count(&a->best) != rule_count(&b->best))
    return rule_count(&a->best) < rule_count(&b->best);
  return a->finished != b->finished ? a->finished
                                    : a->tests.counts.lost.count < b->tests.counts.lost.count;
}

static void choose_leader(static_compactor *state) {
  size_t lower_bound = state->searches[0]->lower_bound;
  for (size_t i = 1; i < state->running; i++) {
    fault_reducer *other = state->searches[i];
    other->lower_bound = lower_bound;
    other->finished |= rule_count(&other->best) == lower_bound;
    if (is_ahead(other, state->searches[0])) {
      state->searches[i] = state->searches[0];
      state->searches[0] = other;
    }
  }
}

/* ---- The search ---------------------------------------------------------------------------- */

static uint64_t work_to_go_to(const static_compactor *state) {
  const fault_reducer *leader = state->searches[0];
  uint64_t done = work_done(state), conditions = state->rows.conditions.count;
  uint64_t on_top = STATIC_LEAST_WORK + STATIC_WORK_PER_PAIR * conditions * conditions;
  uint64_t round = done / MAX(leader->tests.counts.round, 1);
  uint64_t most = MAX(STATIC_MOST_WORK, STATIC_WORK_PER_RULE * rule_count(&leader->best));
  uint64_t usual = MIN(done * STATIC_WORK_PERCENT / 100 + on_top, most);
  return MIN(MAX(usual, done + STATIC_QUICK_ROUNDS * round), STATIC_LONGEST_WORK);
}

static cm_status compact_round(anytime_search *search) {
  static_compactor *state = search->context;
  size_t size = rule_count(&state->searches[0]->best);
  bool is_within_unit = search->work < search->unit;
  TRY(follow_leader(state));
  TRY(state->running > 1 ? pool_for(state->pool, state->running, take_turn, state)
                         : take_turn(state, 0, 0));
  choose_leader(state);
  search->work = work_done(state);
  search->finished = state->searches[0]->finished;
  bool has_gained = rule_count(&state->searches[0]->best) < size;
  if (has_gained) {
    state->last_step = search->work - state->improved_at;
    state->improved_at = search->work;
  }
  if (is_within_unit && (has_gained || state->searches[0]->tests.counts.round == 1))
    search->unit = work_to_go_to(state);
  return CM_OK;
}

static cm_status search_with_pool(void *context, worker_pool *pool) {
  static_compactor *state = context;
  anytime_search search = {"static compaction", state,
                           compact_round,       work_to_go_to(state),
                           work_done(state),    state->searches[0]->finished};
  state->pool = pool;
  return search_in_rounds(state->request->job, state->budget, &search);
}

static cm_status open_rows(static_compactor *state, search_suite *tests) {
  const start_list *starts = tests->starts;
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
  tests->start_conditions = conditions;
  return CM_OK;
}

static cm_status open_leader(static_compactor *state, const start_list *starts, size_t workers) {
  const rule_list *rules = &state->best->rules;
  const bit_matrix *given = &starts->given.matrix;
  job *job = state->request->job;
  search_suite tests = {.starts = starts};
  TRY(open_rows(state, &tests));
  TRY(open_search(state, 0));
  fault_reducer *leader = state->searches[0];
  TRY(detection_counts_open(job, leader->arena, workers, &state->rows, rules, &tests.counts));
  for (uint32_t rule = 0; rule < rule_count(rules); rule++)
    if (rule >= given->rows || row_count_ones(given, rule) < given->columns)
      PUSH(leader->arena, tests.movable, rule);
  state->turn = MAX(WINNERS_LEAST_TURN, counts_bytes(&tests.counts));
  return fault_reducer_open(job, &tests, leader->random, leader);
}

static cm_status open_finders(static_compactor *state, size_t workers) {
  arena **arenas;
  NEED(arenas = worker_arenas(state->arena, workers));
  ALLOC(state->arena, state->finders, workers);
  for (size_t i = 0; i < workers; i++) {
    ALLOC(arenas[i], state->finders[i], 1);
    TRY(move_finder_open(arenas[i], &state->rows, state->finders[i]));
  }
  return CM_OK;
}

cm_status compact_statically(const request *request, search_budget *budget, const fault_list *list,
                             const start_list *starts, rule_selection *chosen) {
  static_compactor state = {request,        .budget = budget, .list = list,
                            .best = chosen, .running = 1,     .next_bound = BOUND_IDLE_ROUNDS};
  size_t workers = MIN(usable_workers(request->job), REDUCE_MOST_MOVES);
  NEED(state.arena = arena_child(chosen->rules.arena));
  TRY(open_leader(&state, starts, workers));
  TRY(open_finders(&state, workers));
  TRY(pool_run(request->job, workers, search_with_pool, &state));
  TRY(seek_lower_bound(&state));
  chosen->lower_bound = state.searches[0]->lower_bound;
  chosen->rules.matrix.rows = 0;
  TRY(rules_add_all(&chosen->rules, &state.searches[0]->best));
  arena_free(state.arena);
  return CM_OK;
}
