/* A spec's relations as fanout-free regions of an XOR-AND graph. Within a region, a change has one
   way to go. It ends at an effect, or at a stem: a node with several uses, or none. */
#pragma once

#include "kernel/spec/fault/fault.h"
#include "kernel/spec/xag.h"

enum { NO_EDGE = 0, NO_STEM = 0 }; /* the way is at its end; and that end is an effect */

typedef struct region_graph {
  xag graph;
  size_t relation_nodes; /* these come first */
  uint32_t *onward;      /* for each of them, the edge by which a change leaves it */
  uint32_t *edge_of;     /* for each place, the edge by which a change leaves that */
  uint32_t *stem_of;     /* for each gate of the spec, the node at which its region ends */
  wire_list effects;
  wire valid;
} region_graph;

cm_status find_regions(arena *arena, const fault_list *list, region_graph *regions);

/* The wire that must hold for a change to pass the edge. */
static inline wire side_input(const region_graph *regions, uint32_t edge) {
  const xag_node *node = &regions->graph.nodes.items[edge / 2];
  return node->is_xor ? WIRE_TRUE : node->operands[(edge ^ 1) % 2];
}

static inline uint32_t next_edge(const region_graph *regions, uint32_t edge) {
  return regions->onward[edge / 2];
}

/* Critical path tracing: sets a word for each edge of the relations' nodes to the lanes in which a
   change there gets to the end of its region. */
void trace_regions(const region_graph *regions, const uint64_t *values, uint64_t *passing);
