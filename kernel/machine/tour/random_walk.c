/* Walks that follow the transitions' weights. */
#include "base/random.h"
#include "kernel/machine/data.h"
#include "kernel/machine/strategies.h"
#include "kernel/machine/tour/cover.h"
#include "kernel/machine/tour/route.h"

enum {
  SHORTEST_DEFAULT_LENGTH = 20,
  IDLE_WALKS = 200,         /* in a row that gain nothing, before chance is given up on ... */
  STEPS_OF_CHANCE = 1 << 21 /* ... or so many steps in all; neither applies under --limit */
};

typedef struct random_walk {
  const machine *machine;
  const graph *digraph;
  bool has_exits;
  arena *arena;
  index_list arcs; /* of the last walk */
} random_walk;

static double unit_interval(rng *random) { return (double)(rng_next(random) >> 11) * 0x1p-53; }

/* Draws a transition by weight, then one of its arcs evenly, among those that leave a way to end
   within `room` steps. Weight 0 is drawn only if there is nothing else. NO_INDEX if none fits. */
static uint32_t draw_arc(const random_walk *walk, uint32_t at, uint32_t room, rng *random,
                         uint32_t *choices) {
  const graph *digraph = walk->digraph;
  uint32_t drawn = NO_INDEX, last = NO_INDEX, alike = 0;
  double total = 0;
  bool leads = false;
  *choices = 0;
  for (uint32_t i = digraph->first_out[at]; i < digraph->first_out[at + 1]; i++) {
    const arc *step = &digraph->arcs.items[i];
    if (digraph->nodes.items[step->to].to_end >= room)
      continue;
    if (step->transition != last) {
      double weight = walk->machine->transitions.items[step->transition].weight;
      total += weight;
      ++*choices;
      leads = total > 0 ? unit_interval(random) * total < weight : rng_below(random, *choices) == 0;
      last = step->transition;
      alike = 0;
    }
    if (leads && rng_below(random, ++alike) == 0)
      drawn = i;
  }
  return drawn;
}

/* In an exit that has ways out, ending is one more choice among them. */
static cm_status draw_walk(random_walk *walk, uint32_t length, rng random) {
  walk->arcs.count = 0;
  for (uint32_t at = walk->digraph->root, choices;;) {
    uint32_t next = draw_arc(walk, at, length - (uint32_t)walk->arcs.count, &random, &choices);
    bool may_end = walk->has_exits && walk->arcs.count && walk->digraph->nodes.items[at].final;
    if (next == NO_INDEX || (may_end && rng_below(&random, choices + 1) == 0))
      return CM_OK;
    PUSH(walk->arena, walk->arcs, next);
    at = walk->digraph->arcs.items[next].to;
  }
}

/* Twice what the transition that is hardest to take needs. */
static cm_status default_length(const goal_set *goals, uint32_t *length) {
  const graph *digraph = &goals->labelled;
  uint32_t *needs;
  ALLOC(goals->reach->job->arena, needs, goals->count);
  FOR_ARCS(step, digraph)
  if (!needs[step->goal] || shortest_through(digraph, step) < needs[step->goal])
    needs[step->goal] = shortest_through(digraph, step);
  *length = SHORTEST_DEFAULT_LENGTH;
  for (size_t goal = 0; goal < goals->count; goal++)
    *length = MAX(*length, 2 * needs[goal]);
  return CM_OK;
}

static size_t count_missing(const goal_set *goals) {
  size_t missing = 0;
  for (size_t goal = 0; goal < goals->count; goal++)
    missing += goal_is_missing(goals, goal);
  return missing;
}

static cm_status walk_until_covered(cover_builder *builder, goal_set *goals) {
  const reachability *reach = &builder->reach;
  const settings *settings = reach->request->settings;
  random_walk walk = {reach->machine, &goals->labelled, reach->has_exits, reach->job->arena, {0}};
  uint32_t length = reach->max_length;
  if (length == FAR)
    TRY(default_length(goals, &length));
  if (!reach->has_exits)
    TRY(route_admit(reach->job, length));
  size_t missing = count_missing(goals), idle = 0, steps = 0, kept = builder->tests->tests.count;
  for (size_t count = kept; missing && count < settings->limit; count++) {
    if (settings->limit == UINT64_MAX && (idle == IDLE_WALKS || steps > STEPS_OF_CHANCE))
      break;
    TRY(draw_walk(&walk, length, rng_stream(settings->seed, count)));
    TRY(cover_add_tour(builder, goals, walk.arcs.items, walk.arcs.count));
    missing -= builder->fresh.count;
    idle = builder->fresh.count ? 0 : idle + 1;
    steps += walk.arcs.count;
    TRY(route_admit(reach->job, steps));
  }
  return CM_OK;
}

cm_status machine_random(const request *request, suite *tests) {
  job *job = request->job;
  uint64_t limit = request->settings->limit, kept = tests->tests.count;
  cover_builder builder;
  goal_set goals;
  TRY(cover_begin(request, GOAL_TRANSITIONS, tests, &builder));
  TRY(cover_open_goals(&builder, GOAL_TRANSITIONS, &goals));
  TRY(walk_until_covered(&builder, &goals));
  size_t missing = count_missing(&goals);
  if (missing && limit == UINT64_MAX) {
    TRY(cover_missing_goals(&builder, &goals));
    summarize(job, "steered to %s transition%s that chance did not reach", grouped(missing).text,
              plural(missing));
  }
  TRY(cover_end(&builder));
  if (missing && limit != UINT64_MAX) {
    tests->certificate = "--limit ended the walks";
    tests->tests.count = MIN(tests->tests.count, MAX(limit, kept));
    warn(job, "limit", NOWHERE, "--limit ends the walks with %s of %s transitions uncovered",
         grouped(missing).text, grouped(goals.count).text);
  }
  return CM_OK;
}

cm_status machine_sample(const request *request, const suite *like, uint64_t seed, suite *tests) {
  reachability reach;
  goal_set goals;
  data_planner *planner;
  TRY(reachability_open(request, &reach));
  TRY(reachability_explore(&reach));
  TRY(goals_open(&reach, GOAL_TRANSITIONS, &goals));
  TRY(planner_open(&reach, SUITE_ARRAYS, &planner));
  random_walk walk = {reach.machine, &goals.labelled, reach.has_exits, request->job->arena, {0}};
  const graph *digraph = &goals.labelled;
  uint64_t budget = 0, spent = 0;
  uint32_t shortest = FAR;
  for (size_t i = 0; i < like->tests.count; i++)
    budget += like->tests.items[i].step_count + 1;
  FOR_ARCS_FROM(step, digraph, digraph->root)
  shortest = MIN(shortest, shortest_through(digraph, step));
  for (size_t i = 0; spent < budget && shortest < FAR; i++) {
    rng random = rng_stream(seed, i);
    uint32_t length = like->tests.items[i % like->tests.count].step_count;
    TRY(draw_walk(&walk, MAX(MIN(length, reach.max_length), shortest),
                  rng_stream(rng_next(&random), 0)));
    test sample = {.steps = walk.arcs.items, .step_count = (uint32_t)walk.arcs.count};
    for (size_t step = 0; step < sample.step_count; step++)
      sample.steps[step] = digraph->arcs.items[walk.arcs.items[step]].transition;
    const suite *rows;
    TRY(tour_rows(planner, &sample, &rows));
    sample.cells = rows->tests.items[rng_below(&random, rows->tests.count)].cells;
    TRY(suite_add_copy(tests, &sample));
    spent += sample.step_count + 1;
    TRY(job_poll(request->job));
  }
  return CM_OK;
}
