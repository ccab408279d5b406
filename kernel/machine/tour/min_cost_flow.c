#include "kernel/machine/tour/min_cost_flow.h"

#include <assert.h>

#include "base/heap.h"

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
} flow_solver;

/* A way to send flow on from a node: along an arc, or back against one that has some. */
typedef struct residual_arc {
  uint32_t arc, to;
  bool back;
  int64_t slack; /* its cost less the rise in potential; negative if the move is not open */
} residual_arc;

static uint32_t residual_degree(const graph *network, uint32_t at) {
  return out_degree(network, at) + network->first_in[at + 1] - network->first_in[at];
}

static inline residual_arc residual_from(const flow_solver *flow, uint32_t at, uint32_t number) {
  const graph *network = flow->network;
  uint32_t index = network->first_out[at] + number;
  if (index < network->first_out[at + 1]) {
    uint32_t to = network->arcs.items[index].to;
    return (residual_arc){index, to, false,
                          (to != flow->free_node) + flow->potentials[at] - flow->potentials[to]};
  }
  /* An arc that has flow is tight, and so is the way back. */
  index = network->incoming[network->first_in[at] + index - network->first_out[at + 1]];
  if (!flow->flows[index])
    return (residual_arc){.slack = -1};
  return (residual_arc){index, network->arcs.items[index].from, true, 0};
}

/* Raises the potentials until a way without slack leads from the excess to every node. */
static cm_status raise_potentials(flow_solver *flow) {
  size_t count = flow->network->nodes.count;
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
    for (uint32_t i = 0, moves = residual_degree(flow->network, at); i < moves; i++) {
      residual_arc next = residual_from(flow, at, i);
      if (next.slack < 0 || distance + next.slack >= flow->labels[next.to])
        continue;
      flow->labels[next.to] = distance + (uint32_t)next.slack;
      TRY(heap_push(flow->scratch, &flow->heap, (uint64_t)flow->labels[next.to] << 32 | next.to));
    }
  }
  for (size_t i = 0; i < count; i++)
    flow->potentials[i] += flow->labels[i] == FAR ? 0 : flow->labels[i];
  return CM_OK;
}

/* Numbers the nodes by their tight moves from the excess. True if one that lacks flow is met. */
static bool build_level_graph(flow_solver *flow) {
  size_t count = 0;
  bool lacking = false;
  for (uint32_t i = 0; i < flow->network->nodes.count; i++) {
    flow->cursors[i] = 0;
    flow->labels[i] = flow->excess[i] > 0 ? 0 : FAR;
    if (flow->excess[i] > 0)
      flow->nodes[count++] = i;
  }
  for (size_t head = 0; head < count; head++) {
    uint32_t at = flow->nodes[head];
    lacking |= flow->excess[at] < 0;
    for (uint32_t i = 0, moves = residual_degree(flow->network, at); i < moves; i++) {
      residual_arc next = residual_from(flow, at, i);
      if (next.slack == 0 && flow->labels[next.to] == FAR) {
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
    residual_arc next = residual_from(flow, path[i], flow->cursors[path[i]]);
    if (next.back)
      amount = MIN(amount, flow->flows[next.arc]);
  }
  for (size_t i = 0; i < length; i++) {
    residual_arc next = residual_from(flow, path[i], flow->cursors[path[i]]);
    assert(next.slack == 0);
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
    } else if (flow->cursors[at] < residual_degree(flow->network, at)) {
      residual_arc next = residual_from(flow, at, flow->cursors[at]);
      if (next.slack == 0 && flow->labels[next.to] == flow->labels[at] + 1)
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
  for (bool moved = true; moved;) {
    TRY(raise_potentials(&flow));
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
