#include "kernel/machine/graph.h"

#include <assert.h>

static uint32_t arc_end(const arc *step, bool target) { return target ? step->to : step->from; }

/* A counting sort of the arcs' indexes by one of their ends. */
static cm_status group_arcs(const graph *digraph, bool by_target, uint32_t **first,
                            uint32_t *order) {
  ALLOC(digraph->arena, *first, digraph->nodes.count + 2);
  uint32_t *next = *first + 1;
  for (size_t i = 0; i < digraph->arcs.count; i++)
    next[arc_end(&digraph->arcs.items[i], by_target) + 1]++;
  for (size_t i = 1; i <= digraph->nodes.count; i++)
    next[i] += next[i - 1];
  for (uint32_t i = 0; i < digraph->arcs.count; i++)
    order[next[arc_end(&digraph->arcs.items[i], by_target)]++] = i;
  return CM_OK;
}

static cm_status index_arcs(graph *digraph) {
  size_t count = digraph->arcs.count;
  RESERVE(digraph->arena, digraph->arcs, 1); /* so that a pointer can run over them */
  ALLOC(digraph->arena, digraph->incoming, count);
  TRY(group_arcs(digraph, false, &digraph->first_out, digraph->incoming));
  arena *scratch = arena_child(digraph->arena);
  NEED(scratch);
  arc *added;
  NEED(added = arena_copy(scratch, digraph->arcs.items, count, sizeof *added));
  for (size_t i = 0; i < count; i++)
    digraph->arcs.items[i] = added[digraph->incoming[i]];
  arena_free(scratch);
  return group_arcs(digraph, true, &digraph->first_in, digraph->incoming);
}

static void measure_ends(graph *digraph, uint32_t *queue) {
  node *nodes = digraph->nodes.items;
  size_t count = 0;
  for (uint32_t i = 0; i < digraph->nodes.count; i++) {
    nodes[i] =
        (node){nodes[i].state, nodes[i].final, FAR, nodes[i].final ? 0 : FAR, NO_INDEX, NO_INDEX};
    if (nodes[i].final)
      queue[count++] = i;
  }
  for (size_t head = 0; head < count; head++)
    for (uint32_t at = queue[head], i = digraph->first_in[at]; i < digraph->first_in[at + 1]; i++) {
      uint32_t from = digraph->arcs.items[digraph->incoming[i]].from;
      if (nodes[from].to_end != FAR)
        continue;
      nodes[from].to_end = nodes[at].to_end + 1;
      nodes[from].way_out = digraph->incoming[i];
      queue[count++] = from;
    }
}

static void measure_depths(graph *digraph) {
  node *nodes = digraph->nodes.items;
  index_list *queue = &digraph->by_depth;
  nodes[digraph->root].depth = 0;
  queue->items[0] = digraph->root;
  queue->count = 1;
  for (size_t head = 0; head < queue->count; head++) {
    uint32_t at = queue->items[head];
    for (uint32_t i = digraph->first_out[at]; i < digraph->first_out[at + 1]; i++) {
      uint32_t to = digraph->arcs.items[i].to;
      if (nodes[to].depth != FAR)
        continue;
      nodes[to].depth = nodes[at].depth + 1;
      nodes[to].way_in = i;
      queue->items[queue->count++] = to;
    }
  }
}

cm_status graph_finish(graph *digraph) {
  assert(digraph->root < digraph->nodes.count);
  TRY(index_arcs(digraph));
  ALLOC(digraph->arena, digraph->by_depth.items, digraph->nodes.count);
  measure_ends(digraph, digraph->by_depth.items);
  measure_depths(digraph);
  return CM_OK;
}

cm_status graph_of_states(const request *request, arena *arena, graph *digraph) {
  const machine *machine = &request->model->machine;
  *digraph = (graph){.arena = arena};
  TRY(machine_start(request->job, machine, request->settings->start, &digraph->root));
  bool anywhere = !machine_has_exits(machine);
  for (uint32_t i = 0; i < machine->states.count; i++)
    PUSH(arena, digraph->nodes,
         (node){.state = i, .final = anywhere || machine->states.items[i].exit});
  for (uint32_t i = 0; i < machine->transitions.count; i++) {
    const transition *step = &machine->transitions.items[i];
    PUSH(arena, digraph->arcs, (arc){step->from, step->to, i, NO_INDEX});
  }
  return graph_finish(digraph);
}

cm_status graph_trim(arena *arena, const graph *whole, uint32_t max_length, graph *trimmed) {
  *trimmed = (graph){.arena = arena, .root = whole->root};
  RESERVE(arena, trimmed->nodes, whole->nodes.count);
  RESERVE(arena, trimmed->arcs, whole->arcs.count);
  for (size_t i = 0; i < whole->nodes.count; i++)
    PUSH(arena, trimmed->nodes, whole->nodes.items[i]);
  for (size_t i = 0; i < whole->arcs.count; i++)
    if (shortest_through(whole, &whole->arcs.items[i]) <= MIN(max_length, FAR - 1))
      PUSH(arena, trimmed->arcs, whole->arcs.items[i]);
  return graph_finish(trimmed);
}

cm_status graph_intern(graph *digraph, map *keys, slice key, node fresh, uint32_t *index) {
  *index = (uint32_t)digraph->nodes.count;
  TRY(map_intern(keys, key, index));
  if (*index == digraph->nodes.count)
    PUSH(digraph->arena, digraph->nodes, fresh);
  return CM_OK;
}

/* Lists the nodes in the order that a depth-first search leaves them. */
static cm_status order_by_leaving(arena *arena, const graph *digraph, uint32_t *stack,
                                  uint32_t *left) {
  uint32_t *cursor; /* one past the next arc to try; 0 until the node is entered */
  ALLOC(arena, cursor, digraph->nodes.count);
  for (uint32_t start = 0; start < digraph->nodes.count; start++) {
    size_t height = 0;
    if (!cursor[start])
      stack[height++] = start;
    while (height) {
      uint32_t at = stack[height - 1], next = cursor[at] ? cursor[at] - 1 : digraph->first_out[at];
      cursor[at] = next + 2;
      if (next == digraph->first_out[at + 1])
        *left++ = stack[--height];
      else if (!cursor[digraph->arcs.items[next].to])
        stack[height++] = digraph->arcs.items[next].to;
    }
  }
  return CM_OK;
}

cm_status graph_components(arena *arena, const graph *digraph, uint32_t **components) {
  size_t count = digraph->nodes.count;
  uint32_t *stack, *left, *number;
  ALLOC(arena, stack, count);
  ALLOC(arena, left, count);
  ALLOC(arena, number, count);
  TRY(order_by_leaving(arena, digraph, stack, left));
  for (uint32_t turn = (uint32_t)count; turn > 0; turn--) {
    if (number[left[turn - 1]])
      continue;
    stack[0] = left[turn - 1];
    number[stack[0]] = turn;
    for (size_t height = 1; height;) {
      uint32_t at = stack[--height];
      for (uint32_t i = digraph->first_in[at]; i < digraph->first_in[at + 1]; i++) {
        uint32_t from = digraph->arcs.items[digraph->incoming[i]].from;
        if (!number[from]) {
          number[from] = turn;
          stack[height++] = from;
        }
      }
    }
  }
  *components = number;
  return CM_OK;
}

cm_status append_way_in(arena *arena, const graph *digraph, uint32_t node, index_list *arcs) {
  assert(digraph->nodes.items[node].depth != FAR);
  size_t start = arcs->count, end = start + digraph->nodes.items[node].depth;
  RESERVE(arena, *arcs, end);
  arcs->count = end;
  while (end > start) {
    arcs->items[--end] = digraph->nodes.items[node].way_in;
    node = digraph->arcs.items[arcs->items[end]].from;
  }
  return CM_OK;
}

cm_status append_way_out(arena *arena, const graph *digraph, uint32_t node, index_list *arcs) {
  assert(digraph->nodes.items[node].to_end != FAR);
  for (uint32_t next; (next = digraph->nodes.items[node].way_out) != NO_INDEX;) {
    PUSH(arena, *arcs, next);
    node = digraph->arcs.items[next].to;
  }
  return CM_OK;
}
