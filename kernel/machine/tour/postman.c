/* Edmonds and Johnson's postman tour. Every final node leads to one further node, the end, and the
   end leads back to the root, so that all tests together are one circuit. */
#include <assert.h>

#include "kernel/machine/tour/min_cost_flow.h"
#include "kernel/machine/tour/route.h"

#include "base/union_find.h"

typedef struct postman {
  routing_problem *problem;
  arena *scratch;
  graph network; /* an arc's `transition` is its index in the problem's graph, if it is there */
  uint32_t end;
  bool *required;  /* for each arc of the problem's graph */
  uint64_t *flows; /* for each arc of the network, how often it is taken */
  int64_t *excess, *potentials;
} postman;

static cm_status build_network(postman *post) {
  const graph *digraph = post->problem->digraph;
  graph *network = &post->network;
  *network = (graph){.arena = post->scratch, .root = digraph->root};
  post->end = (uint32_t)digraph->nodes.count;
  RESERVE(post->scratch, network->arcs, digraph->arcs.count + post->end + 1);
  for (uint32_t i = 0; i < digraph->arcs.count; i++)
    PUSH(post->scratch, network->arcs,
         (arc){digraph->arcs.items[i].from, digraph->arcs.items[i].to, i, NO_INDEX});
  for (uint32_t i = 0; i <= post->end; i++) {
    PUSH(post->scratch, network->nodes, (node){0});
    if (i < post->end && digraph->nodes.items[i].final && digraph->nodes.items[i].depth != FAR)
      PUSH(post->scratch, network->arcs, (arc){i, post->end, NO_INDEX, NO_INDEX});
  }
  PUSH(post->scratch, network->arcs, (arc){post->end, digraph->root, NO_INDEX, NO_INDEX});
  ALLOC(post->scratch, post->flows, network->arcs.count);
  ALLOC(post->scratch, post->potentials, network->nodes.count);
  ALLOC(post->scratch, post->excess, network->nodes.count);
  post->problem->work += 8 * network->arcs.count;
  return graph_finish(network);
}

static bool is_required(const postman *post, const arc *step) {
  return step->transition == NO_INDEX ? step->from == post->end : post->required[step->transition];
}

/* It goes on from the flows of the last call, since that was for nearly the same arcs. */
static cm_status balance(postman *post, uint64_t *cost) {
  const graph *network = &post->network;
  for (size_t i = 0; i < network->arcs.count; i++) {
    const arc *step = &network->arcs.items[i];
    if (!is_required(post, step))
      continue;
    if (post->flows[i]) {
      post->flows[i]--;
    } else {
      post->excess[step->to]++;
      post->excess[step->from]--;
    }
  }
  TRY(balance_flow(post->problem, network, post->end, post->excess, post->potentials, post->flows));
  for (size_t i = 0; i < network->nodes.count; i++)
    assert(post->excess[i] == 0);
  *cost = 0;
  for (size_t i = 0; i < network->arcs.count; i++) {
    post->flows[i] += is_required(post, &network->arcs.items[i]);
    *cost += network->arcs.items[i].to == post->end ? 0 : post->flows[i];
  }
  return route_admit(post->problem->job, *cost);
}

/* Requires a way from the root into each cycle that stands apart. */
static cm_status join_cycles(postman *post, bool by_flow, bool *whole) {
  const graph *network = &post->network, *digraph = post->problem->digraph;
  uint32_t *cycles = identity_indexes(post->scratch, network->nodes.count);
  NEED(cycles);
  bool *busy;
  ALLOC(post->scratch, busy, network->nodes.count);
  for (size_t i = 0; i < network->arcs.count; i++) {
    const arc *step = &network->arcs.items[i];
    if (by_flow ? post->flows[i] > 0 : is_required(post, step)) {
      set_unite(cycles, step->from, step->to);
      busy[step->from] = busy[step->to] = true;
    }
  }
  *whole = true;
  for (size_t i = 0; i < digraph->by_depth.count; i++) {
    uint32_t at = digraph->by_depth.items[i];
    if (!busy[at] || set_find(cycles, at) == set_find(cycles, digraph->root))
      continue;
    *whole = false;
    while (set_find(cycles, at) != set_find(cycles, digraph->root)) {
      uint32_t way_in = digraph->nodes.items[at].way_in;
      post->required[way_in] = true;
      set_unite(cycles, at, digraph->arcs.items[way_in].from);
      at = digraph->arcs.items[way_in].from;
    }
  }
  return CM_OK;
}

/* Hierholzer's circuit, from the end and back. Arcs are settled last to first, so the route is
   filled from its back. */
static cm_status trace_circuit(postman *post, route *found) {
  const graph *network = &post->network;
  uint32_t *cursors =
      arena_copy(post->scratch, network->first_out, network->nodes.count, sizeof *cursors);
  NEED(cursors);
  index_list trail = {0};
  size_t unfilled = found->count;
  for (uint32_t at = post->end;;) {
    while (cursors[at] < network->first_out[at + 1] && !post->flows[cursors[at]])
      cursors[at]++;
    if (cursors[at] < network->first_out[at + 1]) {
      PUSH(post->scratch, trail, cursors[at]);
      post->flows[cursors[at]]--;
      at = network->arcs.items[cursors[at]].to;
    } else if (trail.count) {
      const arc *step = &network->arcs.items[trail.items[--trail.count]];
      if (step->from != post->end)
        found->items[--unfilled] = step->to == post->end ? ROUTE_RESET : step->transition;
      at = step->from;
    } else {
      break;
    }
  }
  return unfilled ? fail(post->problem->job, CM_INTERNAL, "the postman's tour is not one circuit")
                  : CM_OK;
}

cm_status postman_route(routing_problem *problem, const index_list *required, arena *arena,
                        route *found, size_t *bound) {
  postman post = {.problem = problem, .scratch = arena_child(arena)};
  NEED(post.scratch);
  ALLOC(post.scratch, post.required, problem->digraph->arcs.count);
  for (size_t i = 0; i < required->count; i++)
    post.required[required->items[i]] = true;
  TRY(build_network(&post));
  uint64_t cost;
  TRY(balance(&post, &cost));
  *bound = cost;
  for (size_t round = 0;; round++) {
    bool whole;
    TRY(join_cycles(&post, true, &whole));
    if (whole)
      break;
    if (round == POSTMAN_JOINING_ROUNDS)
      TRY(join_cycles(&post, false, &whole));
    TRY(balance(&post, &cost));
  }
  ALLOC(arena, found->items, cost);
  found->count = found->capacity = cost;
  TRY(trace_circuit(&post, found));
  problem->work += 4 * cost;
  arena_free(post.scratch);
  return CM_OK;
}
