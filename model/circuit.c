#include "model/circuit.h"

cm_status circuit_open(arena *arena, circuit *logic) {
  *logic = (circuit){.arena = arena};
  RESERVE(arena, logic->operands, 1);
  PUSH(arena, logic->gates, (gate){GATE_OR, 0, 0});
  return CM_OK;
}

cm_status circuit_copy(arena *arena, const circuit *original, circuit *copy) {
  *copy = (circuit){.arena = arena, .input_count = original->input_count};
  RESERVE(arena, copy->operands, original->operands.count + 1);
  COPY_LIST(arena, copy->gates, original->gates);
  COPY_LIST(arena, copy->operands, original->operands);
  return original->status;
}

/* Makes room for a gate, moving `*operands` along if they are the circuit's own. */
static cm_status make_room(circuit *logic, const wire **operands, size_t count) {
  /* Wires and operand positions must fit 32 bits; readers refuse a model long before. */
  if (logic->gates.count >= INT32_MAX || logic->operands.count + count >= UINT32_MAX)
    return CM_NO_MEMORY;
  size_t position = ((uintptr_t)*operands - (uintptr_t)logic->operands.items) / sizeof(wire);
  bool own = position < logic->operands.count;
  RESERVE(logic->arena, logic->gates, logic->gates.count + 1);
  RESERVE(logic->arena, logic->operands, logic->operands.count + count);
  if (own)
    *operands = logic->operands.items + position;
  return CM_OK;
}

static bool has_room(circuit *logic, const wire **operands, size_t count) {
  if (logic->status == CM_OK)
    logic->status = make_room(logic, operands, count);
  return logic->status == CM_OK;
}

/* Adds the gate whose operands have been written past the end of the circuit's. */
static wire finish_gate(circuit *logic, gate_op op, size_t count) {
  logic->gates.items[logic->gates.count] =
      (gate){op, (uint32_t)logic->operands.count, (uint32_t)count};
  logic->operands.count += count;
  return gate_wire(logic->gates.count++);
}

wire circuit_input(circuit *logic) {
  if (!has_room(logic, &(const wire *){NULL}, 0))
    return WIRE_FALSE;
  logic->gates.items[logic->gates.count] = (gate){GATE_INPUT, (uint32_t)logic->input_count++, 0};
  return gate_wire(logic->gates.count++);
}

wire circuit_gate(circuit *logic, gate_op op, const wire *operands, size_t count) {
  if (!has_room(logic, &operands, count))
    return WIRE_FALSE;
  if (count)
    memcpy(logic->operands.items + logic->operands.count, operands, count * sizeof *operands);
  return finish_gate(logic, op, count);
}

wire circuit_fold(circuit *logic, gate_op op, const wire *operands, size_t count) {
  if (!has_room(logic, &operands, count))
    return WIRE_FALSE;
  wire neutral = op == GATE_AND ? WIRE_TRUE : WIRE_FALSE, flip = 0;
  wire *kept = logic->operands.items + logic->operands.count;
  size_t kept_count = 0;
  for (size_t i = 0; i < count; i++) {
    if (wire_gate(operands[i]))
      kept[kept_count++] = operands[i];
    else if (op == GATE_XOR)
      flip ^= operands[i];
    else if (operands[i] != neutral)
      return operands[i];
  }
  if (kept_count == 2 && wire_gate(kept[0]) == wire_gate(kept[1])) {
    if (op == GATE_XOR)
      return kept[0] ^ kept[1] ^ flip;
    return kept[0] == kept[1] ? kept[0] : wire_not(neutral);
  }
  if (kept_count <= 1)
    return (kept_count ? kept[0] : neutral) ^ flip;
  return finish_gate(logic, op, kept_count) ^ flip;
}

wire circuit_fold_image(circuit *logic, const circuit *source, size_t gate, const wire *image) {
  struct gate each = source->gates.items[gate];
  assert(each.op != GATE_INPUT);
  if (!has_room(logic, &(const wire *){NULL}, each.count))
    return WIRE_FALSE;
  wire *room = logic->operands.items + logic->operands.count;
  for (size_t i = 0; i < each.count; i++)
    room[i] = wire_image(image, gate_operands(source, &each)[i]);
  return circuit_fold(logic, each.op, room, each.count);
}

wire circuit_and(circuit *logic, wire a, wire b) {
  return circuit_fold(logic, GATE_AND, (wire[]){a, b}, 2);
}

wire circuit_or(circuit *logic, wire a, wire b) {
  return circuit_fold(logic, GATE_OR, (wire[]){a, b}, 2);
}

wire circuit_xor(circuit *logic, wire a, wire b) {
  return circuit_fold(logic, GATE_XOR, (wire[]){a, b}, 2);
}

/* A balanced tree, linear in size: at no fork may both sides have an operand that holds. */
static wire no_two(circuit *logic, const wire *operands, size_t count, bool at_least_one) {
  arena *scratch = arena_child(logic->arena);
  wire *any = scratch ? arena_copy(scratch, operands, count, sizeof *any) : NULL;
  wire *terms = any ? arena_alloc(scratch, count, sizeof *terms) : NULL;
  wire result = at_least_one ? WIRE_FALSE : WIRE_TRUE;
  size_t forks = 0;
  for (size_t span = 1; terms && span < count; span *= 2)
    for (size_t left = 0; left + span < count; left += 2 * span) {
      terms[forks++] = wire_not(circuit_and(logic, any[left], any[left + span]));
      if (at_least_one || 2 * span < count)
        any[left] = circuit_or(logic, any[left], any[left + span]);
    }
  if (!terms) {
    logic->status = CM_NO_MEMORY;
  } else if (count) {
    terms[forks] = at_least_one ? any[0] : WIRE_TRUE;
    result = circuit_fold(logic, GATE_AND, terms, count);
  }
  arena_free(scratch);
  return result;
}

wire circuit_at_most_one(circuit *logic, const wire *operands, size_t count) {
  return no_two(logic, operands, count, false);
}

wire circuit_exactly_one(circuit *logic, const wire *operands, size_t count) {
  return no_two(logic, operands, count, true);
}

void circuit_mark_cone(const circuit *logic, bool *marks) {
  for (size_t g = logic->gates.count; g--;)
    for (size_t i = 0; marks[g] && i < logic->gates.items[g].count; i++)
      marks[wire_gate(gate_operands(logic, &logic->gates.items[g])[i])] = true;
}

void circuit_evaluate(const circuit *logic, uint64_t *words) {
  for (size_t g = 0; g < logic->gates.count; g++) {
    const gate *each = &logic->gates.items[g];
    if (each->op == GATE_INPUT)
      continue;
    const wire *operands = gate_operands(logic, each);
    uint64_t all = UINT64_MAX, any = 0, odd = 0;
    for (uint32_t i = 0; i < each->count; i++) {
      uint64_t word = wire_word(words, operands[i]);
      all &= word;
      any |= word;
      odd ^= word;
    }
    words[g] = each->op == GATE_AND ? all : each->op == GATE_OR ? any : odd;
  }
}
