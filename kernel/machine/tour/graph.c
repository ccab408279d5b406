#include "kernel/machine/tour/graph.h"

static uint32_t arc_end(const arc *step, bool target) { return target ? step->to : step->from; }

/* A counting sort of the arcs' indexes by one of their ends. */
static cm_status group_arcs(const graph *places, bool by_target, uint32_t **first,
                            uint32_t *order) {
  ALLOC(places->arena, *first, places->nodes.count + 2);
  uint32_t *next = *first + 1;
  for (size_t i = 0; i < places->arcs.count; i++)
    next[arc_end(&places->arcs.items[i], by_target) + 1]++;
  for (size_t i = 1; i <= places->nodes.count; i++)
    next[i] += next[i - 1];
  for (uint32_t i = 0; i < places->arcs.count; i++)
    order[next[arc_end(&places->arcs.items[i], by_target)]++] = i;
  return CM_OK;
}

static cm_status index_arcs(graph *places) {
  size_t count = places->arcs.count;
  RESERVE(places->arena, places->arcs, 1); /* so that a pointer can run over them */
  ALLOC(places->arena, places->incoming, count);
  TRY(group_arcs(places, false, &places->first_out, places->incoming));
  arena *scratch = arena_child(places->arena);
  NEED(scratch);
  arc *added;
  NEED(added = arena_copy(scratch, places->arcs.items, count, sizeof *added));
  for (size_t i = 0; i < count; i++)
    places->arcs.items[i] = added[places->incoming[i]];
  arena_free(scratch);
  return group_arcs(places, true, &places->first_in, places->incoming);
}

static void measure_ends(graph *places, uint32_t *queue) {
  node *nodes = places->nodes.items;
  size_t count = 0;
  for (uint32_t i = 0; i < places->nodes.count; i++) {
    nodes[i] =
        (node){nodes[i].state, nodes[i].final, FAR, nodes[i].final ? 0 : FAR, NO_INDEX, NO_INDEX};
    if (nodes[i].final)
      queue[count++] = i;
  }
  for (size_t head = 0; head < count; head++)
    for (uint32_t at = queue[head], i = places->first_in[at]; i < places->first_in[at + 1]; i++) {
      uint32_t from = places->arcs.items[places->incoming[i]].from;
      if (nodes[from].to_end != FAR)
        continue;
      nodes[from].to_end = nodes[at].to_end + 1;
      nodes[from].way_out = places->incoming[i];
      queue[count++] = from;
    }
}

static void measure_depths(graph *places) {
  node *nodes = places->nodes.items;
  index_list *queue = &places->by_depth;
  nodes[places->root].depth = 0;
  queue->items[0] = places->root;
  queue->count = 1;
  for (size_t head = 0; head < queue->count; head++) {
    uint32_t at = queue->items[head];
    for (uint32_t i = places->first_out[at]; i < places->first_out[at + 1]; i++) {
      uint32_t to = places->arcs.items[i].to;
      if (nodes[to].depth != FAR)
        continue;
      nodes[to].depth = nodes[at].depth + 1;
      nodes[to].way_in = i;
      queue->items[queue->count++] = to;
    }
  }
}

cm_status graph_finish(graph *places) {
  TRY(index_arcs(places));
  ALLOC(places->arena, places->by_depth.items, places->nodes.count);
  measure_ends(places, places->by_depth.items);
  measure_depths(places);
  return CM_OK;
}

cm_status graph_of_states(arena *arena, const machine *machine, uint32_t start, graph *places) {
  *places = (graph){.arena = arena, .root = start};
  bool anywhere = !machine_has_exits(machine);
  for (uint32_t i = 0; i < machine->states.count; i++)
    PUSH(arena, places->nodes,
         (node){.state = i, .final = anywhere || machine->states.items[i].exit});
  for (uint32_t i = 0; i < machine->transitions.count; i++) {
    const transition *step = &machine->transitions.items[i];
    PUSH(arena, places->arcs, (arc){step->from, step->to, i, NO_INDEX});
  }
  return graph_finish(places);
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

cm_status graph_intern(graph *places, map *keys, slice key, node fresh, uint32_t *index) {
  *index = (uint32_t)places->nodes.count;
  TRY(map_intern(keys, key, index));
  if (*index == places->nodes.count)
    PUSH(places->arena, places->nodes, fresh);
  return CM_OK;
}

/* Lists the nodes in the order that a depth-first search leaves them. */
static cm_status order_by_leaving(arena *arena, const graph *places, uint32_t *stack,
                                  uint32_t *left) {
  uint32_t *cursor; /* one past the next arc to try; 0 until the node is entered */
  ALLOC(arena, cursor, places->nodes.count);
  for (uint32_t start = 0; start < places->nodes.count; start++) {
    size_t height = 0;
    if (!cursor[start])
      stack[height++] = start;
    while (height) {
      uint32_t at = stack[height - 1], next = cursor[at] ? cursor[at] - 1 : places->first_out[at];
      cursor[at] = next + 2;
      if (next == places->first_out[at + 1])
        *left++ = stack[--height];
      else if (!cursor[places->arcs.items[next].to])
        stack[height++] = places->arcs.items[next].to;
    }
  }
  return CM_OK;
}

cm_status graph_components(arena *arena, const graph *places, uint32_t **components) {
  size_t count = places->nodes.count;
  uint32_t *stack, *left, *number;
  ALLOC(arena, stack, count);
  ALLOC(arena, left, count);
  ALLOC(arena, number, count);
  TRY(order_by_leaving(arena, places, stack, left));
  for (uint32_t turn = (uint32_t)count; turn > 0; turn--) {
    if (number[left[turn - 1]])
      continue;
    stack[0] = left[turn - 1];
    number[stack[0]] = turn;
    for (size_t height = 1; height;) {
      uint32_t at = stack[--height];
      for (uint32_t i = places->first_in[at]; i < places->first_in[at + 1]; i++) {
        uint32_t from = places->arcs.items[places->incoming[i]].from;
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

cm_status append_way_in(arena *arena, const graph *places, uint32_t node, index_list *arcs) {
  size_t start = arcs->count, end = start + places->nodes.items[node].depth;
  RESERVE(arena, *arcs, end);
  arcs->count = end;
  while (end > start) {
    arcs->items[--end] = places->nodes.items[node].way_in;
    node = places->arcs.items[arcs->items[end]].from;
  }
  return CM_OK;
}

cm_status append_way_out(arena *arena, const graph *places, uint32_t node, index_list *arcs) {
  for (uint32_t next; (next = places->nodes.items[node].way_out) != NO_INDEX;) {
    PUSH(arena, *arcs, next);
    node = places->arcs.items[next].to;
  }
  return CM_OK;
}
