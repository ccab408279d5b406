/* The nearest-neighbour heuristic: each test goes on to the closest goal that is still open. */
#include "kernel/machine/tour/route.h"

enum { GOALS_BETWEEN_REPORTS = 256 }; /* of progress */

typedef struct bfs_label {
  uint32_t search; /* the last one that came here */
  uint32_t distance, way_in;
} bfs_label;

typedef struct nearest_neighbour {
  routing_problem *problem;
  arena *arena;
  route *found;
  bool *reached; /* for each goal */
  size_t left;
  uint32_t at, length; /* of the test at hand */
  size_t shallowest;   /* within `by_depth`: no node before it has an arc with an open goal */
  uint32_t searches, *queue;
  bfs_label *visits;
} nearest_neighbour;

static bool is_open(const nearest_neighbour *walk, const arc *step) {
  return step->goal != NO_INDEX && !walk->reached[step->goal];
}

static uint32_t shallowest_open(nearest_neighbour *walk) {
  const graph *digraph = walk->problem->digraph;
  for (;; walk->shallowest++) {
    const uint32_t *first = digraph->first_out + digraph->by_depth.items[walk->shallowest];
    for (uint32_t i = first[0]; i < first[1]; i++)
      if (is_open(walk, &digraph->arcs.items[i]))
        return i;
  }
}

/* An open arc no further than `radius` that the test has room for, or NO_INDEX. */
static uint32_t nearest_open(nearest_neighbour *walk, uint32_t radius) {
  routing_problem *problem = walk->problem;
  const graph *digraph = problem->digraph;
  uint64_t stop = problem->work + MAX(NEAREST_WORK / problem->goal_count, NEAREST_LEAST_WORK);
  walk->queue[0] = walk->at;
  walk->visits[walk->at] = (bfs_label){++walk->searches, 0, NO_INDEX};
  for (size_t head = 0, count = 1; head < count && problem->work < stop; head++) {
    uint32_t at = walk->queue[head], distance = walk->visits[at].distance;
    uint32_t first = digraph->first_out[at], degree = digraph->first_out[at + 1] - first;
    uint32_t turn = rng_below(&problem->random, degree);
    for (uint32_t i = 0; i < degree && distance <= radius; i++, problem->work++) {
      uint32_t index = first + (i + turn < degree ? i + turn : i + turn - degree);
      const arc *step = &digraph->arcs.items[index];
      if (walk->length + distance + 1 + digraph->nodes.items[step->to].to_end > problem->max_length)
        continue;
      if (is_open(walk, step))
        return index;
      if (walk->visits[step->to].search != walk->searches) {
        walk->visits[step->to] = (bfs_label){walk->searches, distance + 1, index};
        walk->queue[count++] = step->to;
      }
    }
  }
  return NO_INDEX;
}

/* Accounts for the arcs that the route has gained since it was `start` long. */
static cm_status advance(nearest_neighbour *walk, size_t start) {
  for (size_t i = start; i < walk->found->count; i++) {
    const arc *step = &walk->problem->digraph->arcs.items[walk->found->items[i]];
    if (is_open(walk, step)) {
      walk->reached[step->goal] = true;
      walk->left--;
    }
    walk->at = step->to;
    walk->length++;
  }
  return route_admit(walk->problem->job, walk->found->count);
}

static cm_status go_near(nearest_neighbour *walk, uint32_t target) {
  const arc *arcs = walk->problem->digraph->arcs.items;
  route *found = walk->found;
  size_t start = found->count, end = start + walk->visits[arcs[target].from].distance + 1;
  RESERVE(walk->arena, *found, end);
  found->count = end;
  for (uint32_t step = target; end > start; step = walk->visits[arcs[step].from].way_in)
    found->items[--end] = step;
  return advance(walk, start);
}

static cm_status go_from_root(nearest_neighbour *walk, uint32_t target) {
  const graph *digraph = walk->problem->digraph;
  size_t start = walk->found->count;
  TRY(append_way_in(walk->arena, digraph, digraph->arcs.items[target].from, walk->found));
  PUSH(walk->arena, *walk->found, target);
  return advance(walk, start);
}

static cm_status end_test(nearest_neighbour *walk) {
  size_t start = walk->found->count;
  TRY(append_way_out(walk->arena, walk->problem->digraph, walk->at, walk->found));
  TRY(advance(walk, start));
  PUSH(walk->arena, *walk->found, ROUTE_RESET);
  walk->at = walk->problem->digraph->root;
  walk->length = 0;
  return CM_OK;
}

cm_status nearest_neighbour_route(routing_problem *problem, arena *arena, route *found) {
  const graph *digraph = problem->digraph;
  nearest_neighbour walk = {problem, arena, found, .left = problem->goal_count,
                            .at = digraph->root};
  ALLOC(arena, walk.reached, problem->goal_count);
  ALLOC(arena, walk.queue, digraph->nodes.count);
  ALLOC(arena, walk.visits, digraph->nodes.count);
  problem->work += digraph->nodes.count + digraph->arcs.count;
  while (walk.left) {
    uint32_t fresh = shallowest_open(&walk);
    uint32_t by_reset = digraph->nodes.items[walk.at].to_end + 1 +
                        digraph->nodes.items[digraph->arcs.items[fresh].from].depth;
    uint32_t near = nearest_open(&walk, by_reset);
    if (near != NO_INDEX)
      TRY(go_near(&walk, near));
    else
      TRY(walk.length ? end_test(&walk) : go_from_root(&walk, fresh));
    TRY(walk.left % GOALS_BETWEEN_REPORTS ? job_poll(problem->job) : route_poll(problem));
  }
  return walk.length ? end_test(&walk) : CM_OK;
}
