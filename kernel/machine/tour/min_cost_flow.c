#include "kernel/machine/tour/min_cost_flow.h"

#include <assert.h>

#include "base/heap.h"

/* A residual arc without slack. One that goes back is open only while its arc has flow. */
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
  uint32_t *labels;  /* distances from the nodes in excess: by cost, or later by moves */
  uint32_t *cursors; /* for each node, the first move that may still lead somewhere */
  uint32_t *nodes;   /* a queue, or later the path at hand */
  word_heap heap;
  LIST(admissible_arc) admissible; /* under the present potentials, node by node */
  uint32_t *first_admissible;
} flow_solver;

/* Its cost less the rise in potential. An arc that has flow has none, nor has the way back. */
static int64_t slack_of(const flow_solver *flow, uint32_t index) {
  const arc *step = &flow->network->arcs.items[index];
  return (step->to != flow->free_node) + flow->potentials[step->from] - flow->potentials[step->to];
}

static cm_status relax(flow_solver *flow, uint32_t to, int64_t distance) {
  if (distance >= flow->labels[to])
    return CM_OK;
  flow->labels[to] = (uint32_t)distance;
  return heap_push(flow->scratch, &flow->heap, (uint64_t)distance << 32 | to);
}

/* Raises the potentials until a way without slack leads from the excess to every node. */
static cm_status raise_potentials(flow_solver *flow) {
  const graph *network = flow->network;
  size_t count = network->nodes.count;
  for (uint32_t i = 0; i < count; i++) {
    flow->labels[i] = flow->excess[i] > 0 ? 0 : FAR;
    if (flow->excess[i] > 0)
      TRY(heap_push(flow->scratch, &flow->heap, i));
  }
  while (flow->heap.count) {
    uint64_t top = heap_pop(&flow->heap);
    uint32_t at = (uint32_t)top, distance = (uint32_t)(top >> 32);
    if (distance > flow->labels[at])
      continue;
    for (uint32_t i = network->first_out[at]; i < network->first_out[at + 1]; i++)
      TRY(relax(flow, network->arcs.items[i].to, distance + slack_of(flow, i)));
    for (uint32_t i = network->first_in[at]; i < network->first_in[at + 1]; i++)
      if (flow->flows[network->incoming[i]])
        TRY(relax(flow, network->arcs.items[network->incoming[i]].from, distance));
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

static bool is_open(const flow_solver *flow, admissible_arc move) {
  return !move.back || flow->flows[move.arc];
}

/* Numbers the nodes by their moves from the excess. True if one that lacks flow is met. */
static bool build_level_graph(flow_solver *flow) {
  size_t count = 0;
  bool lacking = false;
  for (uint32_t i = 0; i < flow->network->nodes.count; i++) {
    flow->cursors[i] = flow->first_admissible[i];
    flow->labels[i] = flow->excess[i] > 0 ? 0 : FAR;
    if (flow->excess[i] > 0)
      flow->nodes[count++] = i;
  }
  for (size_t head = 0; head < count; head++) {
    uint32_t at = flow->nodes[head];
    lacking = lacking || flow->excess[at] < 0;
    for (uint32_t i = flow->first_admissible[at]; i < flow->first_admissible[at + 1]; i++) {
      admissible_arc next = flow->admissible.items[i];
      if (flow->labels[next.to] == FAR && is_open(flow, next)) {
        flow->labels[next.to] = flow->labels[at] + 1;
        flow->nodes[count++] = next.to;
      }
    }
  }
  return lacking;
}

/* Sends all that it can along the path, whose moves are its nodes' cursors. */
static void augment(flow_solver *flow, size_t length) {
  const uint32_t *path = flow->nodes;
  uint64_t amount = (uint64_t)MIN(flow->excess[path[0]], -flow->excess[path[length]]);
  for (size_t i = 0; i < length; i++) {
    admissible_arc next = flow->admissible.items[flow->cursors[path[i]]];
    if (next.back)
      amount = MIN(amount, flow->flows[next.arc]);
  }
  assert(amount > 0);
  for (size_t i = 0; i < length; i++) {
    admissible_arc next = flow->admissible.items[flow->cursors[path[i]]];
    flow->flows[next.arc] += next.back ? 0 - amount : amount;
  }
  flow->excess[path[0]] -= (int64_t)amount;
  flow->excess[path[length]] += (int64_t)amount;
}

static void push_blocking_flow(flow_solver *flow, uint32_t source) {
  size_t length = 0;
  flow->nodes[0] = source;
  while (flow->excess[source] > 0) {
    uint32_t at = flow->nodes[length];
    if (flow->excess[at] < 0) {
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

cm_status balance_flow(job *job, const graph *network, uint32_t free_node, int64_t *excess,
                       uint64_t *flows, uint64_t *work) {
  size_t count = network->nodes.count;
  flow_solver flow = {network, arena_child(job->arena), free_node, excess, .flows = flows};
  NEED(flow.scratch);
  ALLOC(flow.scratch, flow.potentials, count);
  ALLOC(flow.scratch, flow.labels, count);
  ALLOC(flow.scratch, flow.cursors, count);
  ALLOC(flow.scratch, flow.nodes, count);
  ALLOC(flow.scratch, flow.first_admissible, count + 1);
  for (bool moved = true; moved;) {
    TRY(raise_potentials(&flow));
    TRY(list_admissible_arcs(&flow));
    for (moved = false; build_level_graph(&flow); moved = true) {
      for (uint32_t source = 0; source < count; source++)
        push_blocking_flow(&flow, source);
      *work += 6 * (network->arcs.count + count);
      TRY(job_poll(job));
    }
  }
  arena_free(flow.scratch);
  return CM_OK;
}
