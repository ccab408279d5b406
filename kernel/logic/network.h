/* A circuit recast for speed: every node is any function of up to three others, constants are
   folded away, and equal nodes exist once. Its wires are written like a circuit's. */
#pragma once

#include "model/circuit.h"
#include "simd/simd.h"

typedef struct network_node {
  uint32_t operands[3]; /* nodes, falling; 0 for those that the function ignores */
  truth function;       /* false where all operands are */
} network_node;

/* Node 0 is the constant false, and node i + 1 is input i. A node comes after its operands. Once
   adding a node fails, the rest give WIRE_FALSE, so a builder checks `status` once. */
typedef struct network {
  arena *arena;
  size_t input_count;
  LIST(network_node) nodes;
  wire_list outputs;
  uint32_t *slots; /* a hash table of the nodes */
  size_t slot_count;
  cm_status status;
} network;

/* `expected` nodes fit without moving. */
cm_status network_open(arena *arena, size_t input_count, size_t expected, network *net);

static inline bool network_is_step(const network *net, size_t node) {
  return node > net->input_count;
}

/* `function` of three functions. */
static inline truth truth_compose(truth function, truth a, truth b, truth c) {
  unsigned result = 0;
  for (unsigned row = 0; row < 8; row++)
    result |= (0 - ((function >> row) & 1U)) & (row & 4 ? a : ~a) & (row & 2 ? b : ~b) &
              (row & 1 ? c : ~c);
  return TRUTH(result);
}

/* The function that is just operand 0, 1 or 2. */
static inline truth truth_operand(size_t position) {
  return position == 0 ? TRUTH_A : position == 1 ? TRUTH_B : TRUTH_C;
}

/* A wire as a function of its node alone. */
static inline network_node network_form_of(wire signal) {
  truth plain = wire_gate(signal) ? TRUTH_A : 0;
  return (network_node){{wire_gate(signal)}, wire_negated(signal) ? TRUTH(~plain) : plain};
}

wire network_add(network *net, truth function, wire a, wire b, wire c);

/* The logic of these wires, which become the outputs. */
cm_status network_from_circuit(arena *arena, const circuit *logic, const wire *outputs,
                               size_t count, network *net);

/* The steps that the outputs depend on, each soon after its operands. */
cm_status network_walk(arena *arena, const network *net, index_list *steps);

/* The same outputs from fewer nodes, by joining neighbours that share three operands. `costs`
   gives each node's price, or is NULL if all are the same. */
cm_status network_pack(arena *arena, const network *net, const float *costs, network *packed);
