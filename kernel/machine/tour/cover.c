#include "kernel/machine/tour/cover.h"

#include "kernel/logic/lazy_greedy.h"
#include "kernel/machine/data.h"
#include "kernel/machine/strategies.h"
#include "kernel/machine/tour/route.h"

cm_status cover_begin(const request *request, goal_kind kind, suite *tests,
                      cover_builder *builder) {
  *builder = (cover_builder){.tests = tests, .tours = {.arena = tests->arena}, .shortest = true};
  TRY(reachability_open(request, &builder->reach));
  TRY(kind == GOAL_REFUSALS ? reachability_add_refusals(&builder->reach) : CM_OK);
  TRY(reachability_explore(&builder->reach));
  return reachability_report(&builder->reach);
}

cm_status cover_open_goals(cover_builder *builder, goal_kind kind, goal_set *goals) {
  TRY(goals_open(&builder->reach, kind, goals));
  for (size_t i = 0; i < builder->tests->tests.count; i++)
    TRY(goals_mark(goals, &builder->tests->tests.items[i], &builder->fresh));
  for (size_t i = 0; i < builder->tours.tests.count; i++)
    TRY(goals_mark(goals, &builder->tours.tests.items[i], &builder->fresh));
  return goals_report(goals);
}

static cm_status take_detours(cover_builder *builder, uint32_t state, index_list *steps) {
  index_list *detours = builder->detours ? &builder->detours[state] : &(index_list){0};
  for (size_t i = 0; i < detours->count; i++)
    PUSH(builder->tours.arena, *steps, detours->items[i]);
  detours->count = 0;
  return CM_OK;
}

cm_status cover_add_tour(cover_builder *builder, goal_set *goals, const uint32_t *arcs,
                         size_t count) {
  arena *arena = builder->tours.arena;
  const graph *digraph = &goals->labelled;
  index_list steps = {.capacity = count};
  ALLOC(arena, steps.items, count);
  TRY(take_detours(builder, builder->reach.states.root, &steps));
  for (size_t i = 0; i < count; i++) {
    const arc *step = &digraph->arcs.items[arcs[i]];
    PUSH(arena, steps, step->transition);
    TRY(take_detours(builder, digraph->nodes.items[step->to].state, &steps));
  }
  test tour = {.steps = steps.items, .step_count = (uint32_t)steps.count};
  TRY(goals_mark(goals, &tour, &builder->fresh));
  if (builder->reach.request->settings->explain) {
    buffer purpose = {.arena = arena};
    for (size_t i = 0; i < builder->fresh.count; i++) {
      buffer_text(&purpose, i ? "\n" : "");
      put_goal(&purpose, goals, builder->fresh.items[i]);
    }
    NEED(tour.purpose = buffer_string(&purpose));
  }
  PUSH(arena, builder->tours.tests, tour);
  return CM_OK;
}

/* Leaves labels only for the missing goals, numbered without gaps. */
static cm_status relabel(goal_set *goals, size_t *count) {
  uint32_t *numbers;
  ALLOC(goals->reach->job->arena, numbers, goals->count);
  *count = 0;
  /* Every test has the state that it starts in, so that is a goal only if there is no other. */
  size_t start = goals->kind == GOAL_STATES ? goals->reach->states.root : goals->count;
  for (size_t goal = 0; goal < goals->count; goal++)
    numbers[goal] = goal_is_missing(goals, goal) && goal != start ? (uint32_t)(*count)++ : NO_INDEX;
  if (!*count && start < goals->count && goal_is_missing(goals, start))
    numbers[start] = (uint32_t)(*count)++;
  graph *digraph = &goals->labelled;
  FOR_ARCS(step, digraph)
  step->goal = step->goal == NO_INDEX ? NO_INDEX : numbers[step->goal];
  return CM_OK;
}

typedef struct route_gains {
  const arc *arcs;
  const route *found;
  index_list starts; /* of its tests, and then its end */
  uint32_t *claims;  /* for each goal, the last `turn` that counted it, or NO_INDEX once taken */
  uint32_t turn;
} route_gains;

static uint64_t claim_goals(route_gains *gains, uint32_t test, uint32_t turn) {
  uint64_t gain = 0;
  for (size_t i = gains->starts.items[test]; gains->found->items[i] != ROUTE_RESET; i++) {
    uint32_t goal = gains->arcs[gains->found->items[i]].goal;
    if (goal != NO_INDEX && gains->claims[goal] < turn) {
      gains->claims[goal] = turn;
      gain++;
    }
  }
  return gain;
}

static uint64_t gain_of(void *gains, uint32_t test) {
  return claim_goals(gains, test, ++((route_gains *)gains)->turn);
}

static void take(void *gains, uint32_t test) { claim_goals(gains, test, NO_INDEX); }

/* Tests that gain nothing are left out. */
static cm_status add_by_gain(cover_builder *builder, goal_set *goals,
                             const routing_problem *problem, const route *found) {
  arena *arena = problem->job->arena;
  route_gains gains = {problem->digraph->arcs.items, found, .turn = 0};
  for (uint32_t i = 0; i <= found->count; i++)
    if (!i || found->items[i - 1] == ROUTE_RESET)
      PUSH(arena, gains.starts, i);
  size_t count = gains.starts.count - 1, useful;
  uint32_t *order;
  ALLOC(arena, gains.claims, problem->goal_count);
  ALLOC(arena, order, count);
  TRY(order_by_gain(problem->job, &(goal_counter){&gains, gain_of, take, 0}, count, 0, order,
                    &useful));
  for (size_t i = 0; i < useful; i++) {
    const uint32_t *start = gains.starts.items + order[i];
    TRY(cover_add_tour(builder, goals, found->items + *start, start[1] - *start - 1));
  }
  return CM_OK;
}

cm_status cover_missing_goals(cover_builder *builder, goal_set *goals) {
  size_t count;
  TRY(relabel(goals, &count));
  return cover_labelled_goals(builder, goals, count);
}

cm_status cover_labelled_goals(cover_builder *builder, goal_set *goals, size_t count) {
  const reachability *reach = &builder->reach;
  const request *request = reach->request;
  routing_problem problem = {reach->job, &goals->labelled, count, reach->max_length,
                             .random = rng_stream(request->settings->seed, 0)};
  if (problem.goal_count) {
    /* Only the first search is the user's to lengthen. */
    search_budget *budget = builder->searches++ ? &(search_budget){0} : request->budget;
    route found = {0};
    bool proven;
    TRY(shortest_route(&problem, budget, &found, &proven));
    builder->shortest = proven && builder->searches == 1;
    TRY(add_by_gain(builder, goals, &problem, &found));
  }
  for (size_t goal = 0; goal < goals->count; goal++)
    if (goal_is_missing(goals, goal))
      return fail(reach->job, CM_INTERNAL, "the suite misses one of the %s", goals->name);
  return CM_OK;
}

cm_status cover_end(cover_builder *builder) {
  if (is_cut(&builder->reach.cut))
    builder->tests->certificate = "the guards were not followed everywhere";
  return add_with_data(builder->reach.request, &builder->tours, builder->tests);
}

void cover_summarize(const cover_builder *builder, const goal_set *goals, size_t kept) {
  const reachability *reach = &builder->reach;
  size_t reached = 0, tours = builder->tours.tests.count;
  for (size_t goal = 0; goal < goals->count; goal++)
    reached += goals->reached[goal];
  if (builder->tests->tests.count > reach->request->settings->limit)
    return;
  if (goals->kind == GOAL_PAIRS && reached < goals->count)
    summarize(reach->job, "covers the %s possible pair%s", grouped(reached).text, plural(reached));
  else if (goals->kind == GOAL_REFUSALS && reached < goals->count)
    summarize(reach->job, "covers the %s possible refusal%s", grouped(reached).text,
              plural(reached));
  else if (reached == goals->count && reached > 1)
    summarize(reach->job, "covers all %s %s", grouped(reached).text, goals->name);
  else
    summarize(reach->job, "covers %s of %s %s", grouped(reached).text, grouped(goals->count).text,
              goals->name);
  bool shortest = builder->shortest && !kept && !is_cut(&reach->cut);
  if (builder->tests->tests.count > kept + tours && !kept)
    summarize(reach->job, "%s %stour%s, repeated for %s data", grouped(tours).text,
              shortest ? "provably minimal " : "", plural(tours), tours == 1 ? "its" : "their");
  else
    builder->tests->minimal = shortest;
}

/* A transition may be in no pair or possible prime path, and still deserves a test. */
static cm_status cover(const request *request, goal_kind kind, suite *tests) {
  cover_builder builder;
  goal_set goals, leftovers;
  TRY(cover_begin(request, kind, tests, &builder));
  size_t kept = tests->tests.count;
  TRY(cover_open_goals(&builder, kind, &goals));
  TRY(cover_missing_goals(&builder, &goals));
  if (kind >= GOAL_PAIRS) {
    TRY(cover_open_goals(&builder, GOAL_TRANSITIONS, &leftovers));
    TRY(cover_missing_goals(&builder, &leftovers));
  }
  TRY(cover_end(&builder));
  cover_summarize(&builder, &goals, kept);
  return CM_OK;
}

cm_status machine_states(const request *request, suite *tests) {
  return cover(request, GOAL_STATES, tests);
}

cm_status machine_transitions(const request *request, suite *tests) {
  return cover(request, GOAL_TRANSITIONS, tests);
}

cm_status machine_pairs(const request *request, suite *tests) {
  return cover(request, GOAL_PAIRS, tests);
}

cm_status machine_prime(const request *request, suite *tests) {
  return cover(request, GOAL_PRIME_PATHS, tests);
}
