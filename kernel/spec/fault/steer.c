#include "kernel/spec/fault/steer.h"

#include "kernel/spec/fault/gate_word.h"

/* Most lanes arrive within five rounds. One that has not by now simply becomes its guide. */
enum { MOST_ROUNDS = 32 };

/* Leaves `flip` zeroed, as it finds it. */
static cm_status list_cone(steering *wheel, const circuit *logic, wire goal) {
  RESERVE(wheel->arena, wheel->cone, logic->gates.count);
  RESERVE(wheel->arena, wheel->now, logic->gates.count);
  RESERVE(wheel->arena, wheel->aim, logic->gates.count);
  RESERVE(wheel->arena, wheel->flip, logic->gates.count);
  uint64_t *wanted = wheel->flip.items;
  wheel->cone.count = 0;
  wanted[wire_gate(goal)] = 1;
  for (uint32_t index = wire_gate(goal); index > 0; index--) {
    if (!wanted[index])
      continue;
    wanted[index] = 0;
    wheel->cone.items[wheel->cone.count++] = index;
    const gate *gate = &logic->gates.items[index];
    for (size_t i = 0; i < gate->count; i++)
      wanted[wire_gate(gate_operands(logic, gate)[i])] = 1;
  }
  wanted[0] = 0;
  wheel->work += wire_gate(goal) + 4 * wheel->cone.count;
  return CM_OK;
}

static void evaluate_cone(steering *wheel, const circuit *logic, const uint64_t *inputs,
                          uint64_t *words) {
  uint64_t work = 0;
  for (size_t at = wheel->cone.count; at-- > 0;) {
    const gate *gate = &logic->gates.items[wheel->cone.items[at]];
    uint64_t any = 0, parity = gate->op == GATE_INPUT ? inputs[gate->first] : 0;
    uint64_t inverse = and_as_or(gate->op);
    for (size_t i = 0; i < gate->count; i++) {
      uint64_t word = wire_word(words, gate_operands(logic, gate)[i]);
      any |= word ^ inverse;
      parity ^= word;
    }
    words[wheel->cone.items[at]] =
        gate->op == GATE_AND || gate->op == GATE_OR ? any ^ inverse : parity;
    work += gate->count + 3;
  }
  wheel->work += work;
}

/* Gives each of the lanes one operand to flip, of those that differ from the guide: one that is
   to flip already, else any. */
static void flip_one_operand(steering *wheel, const wire *operands, size_t count, uint64_t lanes) {
  uint64_t *flip = wheel->flip.items;
  for (size_t i = 0; i < count; i++)
    lanes &= ~flip[wire_gate(operands[i])];
  size_t at = rng_below(&wheel->random, count);
  for (size_t i = 0; i < 2 * count && lanes; i++, at = at + 1 < count ? at + 1 : 0) {
    uint32_t gate = wire_gate(operands[at]);
    uint64_t chosen = lanes & (wheel->now.items[gate] ^ wheel->aim.items[gate]);
    if (chosen && i + 1 < count)
      chosen &= rng_next(&wheel->random);
    flip[gate] |= chosen;
    lanes &= ~chosen;
  }
}

/* Passes the wish to flip from each gate to its operands, and flips the inputs that it reaches. */
static void trace_back(steering *wheel, const circuit *logic, uint64_t *lanes) {
  uint64_t *flip = wheel->flip.items;
  for (size_t at = 0; at < wheel->cone.count; at++) {
    uint32_t index = wheel->cone.items[at];
    uint64_t wished = flip[index];
    if (!wished)
      continue;
    flip[index] = 0;
    const gate *gate = &logic->gates.items[index];
    wheel->work += 4 * gate->count + 10;
    if (gate->op == GATE_INPUT) {
      lanes[gate->first] ^= wished;
      continue;
    }
    const wire *operands = gate_operands(logic, gate);
    uint64_t undecided = wished;
    for (size_t i = 0; i < gate->count && gate->op != GATE_XOR; i++) {
      uint64_t decides = wire_word(wheel->now.items, operands[i]) ^ and_as_or(gate->op);
      flip[wire_gate(operands[i])] |= wished & decides;
      undecided &= ~decides;
    }
    if (undecided)
      flip_one_operand(wheel, operands, gate->count, undecided);
  }
  wheel->work += wheel->cone.count;
}

cm_status steer(steering *wheel, const circuit *logic, wire goal, const uint64_t *guides,
                uint64_t *lanes) {
  TRY(list_cone(wheel, logic, goal));
  evaluate_cone(wheel, logic, guides, wheel->aim.items);
  for (size_t round = 0;; round++) {
    evaluate_cone(wheel, logic, lanes, wheel->now.items);
    uint64_t astray = ~wire_word(wheel->now.items, goal);
    if (!astray)
      return CM_OK;
    if (round > MOST_ROUNDS)
      return CM_INTERNAL; /* a guide misses the goal */
    if (round == MOST_ROUNDS) {
      for (size_t input = 0; input < logic->input_count; input++)
        lanes[input] ^= astray & (lanes[input] ^ guides[input]);
    } else {
      wheel->flip.items[wire_gate(goal)] = astray;
      trace_back(wheel, logic, lanes);
    }
  }
}

void steer_lock(steering *wheel, const circuit *logic, wire kept, uint64_t lanes,
                uint64_t *locked) {
  uint64_t *needed = wheel->flip.items;
  needed[wire_gate(kept)] = lanes;
  for (size_t at = 0; at < wheel->cone.count; at++) {
    const gate *gate = &logic->gates.items[wheel->cone.items[at]];
    uint64_t left = needed[wheel->cone.items[at]];
    needed[wheel->cone.items[at]] = 0;
    if (gate->op == GATE_INPUT)
      locked[gate->first] |= left;
    /* One operand that decides the gate is enough: at best, one that is needed anyway. */
    for (size_t i = 0; i < 2 * gate->count && left && gate->op != GATE_XOR; i++) {
      wire operand = gate_operands(logic, gate)[i < gate->count ? i : i - gate->count];
      const struct gate *from = &logic->gates.items[wire_gate(operand)];
      uint64_t is_free =
          needed[wire_gate(operand)] | (from->op == GATE_INPUT ? locked[from->first] : 0);
      uint64_t chosen = left & (wire_word(wheel->now.items, operand) ^ and_as_or(gate->op)) &
                        (is_free | all_or_none(i >= gate->count));
      needed[wire_gate(operand)] |= chosen;
      left &= ~chosen;
    }
    for (size_t i = 0; i < gate->count && left; i++)
      needed[wire_gate(gate_operands(logic, gate)[i])] |= left;
  }
  needed[0] = 0;
  wheel->work += 3 * wheel->cone.count;
}
