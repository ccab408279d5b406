#include "kernel/machine/tour/route.h"

#include "kernel/machine/tour/limits.h"
#include "kernel/suite/effort.h"

enum {
  DEFAULT_WORK = 40000000,
  ROUND_WORK = 4000, /* what a round costs before its first move */
  BEAM_GOALS = 1024, /* with more, a beam is too narrow to help */
  BEAM_MOVES =
      1 << 22, /* the most that one beam may be expected to make, which bounds its memory */
  FREE_MOVES = 1 << 15, /* a beam may make these however little has been done before */
  FIRST_WIDTH = 64,
  PATIENCE = 3 /* postman's tours in a row that gain nothing, before a fresh start */
};

typedef struct search {
  errand *task;
  arena *scratch; /* cleared after each round */
  route *best;    /* empty at first */
  size_t bound;   /* no route costs less */
  size_t width;   /* of the next beam */
  uint64_t beam_work;
} search;

cm_status route_admit(job *job, uint64_t cost) {
  if (cost <= LIMIT_SUITE_STEPS)
    return CM_OK;
  return refuse(job, NOWHERE,
                "the suite would have more than %s steps; choose a weaker strategy, or split the "
                "machine",
                grouped(LIMIT_SUITE_STEPS).text);
}

static cm_status offer(search *hunt, const route *found) {
  route *best = hunt->best;
  if (!found->count || (best->count && found->count >= best->count))
    return CM_OK;
  RESERVE(hunt->task->job->arena, *best, found->count);
  memcpy(best->items, found->items, found->count * sizeof *found->items);
  best->count = found->count;
  return CM_OK;
}

/* Replaces `found` with the postman's route through the arcs, cut to length. */
static cm_status deliver(search *hunt, const index_list *required, route *found, size_t *bound) {
  route whole = {0};
  TRY(postman_route(hunt->task, required, hunt->scratch, &whole, bound));
  *found = whole;
  if (hunt->task->max_length != FAR || whole.count > *bound) {
    *found = (route){0};
    TRY(split_route(hunt->task, &whole, hunt->scratch, found));
  }
  return offer(hunt, found);
}

/* For each goal, one of the route's arcs that reach it, at random. */
static cm_status choose_arcs(search *hunt, const route *found, index_list *chosen) {
  errand *task = hunt->task;
  uint32_t *visits;
  ALLOC(hunt->scratch, visits, task->goal_count);
  ALLOC(hunt->scratch, chosen->items, task->goal_count);
  chosen->count = task->goal_count;
  for (size_t i = 0; i < found->count; i++) {
    uint32_t step = found->items[i];
    uint32_t goal = step == ROUTE_RESET ? NO_INDEX : task->places->arcs.items[step].goal;
    if (goal != NO_INDEX && rng_below(&task->random, ++visits[goal]) == 0)
      chosen->items[goal] = step;
  }
  return CM_OK;
}

/* Keeps one arc for each goal and lets the postman join them anew, as long as that gains. */
static cm_status polish(search *hunt, route found, size_t patience) {
  TRY(offer(hunt, &found));
  uint64_t stop = hunt->task->work + DEFAULT_WORK;
  size_t least = found.count, bound;
  for (size_t idle = 0; idle < patience && least > hunt->bound && hunt->task->work < stop; idle++) {
    index_list chosen = {0};
    TRY(choose_arcs(hunt, &found, &chosen));
    TRY(deliver(hunt, &chosen, &found, &bound));
    if (found.count < least) {
      least = found.count;
      idle = 0;
    }
  }
  return CM_OK;
}

static cm_status start_afresh(search *hunt, size_t patience) {
  route found = {0}, trimmed = {0};
  TRY(greedy_route(hunt->task, hunt->scratch, &found));
  TRY(split_route(hunt->task, &found, hunt->scratch, &trimmed));
  return polish(hunt, trimmed, patience);
}

/* Beams get about half of the work, each twice as wide as the last. */
static bool beam_is_due(const search *hunt) {
  const errand *task = hunt->task;
  uint64_t degree = task->places->arcs.count / task->places->by_depth.count + 1;
  uint64_t moves = hunt->width * hunt->best->count * degree;
  return task->goal_count <= BEAM_GOALS && moves <= BEAM_MOVES &&
         moves <= FREE_MOVES + task->work / 8 && hunt->beam_work <= task->work / 2 + FREE_MOVES;
}

static cm_status cast_beam(search *hunt) {
  uint64_t before = hunt->task->work;
  route found = {0};
  bool exact;
  TRY(beam_route(hunt->task, hunt->width, hunt->best->count, hunt->scratch, &found, &exact));
  hunt->width *= 2;
  hunt->beam_work += hunt->task->work - before;
  if (exact)
    hunt->bound = found.count ? found.count : hunt->best->count;
  return found.count ? polish(hunt, found, PATIENCE) : CM_OK;
}

/* Where each goal has one arc, the postman's route is the best, or else a bound on it. */
static cm_status start_exactly(search *hunt, bool *single) {
  const graph *places = hunt->task->places;
  index_list required = {0};
  for (uint32_t i = 0; i < places->arcs.count; i++)
    if (places->arcs.items[i].goal != NO_INDEX)
      PUSH(hunt->scratch, required, i);
  *single = required.count == hunt->task->goal_count;
  return *single ? deliver(hunt, &required, &(route){0}, &hunt->bound) : CM_OK;
}

cm_status shortest_route(errand *task, const settings *settings, route *best, bool *proven) {
  search hunt = {task, arena_child(task->job->arena), best, task->goal_count + 1, FIRST_WIDTH, 0};
  NEED(hunt.scratch);
  allowance allowed = allowance_of(settings);
  bool single;
  TRY(start_exactly(&hunt, &single));
  size_t patience = single ? 0 : PATIENCE;
  if (!single || (best->count > hunt.bound && task->max_length != FAR))
    TRY(start_afresh(&hunt, patience));
  while (best->count > hunt.bound && allowance_covers(&allowed, task->work, DEFAULT_WORK)) {
    TRY(progress(task->job, "shortening", allowance_used(&allowed, task->work, DEFAULT_WORK)));
    arena_clear(hunt.scratch);
    TRY(beam_is_due(&hunt) ? cast_beam(&hunt) : start_afresh(&hunt, patience));
    task->work += ROUND_WORK;
  }
  *proven = best->count == hunt.bound;
  allowance_summarize(task->job, &allowed);
  arena_free(hunt.scratch);
  return CM_OK;
}
