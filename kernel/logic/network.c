#include "kernel/logic/network.h"

#include <string.h>

static uint32_t *find_slot(const network *net, const network_node *wanted) {
  const uint32_t *operands = wanted->operands;
  uint64_t hash = (operands[0] | (uint64_t)operands[1] << 32) * 0x9e3779b97f4a7c15 +
                  (operands[2] | (uint64_t)wanted->function << 32) * 0xc2b2ae3d27d4eb4f;
  for (size_t at = hash >> 36;; at++) {
    uint32_t *slot = &net->slots[at & (net->slot_count - 1)];
    const network_node *held = &net->nodes.items[*slot];
    if (!*slot || (held->function == wanted->function &&
                   memcmp(held->operands, operands, sizeof held->operands) == 0))
      return slot;
  }
}

static cm_status make_room(network *net, size_t nodes) {
  RESERVE(net->arena, net->nodes, nodes);
  if (2 * nodes <= net->slot_count)
    return CM_OK;
  size_t slot_count = MAX(net->slot_count, 16);
  while (slot_count < 2 * nodes)
    slot_count *= 2;
  ALLOC(net->arena, net->slots, slot_count);
  net->slot_count = slot_count;
  for (size_t node = net->input_count + 1; node < net->nodes.count; node++)
    *find_slot(net, &net->nodes.items[node]) = (uint32_t)node;
  return CM_OK;
}

cm_status network_open(arena *arena, size_t input_count, size_t expected, network *net) {
  *net = (network){.arena = arena, .input_count = input_count};
  TRY(make_room(net, MAX(expected, input_count + 1)));
  net->nodes.count = input_count + 1;
  return CM_OK;
}

static void put_falling(wire *a, wire *b) {
  wire larger = MAX(*a, *b);
  *b = MIN(*a, *b);
  *a = larger;
}

static bool truth_uses(truth function, size_t position) {
  return ((function >> (4 >> position)) ^ function) & ~truth_operand(position) & 0xff;
}

/* Restates a function of three wires on their distinct nodes, in falling order. */
static network_node on_distinct_nodes(truth function, const wire *wires) {
  uint32_t x = wire_gate(wires[0]), y = wire_gate(wires[1]), z = wire_gate(wires[2]);
  put_falling(&x, &y);
  put_falling(&y, &z);
  put_falling(&x, &y);
  network_node node = {.operands = {x, y != x ? y : z != x ? z : 0, y != x && z != y ? z : 0}};
  truth parts[3];
  for (size_t i = 0; i < 3; i++) {
    uint32_t source = wire_gate(wires[i]);
    truth plain = source ? truth_operand((source != x) + (source < node.operands[1])) : 0;
    parts[i] = wire_negated(wires[i]) ? TRUTH(~plain) : plain;
  }
  node.function = truth_compose(function, parts[0], parts[1], parts[2]);
  return node;
}

wire network_add(network *net, truth function, wire a, wire b, wire c) {
  network_node node = on_distinct_nodes(function, (wire[]){a, b, c});
  wire used[3];
  bool shrinks = false;
  for (size_t i = 0; i < 3; i++) {
    used[i] = truth_uses(node.function, i) ? gate_wire(node.operands[i]) : WIRE_FALSE;
    shrinks |= used[i] != gate_wire(node.operands[i]);
  }
  if (shrinks)
    node = on_distinct_nodes(node.function, used);
  bool negated = node.function & 1;
  if (!node.operands[1])
    return gate_wire(node.operands[0]) ^ negated;
  node.function = negated ? TRUTH(~node.function) : node.function;
  if (net->status != CM_OK || (net->status = make_room(net, net->nodes.count + 1)) != CM_OK)
    return WIRE_FALSE;
  uint32_t *slot = find_slot(net, &node);
  if (!*slot) {
    *slot = (uint32_t)net->nodes.count;
    net->nodes.items[net->nodes.count++] = node;
  }
  return gate_wire(*slot) ^ negated;
}

static wire add_gate(network *net, const circuit *logic, const gate *gate, const wire *wire_of) {
  if (gate->op == GATE_INPUT)
    return gate_wire(gate->first + 1);
  truth join = gate->op == GATE_AND  ? TRUTH_A & TRUTH_B
               : gate->op == GATE_OR ? TRUTH_A | TRUTH_B
                                     : TRUTH_A ^ TRUTH_B;
  wire result = gate->op == GATE_AND ? WIRE_TRUE : WIRE_FALSE;
  for (size_t i = 0; i < gate->count; i++) {
    wire operand = gate_operands(logic, gate)[i];
    result = network_add(net, join, result, wire_of[wire_gate(operand)] ^ wire_negated(operand), 0);
  }
  return result;
}

cm_status network_from_circuit(arena *arena, const circuit *logic, const wire *outputs,
                               size_t count, network *net) {
  wire *wire_of;
  bool *needed;
  ALLOC(arena, wire_of, logic->gates.count);
  ALLOC(arena, needed, logic->gates.count);
  for (size_t i = 0; i < count; i++)
    needed[wire_gate(outputs[i])] = true;
  circuit_mark_cone(logic, needed);
  TRY(network_open(arena, logic->input_count, logic->gates.count, net));
  for (size_t index = 1; index < logic->gates.count; index++)
    if (needed[index])
      wire_of[index] = add_gate(net, logic, &logic->gates.items[index], wire_of);
  for (size_t i = 0; i < count; i++)
    PUSH(arena, net->outputs, wire_image(wire_of, outputs[i]));
  return net->status;
}

cm_status network_walk(arena *arena, const network *net, index_list *steps) {
  uint32_t *path;
  uint8_t *operands_seen;
  ALLOC(arena, path, net->nodes.count);
  ALLOC(arena, operands_seen, net->nodes.count);
  RESERVE(arena, *steps, net->nodes.count);
  for (size_t i = 0; i < net->outputs.count; i++) {
    size_t depth = 0;
    uint32_t next = wire_gate(net->outputs.items[i]);
    for (;;) {
      if (network_is_step(net, next) && !operands_seen[next])
        path[depth++] = next;
      while (depth && operands_seen[path[depth - 1]] == 3)
        steps->items[steps->count++] = path[--depth];
      if (!depth)
        break;
      uint32_t node = path[depth - 1];
      next = net->nodes.items[node].operands[operands_seen[node]++];
    }
  }
  return CM_OK;
}
