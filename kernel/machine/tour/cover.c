#include "kernel/machine/tour/cover.h"

#include "kernel/machine/tour/data.h"
#include "kernel/machine/tour/heap.h"
#include "kernel/machine/tour/kept.h"
#include "kernel/machine/tour/referee.h"
#include "kernel/machine/tour/route.h"
#include "kernel/suite/strategies.h"

cm_status campaign_begin(const request *request, suite *tests, campaign *plan) {
  *plan = (campaign){.tests = tests, .tours = {.arena = tests->arena}, .shortest = true};
  TRY(atlas_open(request, &plan->land));
  TRY(atlas_survey(&plan->land));
  TRY(atlas_report(&plan->land));
  return keep_valid_tours(request, tests);
}

cm_status campaign_aim(campaign *plan, goal_kind kind, goals *aims) {
  TRY(goals_open(&plan->land, kind, aims));
  for (size_t i = 0; i < plan->tests->tests.count; i++)
    TRY(goals_mark(aims, &plan->tests->tests.items[i], &plan->fresh));
  for (size_t i = 0; i < plan->tours.tests.count; i++)
    TRY(goals_mark(aims, &plan->tours.tests.items[i], &plan->fresh));
  return goals_report(aims);
}

cm_status campaign_add(campaign *plan, goals *aims, const uint32_t *arcs, size_t count) {
  arena *arena = plan->tours.arena;
  test tour = {.step_count = (uint32_t)count};
  ALLOC(arena, tour.steps, count);
  for (size_t i = 0; i < count; i++)
    tour.steps[i] = aims->labelled.arcs.items[arcs[i]].transition;
  TRY(goals_mark(aims, &tour, &plan->fresh));
  if (plan->land.request->settings->explain) {
    buffer purpose = {.arena = arena};
    for (size_t i = 0; i < plan->fresh.count; i++) {
      buffer_text(&purpose, i ? "\n" : "");
      put_goal(&purpose, aims, plan->fresh.items[i]);
    }
    NEED(tour.purpose = buffer_string(&purpose));
  }
  PUSH(arena, plan->tours.tests, tour);
  return CM_OK;
}

/* Leaves labels only for the missing goals, numbered without gaps. */
static cm_status relabel(goals *aims, errand *task) {
  uint32_t *numbers;
  ALLOC(task->job->arena, numbers, aims->count);
  /* Every test has the state that it starts in, so that is a goal only if there is no other. */
  size_t start = aims->kind == GOAL_STATES ? aims->land->states.root : aims->count;
  for (size_t goal = 0; goal < aims->count; goal++)
    numbers[goal] =
        goal_is_missing(aims, goal) && goal != start ? (uint32_t)task->goal_count++ : NO_INDEX;
  if (!task->goal_count && start < aims->count && goal_is_missing(aims, start))
    numbers[start] = (uint32_t)task->goal_count++;
  graph *places = &aims->labelled;
  for (arc *step = places->arcs.items; step < places->arcs.items + places->arcs.count; step++)
    step->goal = step->goal == NO_INDEX ? NO_INDEX : numbers[step->goal];
  return CM_OK;
}

/* The goals of the test at `arcs` that no chosen test has; `claims` holds for each goal the last
   `turn` that counted it, or NO_INDEX once it is reached for good. */
static uint32_t gain_of(const graph *places, const uint32_t *arcs, uint32_t *claims, uint32_t turn,
                        size_t *length) {
  uint32_t gain = 0;
  for (*length = 0; arcs[*length] != ROUTE_RESET; ++*length) {
    uint32_t goal = places->arcs.items[arcs[*length]].goal;
    if (goal != NO_INDEX && claims[goal] < turn) {
      claims[goal] = turn;
      gain++;
    }
  }
  return gain;
}

/* A test's gain only falls as others are chosen, so one that is still on top after a recount is
   the best. Tests that gain nothing are left out. */
static cm_status add_by_gain(campaign *plan, goals *aims, const errand *task, const route *found) {
  arena *scratch = arena_child(task->job->arena);
  NEED(scratch);
  uint32_t *claims, turn = 0;
  word_heap tests = {0}; /* what a test's gain falls short of the most, then where it starts */
  ALLOC(scratch, claims, task->goal_count);
  for (size_t i = 0; i < found->count; i++)
    if (!i || found->items[i - 1] == ROUTE_RESET)
      TRY(heap_push(scratch, &tests, i));
  while (tests.count) {
    uint32_t start = (uint32_t)heap_pop(&tests);
    size_t length;
    uint32_t gain = gain_of(task->places, found->items + start, claims, ++turn, &length);
    uint64_t rank = (uint64_t)(UINT32_MAX - gain) << 32 | start;
    if (gain && tests.count && rank > tests.items[0]) {
      TRY(heap_push(scratch, &tests, rank));
    } else if (gain) {
      gain_of(task->places, found->items + start, claims, NO_INDEX, &length);
      TRY(campaign_add(plan, aims, found->items + start, length));
    }
  }
  arena_free(scratch);
  return CM_OK;
}

cm_status campaign_cover(campaign *plan, goals *aims) {
  const atlas *land = &plan->land;
  settings options = *land->request->settings;
  errand task = {land->job, &aims->labelled, 0, land->max_length, rng_stream(options.seed, 0), 0};
  TRY(relabel(aims, &task));
  if (task.goal_count) {
    if (plan->searches++) { /* only the first search is the user's to lengthen */
      options.time = 0;
      options.effort = 0;
    }
    route found = {0};
    bool proven;
    TRY(shortest_route(&task, &options, &found, &proven));
    plan->shortest = proven && plan->searches == 1;
    TRY(add_by_gain(plan, aims, &task, &found));
  }
  for (size_t goal = 0; goal < aims->count; goal++)
    if (goal_is_missing(aims, goal))
      return fail(land->job, CM_INTERNAL, "the suite misses one of the %s", aims->name);
  return CM_OK;
}

cm_status campaign_end(campaign *plan) {
  TRY(add_with_data(plan->land.request, &plan->tours, plan->tests));
  return verify_tests(&plan->land, plan->tests);
}

static void summarize_cover(const campaign *plan, const goals *aims, size_t kept) {
  const atlas *land = &plan->land;
  size_t reached = 0, tours = plan->tours.tests.count;
  for (size_t goal = 0; goal < aims->count; goal++)
    reached += aims->reached[goal];
  if (plan->tests->tests.count > land->request->settings->limit)
    return;
  if (aims->kind == GOAL_PAIRS && reached < aims->count)
    summarize(land->job, "covers the %s possible pair%s", grouped(reached).text, plural(reached));
  else if (reached == aims->count && reached > 1)
    summarize(land->job, "covers all %s %s", grouped(reached).text, aims->name);
  else
    summarize(land->job, "covers %s of %s %s", grouped(reached).text, grouped(aims->count).text,
              aims->name);
  bool shortest = plan->shortest && !kept && !is_cut(&land->cut);
  if (plan->tests->tests.count > kept + tours && !kept)
    summarize(land->job, "%s %stour%s, repeated for %s data", grouped(tours).text,
              shortest ? "provably minimal " : "", plural(tours), tours == 1 ? "its" : "their");
  else
    plan->tests->minimal = shortest;
}

/* A transition may be in no pair or possible prime path, and still deserves a test. */
static cm_status cover(const request *request, goal_kind kind, suite *tests) {
  campaign plan;
  goals aims, leftovers;
  TRY(campaign_begin(request, tests, &plan));
  size_t kept = tests->tests.count;
  TRY(campaign_aim(&plan, kind, &aims));
  TRY(campaign_cover(&plan, &aims));
  if (kind >= GOAL_PAIRS) {
    TRY(campaign_aim(&plan, GOAL_TRANSITIONS, &leftovers));
    TRY(campaign_cover(&plan, &leftovers));
  }
  TRY(campaign_end(&plan));
  summarize_cover(&plan, &aims, kept);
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
