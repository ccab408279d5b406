#include "kernel/machine/tour/min_cost_flow.h"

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
  uint32_t *nodes;    /* that a search has come to */
  size_t level_count; /* of the nodes there that are as near as the one being settled */
  word_heap heap;
  index_list tight;                /* the arcs without slack */
  LIST(admissible_arc) admissible; /* under the present potentials, node by node */
  uint32_t *first_admissible;
  uint32_t *active; /* a ring of the nodes in excess */
  size_t first_active, active_count;
  size_t labelled, relabelling; /* the nodes that last had exact labels; the work since */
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
    for (uint32_t i = flow->first_admissible[at]; i < flow->first_admissible[at + 1]; i++) {
      admissible_arc next = flow->admissible.items[i];
      if (next.back && flow->flows[next.arc])
        TRY(relax(flow, next.to, distance, 0));
    }
  }
  for (size_t i = 0; i < count; i++)
    flow->potentials[i] += flow->labels[i] == FAR ? 0 : flow->labels[i];
  return CM_OK;
}

/* They are few, and are passed over many times before the potentials change. A counting sort. */
static cm_status list_admissible_arcs(flow_solver *flow) {
  const graph *network = flow->network;
  uint32_t *next = flow->first_admissible + 1;
  memset(next, 0, (network->nodes.count + 1) * sizeof *next);
  flow->tight.count = 0;
  for (uint32_t i = 0; i < network->arcs.count; i++)
    if (!slack_of(flow, i)) {
      PUSH(flow->scratch, flow->tight, i);
      next[network->arcs.items[i].from + 1]++;
      next[network->arcs.items[i].to + 1]++;
    }
  for (size_t i = 1; i <= network->nodes.count; i++)
    next[i] += next[i - 1];
  RESERVE(flow->scratch, flow->admissible, 2 * flow->tight.count);
  for (size_t i = 0; i < flow->tight.count; i++) {
    uint32_t index = flow->tight.items[i];
    const arc *step = &network->arcs.items[index];
    flow->admissible.items[next[step->from]++] = (admissible_arc){step->to, index, false};
    flow->admissible.items[next[step->to]++] = (admissible_arc){step->from, index, true};
  }
  return CM_OK;
}

/* An arc takes any amount of flow, and gives back what it has. */
static uint64_t room_of(const flow_solver *flow, admissible_arc move, bool backwards) {
  return move.back == backwards ? UINT64_MAX : flow->flows[move.arc];
}

static void activate(flow_solver *flow, uint32_t at) {
  size_t place = flow->first_active + flow->active_count++, count = flow->network->nodes.count;
  flow->active[place < count ? place : place - count] = at;
}

/* Labels each node with its moves to a lack, and queues those in excess, the furthest first so
   that their excess travels together. */
static void relabel_all(flow_solver *flow) {
  size_t count = 0;
  for (uint32_t i = 0; i < flow->network->nodes.count; i++) {
    flow->labels[i] = flow->excess[i] < 0 ? 0 : FAR;
    if (flow->excess[i] < 0)
      flow->nodes[count++] = i;
  }
  for (size_t head = 0; head < count; head++) {
    uint32_t at = flow->nodes[head];
    flow->cursors[at] = flow->first_admissible[at];
    for (uint32_t i = flow->first_admissible[at]; i < flow->first_admissible[at + 1]; i++) {
      admissible_arc next = flow->admissible.items[i];
      if (flow->labels[next.to] == FAR && room_of(flow, next, true)) {
        flow->labels[next.to] = flow->labels[at] + 1;
        flow->nodes[count++] = next.to;
      }
    }
  }
  flow->first_active = flow->active_count = flow->relabelling = 0;
  flow->labelled = count;
  while (count--)
    if (flow->excess[flow->nodes[count]] > 0)
      activate(flow, flow->nodes[count]);
}

static void relabel(flow_solver *flow, uint32_t at) {
  uint32_t least = FAR;
  for (uint32_t i = flow->first_admissible[at]; i < flow->first_admissible[at + 1]; i++) {
    admissible_arc next = flow->admissible.items[i];
    if (flow->labels[next.to] < least && room_of(flow, next, false)) {
      least = flow->labels[next.to];
      flow->cursors[at] = i;
    }
  }
  flow->labels[at] = least < flow->labelled ? least + 1 : FAR;
  flow->relabelling += 1 + flow->first_admissible[at + 1] - flow->first_admissible[at];
}

static void push(flow_solver *flow, uint32_t at, admissible_arc next) {
  int64_t amount = (int64_t)MIN((uint64_t)flow->excess[at], room_of(flow, next, false));
  bool idle = flow->excess[next.to] <= 0;
  flow->flows[next.arc] += (uint64_t)(next.back ? -amount : amount);
  flow->excess[at] -= amount;
  flow->excess[next.to] += amount;
  flow->relabelling++;
  if (idle && flow->excess[next.to] > 0)
    activate(flow, next.to);
}

/* Excess that can reach no lack stays where it is, until the potentials have risen. */
static void discharge(flow_solver *flow, uint32_t at) {
  while (flow->excess[at] > 0 && flow->labels[at] != FAR) {
    if (flow->cursors[at] == flow->first_admissible[at + 1]) {
      relabel(flow, at);
      continue;
    }
    admissible_arc next = flow->admissible.items[flow->cursors[at]];
    if (flow->labels[next.to] + 1 == flow->labels[at] && room_of(flow, next, false))
      push(flow, at, next);
    else
      flow->cursors[at]++;
  }
}

/* Stops once the labels have cost about as much as it takes to make them all exact again. */
static void discharge_queue(flow_solver *flow) {
  size_t count = flow->network->nodes.count, due = flow->active_count;
  size_t stale = FLOW_RELABEL_PERIOD * flow->labelled;
  for (size_t done = 0; flow->active_count && (done < due || flow->relabelling < stale); done++) {
    uint32_t at = flow->active[flow->first_active];
    flow->first_active = flow->first_active + 1 < count ? flow->first_active + 1 : 0;
    flow->active_count--;
    discharge(flow, at);
  }
}

/* A maximum flow from the excess to the lack, on the arcs without slack. */
static cm_status move_excess(routing_problem *problem, flow_solver *flow, bool *moved) {
  for (*moved = false;; *moved = true) {
    relabel_all(flow);
    if (!flow->active_count)
      return CM_OK;
    discharge_queue(flow);
    problem->work += FLOW_RELABEL_WORK * (flow->network->arcs.count + flow->network->nodes.count);
    TRY(route_poll(problem));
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
  ALLOC(flow.scratch, flow.active, count);
  RESERVE(flow.scratch, flow.admissible, count);
  ALLOC(flow.scratch, flow.first_admissible, count + 2);
  TRY(list_admissible_arcs(&flow));
  for (bool moved = true; moved && !is_balanced(&flow);) {
    TRY(raise_potentials(&flow));
    TRY(list_admissible_arcs(&flow));
    problem->work += FLOW_RAISE_WORK * (network->arcs.count + count);
    TRY(move_excess(problem, &flow, &moved));
  }
  arena_free(flow.scratch);
  return CM_OK;
}
