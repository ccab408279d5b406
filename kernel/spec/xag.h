/* An XOR-AND graph: a circuit in which every gate has two operands. One loop without a branch
   evaluates it on 64 rules, several times as fast as the gates as written. */
#pragma once

#include "base/map.h"
#include "model/circuit.h"
#include "simd/simd.h"

/* Its operands are wires of earlier nodes. */
typedef line_gate xag_node;

/* Node 0 is the constant false, and node 1 + i is input i. Operand k of node n is edge 2n + k. */
typedef struct xag {
  arena *arena;
  const circuit *source;
  wire *image; /* for each gate of the source; NO_INDEX while it is not added */
  LIST(xag_node) nodes;
  size_t input_count;
  wire_list queue;
} xag;

/* Starts with the inputs alone. */
cm_status xag_open(arena *arena, const circuit *source, xag *graph);

cm_status xag_add_node(xag *graph, wire a, wire b, bool is_xor, wire *added);

/* Adds a gate whose operands are added, as a balanced tree. Counted from its first new node, edge
   i is the gate's operand i, and the later edges are the new nodes in turn. */
cm_status xag_add_gate(xag *graph, size_t index);

/* Adds the gates that these wires of the source depend on. */
cm_status xag_add_cones(xag *graph, const wire *wires, size_t count);

static inline wire xag_wire(const xag *graph, wire source_wire) {
  assert(graph->image[wire_gate(source_wire)] != NO_INDEX);
  return wire_image(graph->image, source_wire);
}

static inline wire xag_input(size_t input) { return gate_wire(1 + input); }

static inline uint64_t xag_apply(const xag_node *node, uint64_t a, uint64_t b) {
  return (a & b) ^ ((a | b) & (uint64_t)(int64_t)node->is_xor);
}

/* `values` has a word for each wire, so two for each node. */

/* Evaluates all nodes, given a word for each input. */
void xag_evaluate(const xag *graph, const uint64_t *inputs, uint64_t *values);

/* Evaluates the nodes from `first` up to `end`, given those before. */
void xag_evaluate_range(const xag *graph, size_t first, size_t end, uint64_t *values);
