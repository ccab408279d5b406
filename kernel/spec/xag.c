#include "kernel/spec/xag.h"

cm_status xag_open(arena *arena, const circuit *source, xag *graph) {
  *graph = (xag){arena, source, .input_count = source->input_count};
  ALLOC(arena, graph->image, source->gates.count);
  for (size_t index = 1; index < source->gates.count; index++) {
    const gate *each = &source->gates.items[index];
    graph->image[index] = each->op == GATE_INPUT ? xag_input(each->first) : NO_INDEX;
  }
  RESERVE(arena, graph->nodes, 1 + graph->input_count);
  graph->nodes.count = 1 + graph->input_count;
  return CM_OK;
}

cm_status xag_add_node(xag *graph, wire a, wire b, bool is_xor, wire *added) {
  PUSH(graph->arena, graph->nodes, (xag_node){{a, b}, is_xor ? -1 : 0});
  *added = gate_wire(graph->nodes.count - 1);
  return CM_OK;
}

cm_status xag_add_gate(xag *graph, size_t index) {
  const gate *added = &graph->source->gates.items[index];
  bool is_or = added->op == GATE_OR, is_xor = added->op == GATE_XOR;
  RESERVE(graph->arena, graph->queue, 2 * (size_t)added->count + 1);
  wire *queue = graph->queue.items;
  size_t next = 0, end = added->count;
  queue[0] = is_xor ? WIRE_FALSE : WIRE_TRUE;
  for (size_t i = 0; i < added->count; i++)
    queue[i] = xag_wire(graph, gate_operands(graph->source, added)[i]) ^ is_or;
  for (; next + 1 < end; next += 2)
    TRY(xag_add_node(graph, queue[next], queue[next + 1], is_xor, &queue[end++]));
  graph->image[index] = queue[next] ^ is_or;
  return CM_OK;
}

cm_status xag_add_cones(xag *graph, const wire *wires, size_t count) {
  bool *in_cone;
  ALLOC(graph->arena, in_cone, graph->source->gates.count);
  for (size_t i = 0; i < count; i++)
    in_cone[wire_gate(wires[i])] = true;
  circuit_mark_cone(graph->source, in_cone);
  for (size_t index = 1; index < graph->source->gates.count; index++)
    if (in_cone[index] && graph->image[index] == NO_INDEX)
      TRY(xag_add_gate(graph, index));
  return CM_OK;
}

void xag_evaluate(const xag *graph, const uint64_t *inputs, uint64_t *values) {
  values[WIRE_FALSE] = 0;
  values[WIRE_TRUE] = UINT64_MAX;
  for (size_t i = 0, count = graph->input_count; i < count; i++) {
    values[xag_input(i)] = inputs[i];
    values[wire_not(xag_input(i))] = ~inputs[i];
  }
  xag_evaluate_range(graph, 1 + graph->input_count, graph->nodes.count, values);
}

void xag_evaluate_range(const xag *graph, size_t first, size_t end, uint64_t *values) {
  const xag_node *nodes = graph->nodes.items;
  for (size_t index = first; index < end; index++) {
    const xag_node *node = &nodes[index];
    uint64_t value = xag_apply(node, values[node->operands[0]], values[node->operands[1]]);
    values[2 * index] = value;
    values[2 * index + 1] = ~value;
  }
}
