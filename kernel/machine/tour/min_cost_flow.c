#include "kernel/machine/tour/min_cost_flow.h"

#include <assert.h>

#include "base/heap.h"

/* An arc without slack, as seen from one of its ends; `back` from its head. */
typedef struct admissible_arc {
  uint32_t to, arc;
  bool back;
} admissible_arc;

typedef struct flow_solver {
  const graph *network;
  arena *scratch;
  uint32_t free_node;
  int64_t *excess, *potentials;
  uint64_t *flows;
  uint32_t *labels;   /* distances: by cost from the excess, or later by moves to the lack */
  uint32_t *cursors;  /* for each node, the first move that may still lead somewhere */
  uint32_t *nodes;    /* a queue, or later the path at hand */
  size_t level_count; /* of the nodes there that are as near as the one being settled */
  word_heap heap;
  LIST(admissible_arc) admissible; /* under the present potentials, node by node */
  uint32_t *first_admissible;
} flow_solver;

/* Its cost less the rise in potential. An arc that has flow has none, nor has the way back. */
static int64_t slack_of(const flow_solver *flow, uint32_t index) {
  const arc *step = &flow->network->arcs.items[index];
  return (step->to != flow->free_node) + flow->potentials[step->from] - flow->potentials[step->to];
}

/* Most arcs that matter have no slack, and their heads need no place in the heap. */
static cm_status relax(flow_solver *flow, uint32_t to, uint32_t distance, int64_t slack) {
  if (distance + slack >= flow->labels[to])
    return CM_OK;
  flow->labels[to] = (uint32_t)(distance + slack);
  if (slack)
    return heap_push(flow->scratch, &flow->heap, (uint64_t)flow->labels[to] << 32 | to);
  flow->nodes[flow->level_count++] = to;
  return CM_OK;
}

/* Raises the potentials until a way without slack leads from the excess to every node. */
static cm_status raise_potentials(flow_solver *flow) {
  const graph *network = flow->network;
  size_t count = network->nodes.count;
  for (uint32_t i = 0; i < count; i++) {
    flow->labels[i] = flow->excess[i] > 0 ? 0 : FAR;
    if (flow->excess[i] > 0)
      flow->nodes[flow->level_count++] = i;
  }
  while (flow->level_count || flow->heap.count) {
    uint64_t top = flow->level_count ? flow->nodes[--flow->level_count] : heap_pop(&flow->heap);
    uint32_t at = (uint32_t)top, distance = flow->labels[at];
    if (top >> 32 > distance)
      continue;
    for (uint32_t i = network->first_out[at]; i < network->first_out[at + 1]; i++)
      TRY(relax(flow, network->arcs.items[i].to, distance, slack_of(flow, i)));
    for (uint32_t i = network->first_in[at]; i < network->first_in[at + 1]; i++)
      if (flow->flows[network->incoming[i]])
        TRY(relax(flow, network->arcs.items[network->incoming[i]].from, distance, 0));
  }
  for (size_t i = 0; i < count; i++)
    flow->potentials[i] += flow->labels[i] == FAR ? 0 : flow->labels[i];
  return CM_OK;
}

/* They are few, and many blocking flows pass over them before the potentials change. */
static cm_status list_admissible_arcs(flow_solver *flow) {
  const graph *network = flow->network;
  flow->admissible.count = 0;
  for (uint32_t at = 0; at < network->nodes.count; at++) {
    for (uint32_t i = network->first_out[at]; i < network->first_out[at + 1]; i++)
      if (!slack_of(flow, i))
        PUSH(flow->scratch, flow->admissible,
             (admissible_arc){network->arcs.items[i].to, i, false});
    for (uint32_t i = network->first_in[at]; i < network->first_in[at + 1]; i++) {
      uint32_t index = network->incoming[i];
      if (!slack_of(flow, index))
        PUSH(flow->scratch, flow->admissible,
             (admissible_arc){network->arcs.items[index].from, index, true});
    }
    flow->first_admissible[at + 1] = (uint32_t)flow->admissible.count;
  }
  return CM_OK;
}

/* The searches run against the flow, from the nodes that lack it. The potentials lead from the
   excess to every node, but few nodes lead on to a lack, and the fewer the less of it is left. */
static bool is_open(const flow_solver *flow, admissible_arc move) {
  return move.back || flow->flows[move.arc];
}

/* Numbers the nodes by their moves from the lack. True if one in excess is met. */
static bool build_level_graph(flow_solver *flow) {
  size_t count = 0;
  bool supplied = false;
  for (uint32_t i = 0; i < flow->network->nodes.count; i++) {
    flow->labels[i] = flow->excess[i] < 0 ? 0 : FAR;
    if (flow->excess[i] < 0)
      flow->nodes[count++] = i;
  }
  for (size_t head = 0; head < count; head++) {
    uint32_t at = flow->nodes[head];
    supplied = supplied || flow->excess[at] > 0;
    flow->cursors[at] = flow->first_admissible[at];
    for (uint32_t i = flow->first_admissible[at]; i < flow->first_admissible[at + 1]; i++) {
      admissible_arc next = flow->admissible.items[i];
      if (flow->labels[next.to] == FAR && is_open(flow, next)) {
        flow->labels[next.to] = flow->labels[at] + 1;
        flow->nodes[count++] = next.to;
      }
    }
  }
  return supplied;
}

/* Draws all that it can along the path, whose moves are its nodes' cursors. */
static void augment(flow_solver *flow, size_t length) {
  const uint32_t *path = flow->nodes;
  uint64_t amount = (uint64_t)MIN(-flow->excess[path[0]], flow->excess[path[length]]);
  for (size_t i = 0; i < length; i++) {
    admissible_arc next = flow->admissible.items[flow->cursors[path[i]]];
    if (!next.back)
      amount = MIN(amount, flow->flows[next.arc]);
  }
  assert(amount > 0);
  for (size_t i = 0; i < length; i++) {
    admissible_arc next = flow->admissible.items[flow->cursors[path[i]]];
    flow->flows[next.arc] += next.back ? amount : 0 - amount;
  }
  flow->excess[path[0]] += (int64_t)amount;
  flow->excess[path[length]] -= (int64_t)amount;
}

static void draw_blocking_flow(flow_solver *flow, uint32_t sink) {
  size_t length = 0;
  flow->nodes[0] = sink;
  while (flow->excess[sink] < 0) {
    uint32_t at = flow->nodes[length];
    if (flow->excess[at] > 0) {
      augment(flow, length);
      length = 0;
    } else if (flow->cursors[at] < flow->first_admissible[at + 1]) {
      admissible_arc next = flow->admissible.items[flow->cursors[at]];
      if (flow->labels[next.to] == flow->labels[at] + 1 && is_open(flow, next))
        flow->nodes[++length] = next.to;
      else
        flow->cursors[at]++;
    } else if (length) {
      flow->cursors[flow->nodes[--length]]++;
    } else {
      break;
    }
  }
}

static bool is_balanced(const flow_solver *flow) {
  for (size_t i = 0; i < flow->network->nodes.count; i++)
    if (flow->excess[i])
      return false;
  return true;
}

cm_status balance_flow(routing_problem *problem, const graph *network, uint32_t free_node,
                       int64_t *excess, int64_t *potentials, uint64_t *flows) {
  size_t count = network->nodes.count;
  flow_solver flow = {
      network, arena_child(problem->job->arena), free_node, excess, potentials, .flows = flows};
  NEED(flow.scratch);
  ALLOC(flow.scratch, flow.labels, count);
  ALLOC(flow.scratch, flow.cursors, count);
  ALLOC(flow.scratch, flow.nodes, count);
  ALLOC(flow.scratch, flow.first_admissible, count + 1);
  for (bool moved = true; moved && !is_balanced(&flow);) {
    TRY(raise_potentials(&flow));
    TRY(list_admissible_arcs(&flow));
    for (moved = false; build_level_graph(&flow); moved = true) {
      for (uint32_t sink = 0; sink < count; sink++)
        draw_blocking_flow(&flow, sink);
      problem->work += 6 * (network->arcs.count + count);
      TRY(route_poll(problem));
    }
  }
  arena_free(flow.scratch);
  return CM_OK;
}
