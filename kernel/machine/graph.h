/* The graphs that tours are found in. A test is a walk from the root to a final node. */
#pragma once

#include "model/request.h"

enum { FAR = INT32_MAX }; /* the distance where there is no way; two of them add up safely */

typedef struct arc {
  uint32_t from, to, transition;
  uint32_t goal; /* what a test achieves by taking it, or NO_INDEX */
} arc;

/* A state of the machine, together with whatever else the graph tells apart. */
typedef struct node {
  uint32_t state;
  bool final;
  uint32_t depth, to_end;   /* steps from the root, and to the nearest final node */
  uint32_t way_in, way_out; /* the last arc of the one way, and the first of the other */
} node;

/* Start one as `graph places = {.arena = arena};`, add nodes and arcs, and finish it. */
typedef struct graph {
  arena *arena;
  LIST(node) nodes;
  LIST(arc) arcs;
  uint32_t root;
  uint32_t *first_out;           /* a node's arcs run from its entry up to the next node's */
  uint32_t *first_in, *incoming; /* likewise, within `incoming`, the arcs that enter it */
  index_list by_depth;           /* the nodes that the root reaches, the nearest first */
} graph;

/* Groups the arcs by their source, in the order they were added, and measures the distances. */
cm_status graph_finish(graph *digraph);

/* The machine's own states and transitions, whatever their guards, rooted where tests start. */
cm_status graph_of_states(const request *request, arena *arena, graph *digraph);

/* Loops in which `step` points to each arc of a finished graph, or to each that leaves a node. */
#define FOR_ARCS(step, digraph)                                                                 \
  for (arc *step = (digraph)->arcs.items; step < (digraph)->arcs.items + (digraph)->arcs.count; \
       step++)
#define FOR_ARCS_FROM(step, digraph, at)                                   \
  for (const arc *step = (digraph)->arcs.items + (digraph)->first_out[at]; \
       step < (digraph)->arcs.items + (digraph)->first_out[(at) + 1]; step++)

static inline uint32_t out_degree(const graph *digraph, size_t at) {
  return digraph->first_out[at + 1] - digraph->first_out[at];
}

/* An array as the key of a map. */
#define KEY_OF(items, count) ((slice){(const char *)(items), (count) * sizeof *(items)})

/* The length of the shortest test that takes the arc; FAR or more if there is none. */
static inline uint32_t shortest_through(const graph *digraph, const arc *step) {
  return digraph->nodes.items[step->from].depth + 1 + digraph->nodes.items[step->to].to_end;
}

/* A copy with the same nodes, but only the arcs that a test of `max_length` steps can take. */
cm_status graph_trim(arena *arena, const graph *whole, uint32_t max_length, graph *trimmed);

/* Finds the node filed under `key`, or appends `fresh`. */
cm_status graph_intern(graph *digraph, map *keys, slice key, node fresh, uint32_t *index);

/* Numbers the strongly connected components, for each node. Kosaraju's two searches. */
cm_status graph_components(arena *arena, const graph *digraph, uint32_t **components);

/* Append the arcs of a shortest way from the root to the node, or from it to a final one. */
cm_status append_way_in(arena *arena, const graph *digraph, uint32_t node, index_list *arcs);
cm_status append_way_out(arena *arena, const graph *digraph, uint32_t node, index_list *arcs);
