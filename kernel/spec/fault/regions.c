#include "kernel/spec/fault/regions.h"

static bool ends_region(const fault_list *list, size_t gate) {
  return list->is_effect[gate] || list->uses[gate].count != 1;
}

/* A gate of one operand needs no node, unless it would share one with another region's end. */
static cm_status add_gates(const fault_list *list, xag *graph, uint32_t *first_node, bool *is_end) {
  is_end[0] = true;
  for (size_t index = 1; index < list->gate_count; index++) {
    const gate *each = &list->space.logic.gates.items[index];
    wire *image = &graph->image[index];
    first_node[index] = (uint32_t)graph->nodes.count;
    if (each->op != GATE_INPUT)
      TRY(xag_add_gate(graph, index));
    if (ends_region(list, index) && is_end[wire_gate(*image)])
      TRY(xag_add_node(graph, *image, WIRE_TRUE, false, image));
    is_end[wire_gate(*image)] |= ends_region(list, index);
  }
  first_node[list->gate_count] = (uint32_t)graph->nodes.count;
  return CM_OK;
}

/* The gate's users must be linked. It has the nodes from `first` up to `end`. */
static void link_gate(const fault_list *list, size_t index, uint32_t first, uint32_t end,
                      region_graph *regions) {
  uint32_t count = list->space.logic.gates.items[index].count, out = NO_EDGE;
  if (!ends_region(list, index)) {
    uint32_t use = list->uses[index].items[0];
    out = regions->edge_of[use];
    regions->stem_of[index] = regions->stem_of[list->places.items[use].gate];
  } else if (!list->is_effect[index]) {
    regions->stem_of[index] = wire_gate(regions->graph.image[index]);
  }
  for (size_t at = list->first_place[index]; at < list->first_place[index + 1]; at++) {
    uint32_t operand = list->places.items[at].operand;
    regions->edge_of[at] = operand < count && first < end ? 2 * first + operand : out;
  }
  for (uint32_t node = first; node < end; node++)
    regions->onward[node] = node + 1 < end ? first + count + node : out;
}

cm_status find_regions(arena *arena, const fault_list *list, region_graph *regions) {
  const rule_space *space = &list->space;
  xag *graph = &regions->graph;
  uint32_t *first_node;
  bool *is_end;
  *regions = (region_graph){0};
  TRY(xag_open(arena, &space->logic, graph));
  ALLOC(arena, first_node, list->gate_count + 1);
  ALLOC(arena, is_end, graph->nodes.count + place_count(list));
  TRY(add_gates(list, graph, first_node, is_end));
  regions->relation_nodes = graph->nodes.count;
  ALLOC(arena, regions->onward, regions->relation_nodes);
  ALLOC(arena, regions->edge_of, place_count(list));
  ALLOC(arena, regions->stem_of, list->gate_count);
  for (size_t index = list->gate_count; index-- > 1;) {
    link_gate(list, index, first_node[index], first_node[index + 1], regions);
    if (list->is_effect[index])
      PUSH(arena, regions->effects, graph->image[index]);
  }
  TRY(xag_add_cones(graph, &space->valid, 1));
  regions->valid = xag_wire(graph, space->valid);
  return CM_OK;
}

void trace_regions(const region_graph *regions, const uint64_t *values, uint64_t *passing) {
  const xag_node *nodes = regions->graph.nodes.items;
  const uint32_t *onward = regions->onward;
  size_t inputs = regions->graph.input_count;
  passing[NO_EDGE] = UINT64_MAX;
  for (size_t index = regions->relation_nodes - 1; index > inputs; index--) {
    uint64_t out = passing[onward[index]], is_xor = (uint64_t)(int64_t)nodes[index].is_xor;
    passing[2 * index] = out & (values[nodes[index].operands[1]] | is_xor);
    passing[2 * index + 1] = out & (values[nodes[index].operands[0]] | is_xor);
  }
}
