#include "kernel/machine/tour/cover.h"

#include "base/heap.h"
#include "kernel/machine/data.h"
#include "kernel/machine/kept.h"
#include "kernel/machine/replay.h"
#include "kernel/machine/tour/route.h"
#include "kernel/suite/strategies.h"

cm_status cover_begin(const request *request, suite *tests, cover_builder *builder) {
  *builder = (cover_builder){.tests = tests, .tours = {.arena = tests->arena}, .shortest = true};
  TRY(reachability_open(request, &builder->reach));
  TRY(reachability_explore(&builder->reach));
  TRY(reachability_report(&builder->reach));
  return keep_valid_tours(request, tests);
}

cm_status cover_open_goals(cover_builder *builder, goal_kind kind, goal_set *goals) {
  TRY(goals_open(&builder->reach, kind, goals));
  for (size_t i = 0; i < builder->tests->tests.count; i++)
    TRY(goals_mark(goals, &builder->tests->tests.items[i], &builder->fresh));
  for (size_t i = 0; i < builder->tours.tests.count; i++)
    TRY(goals_mark(goals, &builder->tours.tests.items[i], &builder->fresh));
  return goals_report(goals);
}

cm_status cover_add_tour(cover_builder *builder, goal_set *goals, const uint32_t *arcs,
                         size_t count) {
  arena *arena = builder->tours.arena;
  test tour = {.step_count = (uint32_t)count};
  ALLOC(arena, tour.steps, count);
  for (size_t i = 0; i < count; i++)
    tour.steps[i] = goals->labelled.arcs.items[arcs[i]].transition;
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
static cm_status relabel(goal_set *goals, routing_problem *problem) {
  uint32_t *numbers;
  ALLOC(problem->job->arena, numbers, goals->count);
  /* Every test has the state that it starts in, so that is a goal only if there is no other. */
  size_t start = goals->kind == GOAL_STATES ? goals->reach->states.root : goals->count;
  for (size_t goal = 0; goal < goals->count; goal++)
    numbers[goal] =
        goal_is_missing(goals, goal) && goal != start ? (uint32_t)problem->goal_count++ : NO_INDEX;
  if (!problem->goal_count && start < goals->count && goal_is_missing(goals, start))
    numbers[start] = (uint32_t)problem->goal_count++;
  graph *digraph = &goals->labelled;
  FOR_ARCS(step, digraph)
  step->goal = step->goal == NO_INDEX ? NO_INDEX : numbers[step->goal];
  return CM_OK;
}

/* The goals of the test at `arcs` that no chosen test has; `claims` holds for each goal the last
   `turn` that counted it, or NO_INDEX once it is reached for good. */
static uint32_t gain_of(const graph *digraph, const uint32_t *arcs, uint32_t *claims, uint32_t turn,
                        size_t *length) {
  uint32_t gain = 0;
  for (*length = 0; arcs[*length] != ROUTE_RESET; ++*length) {
    uint32_t goal = digraph->arcs.items[arcs[*length]].goal;
    if (goal != NO_INDEX && claims[goal] < turn) {
      claims[goal] = turn;
      gain++;
    }
  }
  return gain;
}

/* A test's gain only falls as others are chosen, so one that is still on top after a recount is
   the best. Tests that gain nothing are left out. */
static cm_status add_by_gain(cover_builder *builder, goal_set *goals,
                             const routing_problem *problem, const route *found) {
  arena *scratch = arena_child(problem->job->arena);
  NEED(scratch);
  uint32_t *claims, turn = 0;
  word_heap tests = {0}; /* what a test's gain falls short of the most, then where it starts */
  ALLOC(scratch, claims, problem->goal_count);
  for (size_t i = 0; i < found->count; i++)
    if (!i || found->items[i - 1] == ROUTE_RESET)
      TRY(heap_push(scratch, &tests, i));
  while (tests.count) {
    uint32_t start = (uint32_t)heap_pop(&tests);
    size_t length;
    uint32_t gain = gain_of(problem->digraph, found->items + start, claims, ++turn, &length);
    uint64_t rank = (uint64_t)(UINT32_MAX - gain) << 32 | start;
    if (gain && tests.count && rank > tests.items[0]) {
      TRY(heap_push(scratch, &tests, rank));
    } else if (gain) {
      gain_of(problem->digraph, found->items + start, claims, NO_INDEX, &length);
      TRY(cover_add_tour(builder, goals, found->items + start, length));
    }
  }
  arena_free(scratch);
  return CM_OK;
}

cm_status cover_missing_goals(cover_builder *builder, goal_set *goals) {
  const reachability *reach = &builder->reach;
  settings options = *reach->request->settings;
  routing_problem problem = {
      reach->job, &goals->labelled, 0, reach->max_length, rng_stream(options.seed, 0), 0};
  TRY(relabel(goals, &problem));
  if (problem.goal_count) {
    if (builder->searches++) { /* only the first search is the user's to lengthen */
      options.time = 0;
      options.effort = 0;
    }
    route found = {0};
    bool proven;
    TRY(shortest_route(&problem, &options, &found, &proven));
    builder->shortest = proven && builder->searches == 1;
    TRY(add_by_gain(builder, goals, &problem, &found));
  }
  for (size_t goal = 0; goal < goals->count; goal++)
    if (goal_is_missing(goals, goal))
      return fail(reach->job, CM_INTERNAL, "the suite misses one of the %s", goals->name);
  return CM_OK;
}

cm_status cover_end(cover_builder *builder) {
  TRY(add_with_data(builder->reach.request, &builder->tours, builder->tests));
  return verify_tests(&builder->reach, builder->tests);
}

static void summarize_cover(const cover_builder *builder, const goal_set *goals, size_t kept) {
  const reachability *reach = &builder->reach;
  size_t reached = 0, tours = builder->tours.tests.count;
  for (size_t goal = 0; goal < goals->count; goal++)
    reached += goals->reached[goal];
  if (builder->tests->tests.count > reach->request->settings->limit)
    return;
  if (goals->kind == GOAL_PAIRS && reached < goals->count)
    summarize(reach->job, "covers the %s possible pair%s", grouped(reached).text, plural(reached));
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
  TRY(cover_begin(request, tests, &builder));
  size_t kept = tests->tests.count;
  TRY(cover_open_goals(&builder, kind, &goals));
  TRY(cover_missing_goals(&builder, &goals));
  if (kind >= GOAL_PAIRS) {
    TRY(cover_open_goals(&builder, GOAL_TRANSITIONS, &leftovers));
    TRY(cover_missing_goals(&builder, &leftovers));
  }
  TRY(cover_end(&builder));
  summarize_cover(&builder, &goals, kept);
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
