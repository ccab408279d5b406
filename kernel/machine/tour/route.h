/* Short sets of tests that take an arc of every goal: a directed postman's problem if each goal
   has one arc, and a hard one otherwise. */
#pragma once

#include "base/random.h"
#include "kernel/machine/graph.h"
#include "kernel/machine/tour/knobs.h"
#include "kernel/suite/effort.h"

/* The arcs of one test after another, each test followed by ROUTE_RESET. So a route's count is its
   cost: steps plus tests. */
typedef index_list route;

#define ROUTE_RESET NO_INDEX

typedef struct routing_problem {
  job *job;
  const graph *digraph; /* trimmed to `max_length`; its goals are numbered without gaps */
  size_t goal_count;
  uint32_t max_length; /* or FAR */
  rng random;
  uint64_t work;     /* in arcs looked at, or the like */
  const char *stage; /* to report while no round of the search does; else NULL */
} routing_problem;

static inline cm_status route_poll(const routing_problem *problem) {
  return problem->stage ? progress(problem->job, problem->stage, -1) : job_poll(problem->job);
}

/* Searches as long as the budget allows; the route is in the job's arena. */
cm_status shortest_route(routing_problem *problem, search_budget *budget, route *best,
                         bool *proven);

/* Its parts follow. Each appends to an empty route, in `arena`. */

/* Always heads for the nearest goal. */
cm_status nearest_neighbour_route(routing_problem *problem, arena *arena, route *found);

/* Takes all `required` arcs, however long its tests get. No route that takes them all costs less
   than `bound`, and this one meets it unless they lie in separate cycles. */
cm_status postman_route(routing_problem *problem, const index_list *required, arena *arena,
                        route *found, size_t *bound);

/* Cuts a route into tests that keep to the length, in the cheapest way. */
cm_status split_route(routing_problem *problem, const route *whole, arena *arena, route *found);

/* Looks for a route that costs less than `ceiling`, keeping `width` partial routes of each cost.
   If that was room for all, it is `exact`: its route is the best, or there is none. */
cm_status beam_route(routing_problem *problem, size_t width, size_t ceiling, arena *arena,
                     route *found, bool *exact);

/* Refuses a route that would cost this much, if that is past the limit. */
cm_status route_admit(job *job, uint64_t cost);
