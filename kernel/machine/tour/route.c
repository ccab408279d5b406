#include "kernel/machine/tour/route.h"

#include <assert.h>

#include "base/phase.h"
#include "kernel/machine/limits.h"

typedef struct route_search {
  routing_problem *problem;
  arena *scratch; /* cleared after each round */
  route *best;    /* empty at first */
  size_t bound;   /* no route costs less */
  size_t width;   /* of the next beam */
  uint64_t beam_work;
  size_t patience; /* of the local search after a restart */
} route_search;

cm_status route_admit(job *job, uint64_t cost) {
  if (cost <= LIMIT_SUITE_STEPS)
    return CM_OK;
  return refuse(job, NOWHERE,
                "the suite would have more than %s steps; choose a weaker strategy, or split the "
                "machine",
                grouped(LIMIT_SUITE_STEPS).text);
}

static cm_status offer(route_search *search, const route *found) {
  route *best = search->best;
  if (!found->count || (best->count && found->count >= best->count))
    return CM_OK;
  COPY_LIST(search->problem->job->arena, *best, *found);
  return CM_OK;
}

/* Replaces `found` with the postman's route through the arcs, cut to length. */
static cm_status join_by_postman(route_search *search, const index_list *required, route *found,
                                 size_t *bound) {
  route whole = {0};
  TRY(postman_route(search->problem, required, search->scratch, &whole, bound));
  *found = whole;
  if (search->problem->max_length != FAR || whole.count > *bound) {
    *found = (route){0};
    TRY(split_route(search->problem, &whole, search->scratch, found));
  }
  return offer(search, found);
}

/* For each goal, one of the route's arcs that reach it, at random. */
static cm_status choose_arcs(route_search *search, const route *found, index_list *chosen) {
  routing_problem *problem = search->problem;
  uint32_t *visits;
  ALLOC(search->scratch, visits, problem->goal_count);
  ALLOC(search->scratch, chosen->items, problem->goal_count);
  chosen->count = problem->goal_count;
  for (size_t i = 0; i < found->count; i++) {
    uint32_t step = found->items[i];
    uint32_t goal = step == ROUTE_RESET ? NO_INDEX : problem->digraph->arcs.items[step].goal;
    if (goal != NO_INDEX && rng_below(&problem->random, ++visits[goal]) == 0)
      chosen->items[goal] = step;
  }
  return CM_OK;
}

/* Keeps one arc for each goal and lets the postman join them anew, as long as that gains. */
static cm_status local_search(route_search *search, route found, size_t patience) {
  TRY(offer(search, &found));
  uint64_t stop = search->problem->work + ROUTE_WORK;
  size_t least = found.count, bound;
  for (size_t idle = 0; idle < patience && least > search->bound && search->problem->work < stop;
       idle++) {
    index_list chosen = {0};
    TRY(choose_arcs(search, &found, &chosen));
    TRY(join_by_postman(search, &chosen, &found, &bound));
    if (found.count < least) {
      least = found.count;
      idle = 0;
    }
  }
  return CM_OK;
}

static cm_status restart_greedily(route_search *search) {
  route found = {0}, trimmed = {0};
  TRY(nearest_neighbour_route(search->problem, search->scratch, &found));
  TRY(split_route(search->problem, &found, search->scratch, &trimmed));
  return local_search(search, trimmed, search->patience);
}

/* Beams get about half of the work, each twice as wide as the last. */
static bool beam_is_due(const route_search *search) {
  const routing_problem *problem = search->problem;
  uint64_t degree = problem->digraph->arcs.count / problem->digraph->by_depth.count + 1;
  uint64_t moves = search->width * search->best->count * degree;
  return problem->goal_count <= BEAM_MOST_GOALS && moves <= BEAM_MOST_MOVES &&
         moves <= BEAM_FREE_MOVES + problem->work / 8 &&
         search->beam_work <= problem->work / 2 + BEAM_FREE_MOVES;
}

static cm_status run_beam(route_search *search) {
  uint64_t before = search->problem->work;
  route found = {0};
  bool exact;
  TRY(beam_route(search->problem, search->width, search->best->count, search->scratch, &found,
                 &exact));
  search->width *= 2;
  search->beam_work += search->problem->work - before;
  if (exact)
    search->bound = found.count ? found.count : search->best->count;
  return found.count ? local_search(search, found, ROUTE_PATIENCE) : CM_OK;
}

/* Where each goal has one arc, the postman's route is the best, or else a bound on it. */
static cm_status start_exactly(route_search *search, bool *single) {
  const graph *digraph = search->problem->digraph;
  index_list required = {0};
  for (uint32_t i = 0; i < digraph->arcs.count; i++)
    if (digraph->arcs.items[i].goal != NO_INDEX)
      PUSH(search->scratch, required, i);
  *single = required.count == search->problem->goal_count;
  return *single ? join_by_postman(search, &required, &(route){0}, &search->bound) : CM_OK;
}

static cm_status run_round(anytime_search *rounds) {
  route_search *search = rounds->context;
  arena_clear(search->scratch);
  TRY(beam_is_due(search) ? run_beam(search) : restart_greedily(search));
  rounds->work = search->problem->work += ROUTE_ROUND_WORK;
  rounds->finished = search->best->count == search->bound;
  return CM_OK;
}

cm_status shortest_route(routing_problem *problem, search_budget *budget, route *best,
                         bool *proven) {
  route_search search = {problem, arena_child(problem->job->arena), best, problem->goal_count + 1,
                         .width = BEAM_FIRST_WIDTH};
  NEED(search.scratch);
  phase timed = phase_begin(problem->job, "first route");
  bool single;
  problem->stage = "finding a first route";
  TRY(start_exactly(&search, &single));
  search.patience = single ? 0 : ROUTE_PATIENCE;
  if (!single || (best->count > search.bound && problem->max_length != FAR))
    TRY(restart_greedily(&search));
  phase_end(&timed, problem->work, "%s steps and tests, and at least %s", grouped(best->count).text,
            grouped(search.bound).text);
  problem->stage = NULL;
  anytime_search rounds = {"shortening", &search,       run_round,
                           ROUTE_WORK,   problem->work, best->count == search.bound};
  TRY(search_in_rounds(problem->job, budget, &rounds));
  assert(best->count >= search.bound && best->items[best->count - 1] == ROUTE_RESET);
  *proven = rounds.finished;
  arena_free(search.scratch);
  return CM_OK;
}
