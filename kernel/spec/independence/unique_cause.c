/* unique-cause: grows a tree of tests in which each new one makes a pair with an old one. From a
   sensitive first test that reaches every condition of a decision that uses each once. */
#include "kernel/spec/independence/strategy.h"
#include "kernel/spec/independence/suite_pairs.h"
#include "model/test_values.h"

/* Old tests that are tried as one half of a pair, before two new ones are taken. */
enum { MOST_PARTNERS_TRIED = 8 };

typedef struct sought_pair {
  pair_goal goal; /* its rank falls as better pairs prove impossible */
  size_t next_test, tries;
} sought_pair;

typedef struct pair_search {
  const request *request;
  suite_pairs *pairs;
  LIST(sought_pair) sought; /* of one decision */
  size_t unsettled;
} pair_search;

static bool is_met(const pair_search *search, pair_goal goal) {
  return search->pairs->table.best[goal.use][goal.kind].rank >= goal.rank;
}

/* Without the solver: whether the test may be one half of the pair. */
static bool may_be_half(const suite_pairs *pairs, pair_goal goal, size_t test) {
  const decision_state *state =
      &pairs->table.states.items[test][goal.in - pairs->list.decisions.items];
  if (!state->reached || (pair_is_observed(goal.rank) && !state->observed))
    return false;
  if (goal.kind == PAIR_SHORT_CIRCUIT)
    return bit_get(state->evaluated, goal.use - goal.in->first_use);
  for (size_t i = 0; i < goal.in->use_count; i++)
    if (pairs->list.uses.items[goal.in->first_use + i].first == goal.use &&
        bit_get(state->critical, i))
      return true;
  return false;
}

/* Adds the solver's tests from number `first` on. */
static cm_status add_solution(suite_pairs *pairs, size_t first) {
  const int64_t *steps = pairs->solver.steps;
  const int64_t *tests[] = {steps, steps + pairs->list.flow.inputs.count};
  return pair_table_add(&pairs->table, tests + first, 2 - first);
}

static cm_status add_partner(pair_search *search, sought_pair *each, bool *added) {
  suite_pairs *pairs = search->pairs;
  for (; !is_met(search, each->goal) && each->tries < MOST_PARTNERS_TRIED &&
         each->next_test < pairs->table.tests.count;
       each->next_test++) {
    if (!may_be_half(pairs, each->goal, each->next_test))
      continue;
    answer found;
    each->tries++;
    TRY(solve_for_pair(&pairs->solver, each->goal, AT_TEST,
                       pairs->table.tests.items[each->next_test], &found));
    if (found == ANSWER_YES)
      TRY(add_solution(pairs, 1));
    *added |= found == ANSWER_YES;
  }
  return CM_OK;
}

static cm_status add_new_pair(pair_search *search, sought_pair *each) {
  suite_pairs *pairs = search->pairs;
  answer found;
  TRY(solve_for_pair(&pairs->solver, each->goal, SENSITIVE_NEAR_TEST, pairs->middle, &found));
  if (found != ANSWER_YES)
    TRY(solve_for_pair(&pairs->solver, each->goal, NEAR_TEST, pairs->middle, &found));
  if (found == ANSWER_YES)
    TRY(add_solution(pairs, 0));
  if (is_met(search, each->goal))
    return CM_OK;
  if (found != ANSWER_NO) {
    buffer words = {.arena = search->request->job->arena};
    describe_use(&words, &pairs->list, each->goal.in, each->goal.use,
                 each->goal.kind != PAIR_UNIQUE_CAUSE);
    NEED(buffer_string(&words));
    warn(search->request->job, "unsettled", each->goal.in->rule->where,
         "there may be a better independence pair for %s than was found", words.bytes);
    search->unsettled++;
  }
  *each = (sought_pair){.goal = each->goal};
  each->goal.rank--;
  return CM_OK;
}

static cm_status cover_decision(pair_search *search, const decision *in) {
  search->sought.count = 0;
  for (pair_kind kind = 0; kind < PAIR_KINDS; kind++)
    for (uint32_t use = in->first_use; use < in->first_use + in->use_count; use++)
      PUSH(search->request->job->arena, search->sought,
           (sought_pair){.goal = {in, use, kind, promised_rank(&search->pairs->list, use, kind)}});
  for (size_t first = 0; first < search->sought.count;) {
    sought_pair *sought = search->sought.items;
    bool added = false;
    TRY(job_poll(search->request->job));
    /* A unique-cause pair is often a use's pair too, and seldom the reverse. */
    for (size_t i = first;
         i < search->sought.count && sought[i].goal.kind == sought[first].goal.kind; i++)
      TRY(add_partner(search, &sought[i], &added));
    if (is_met(search, sought[first].goal))
      first++;
    else if (!added)
      TRY(add_new_pair(search, &sought[first]));
  }
  return CM_OK;
}

/* Appends the tests that a pair needs, and renumbers the pairs' tests as the suite has them. */
static cm_status add_needed_tests(const request *request, suite_pairs *pairs, suite *tests) {
  arena *arena = request->job->arena;
  pair_table *table = &pairs->table;
  size_t starts = tests->tests.count, paired[PAIR_KINDS] = {0}, goals[PAIR_KINDS] = {0};
  uint32_t *places; /* of each new test, plus 1 */
  rational *values;
  ALLOC(arena, places, table->tests.count);
  ALLOC(arena, values, evaluation_size(request->model->spec.flow));
  for (size_t use = 0; use < pairs->list.uses.count; use++)
    for (pair_kind kind = 0; kind < PAIR_KINDS; kind++) {
      independence_pair *pair = &table->best[use][kind];
      goals[kind] += promised_rank(&pairs->list, use, kind) > 0;
      pair->rank = promised_rank(&pairs->list, use, kind) ? pair->rank : 0;
      paired[kind] += pair->rank > 0;
      for (uint32_t *test = pair->tests; pair->rank && test < pair->tests + 2; test++) {
        if (*test >= starts && !places[*test]) {
          TRY(suite_add_steps(tests, request, table->tests.items[*test], values, NULL));
          places[*test] = (uint32_t)tests->tests.count;
        }
        *test = *test < starts ? *test : places[*test] - 1;
      }
    }
  if (!tests->tests.count || request->settings->limit < tests->tests.count)
    return CM_OK;
  summarize(request->job, "independence pairs for %s of %s conditions and for %s of their %s uses",
            grouped(paired[PAIR_UNIQUE_CAUSE]).text, grouped(goals[PAIR_UNIQUE_CAUSE]).text,
            grouped(paired[PAIR_SHORT_CIRCUIT]).text, grouped(goals[PAIR_SHORT_CIRCUIT]).text);
  return CM_OK;
}

cm_status flow_unique_cause(const request *request, suite *tests) {
  pair_search search = {.request = request};
  ALLOC(request->job->arena, search.pairs, 1);
  TRY(suite_pairs_open(request, request->job->arena, tests, NULL, search.pairs));
  size_t count = search.pairs->list.decisions.count;
  for (size_t d = 0; d < count; d++) {
    TRY(progress(request->job, "seeking independence pairs", (double)d / (double)count));
    TRY(cover_decision(&search, &search.pairs->list.decisions.items[d]));
  }
  tests->certificate = search.pairs;
  TRY(add_needed_tests(request, search.pairs, tests));
  if (search.unsettled)
    summarize(request->job, "%zu pair%s neither found nor proven impossible", search.unsettled,
              search.unsettled == 1 ? " is" : "s are");
  return CM_OK;
}
