#include "kernel/spec/justify.h"

#include <assert.h>

#include "kernel/spec/gate_word.h"

/* Most lanes arrive within five rounds. One that has not by now simply becomes its guide. */
enum { MOST_ROUNDS = 32 };

/* Leaves `flip` zeroed, as it finds it. */
static cm_status list_cone(justifier *justifier, const circuit *logic, wire goal) {
  RESERVE(justifier->arena, justifier->cone, logic->gates.count);
  RESERVE(justifier->arena, justifier->now, logic->gates.count);
  RESERVE(justifier->arena, justifier->guide, logic->gates.count);
  RESERVE(justifier->arena, justifier->flip, logic->gates.count);
  uint64_t *wanted = justifier->flip.items;
  justifier->cone.count = 0;
  wanted[wire_gate(goal)] = 1;
  for (uint32_t index = wire_gate(goal); index > 0; index--) {
    if (!wanted[index])
      continue;
    wanted[index] = 0;
    justifier->cone.items[justifier->cone.count++] = index;
    const gate *gate = &logic->gates.items[index];
    for (size_t i = 0; i < gate->count; i++)
      wanted[wire_gate(gate_operands(logic, gate)[i])] = 1;
  }
  wanted[0] = 0;
  justifier->work += wire_gate(goal) + 4 * justifier->cone.count;
  return CM_OK;
}

static void evaluate_cone(justifier *justifier, const circuit *logic, const uint64_t *inputs,
                          uint64_t *words) {
  uint64_t work = 0;
  for (size_t at = justifier->cone.count; at-- > 0;) {
    const gate *gate = &logic->gates.items[justifier->cone.items[at]];
    uint64_t any = 0, parity = gate->op == GATE_INPUT ? inputs[gate->first] : 0;
    uint64_t inverse = and_as_or(gate->op);
    for (size_t i = 0; i < gate->count; i++) {
      uint64_t word = wire_word(words, gate_operands(logic, gate)[i]);
      any |= word ^ inverse;
      parity ^= word;
    }
    words[justifier->cone.items[at]] =
        gate->op == GATE_AND || gate->op == GATE_OR ? any ^ inverse : parity;
    work += gate->count + 3;
  }
  justifier->work += work;
}

/* Gives each of the lanes one operand to flip, of those that differ from the guide: one that is
   to flip already, else any. */
static void flip_one_operand(justifier *justifier, const wire *operands, size_t count,
                             uint64_t lanes) {
  uint64_t *flip = justifier->flip.items;
  for (size_t i = 0; i < count; i++)
    lanes &= ~flip[wire_gate(operands[i])];
  size_t at = rng_below(&justifier->random, count);
  for (size_t i = 0; i < 2 * count && lanes; i++, at = at + 1 < count ? at + 1 : 0) {
    uint32_t gate = wire_gate(operands[at]);
    uint64_t chosen = lanes & (justifier->now.items[gate] ^ justifier->guide.items[gate]);
    if (chosen && i + 1 < count)
      chosen &= rng_next(&justifier->random);
    flip[gate] |= chosen;
    lanes &= ~chosen;
  }
}

/* Passes the wish to flip from each gate to its operands, and flips the inputs that it reaches. */
static void trace_back(justifier *justifier, const circuit *logic, uint64_t *lanes) {
  uint64_t *flip = justifier->flip.items;
  for (size_t at = 0; at < justifier->cone.count; at++) {
    uint32_t index = justifier->cone.items[at];
    uint64_t wished = flip[index];
    if (!wished)
      continue;
    flip[index] = 0;
    const gate *gate = &logic->gates.items[index];
    justifier->work += 4 * gate->count + 10;
    if (gate->op == GATE_INPUT) {
      lanes[gate->first] ^= wished;
      continue;
    }
    const wire *operands = gate_operands(logic, gate);
    uint64_t undecided = wished;
    for (size_t i = 0; i < gate->count && gate->op != GATE_XOR; i++) {
      uint64_t decides = wire_word(justifier->now.items, operands[i]) ^ and_as_or(gate->op);
      flip[wire_gate(operands[i])] |= wished & decides;
      undecided &= ~decides;
    }
    if (undecided)
      flip_one_operand(justifier, operands, gate->count, undecided);
  }
  justifier->work += justifier->cone.count;
}

cm_status justify(justifier *justifier, const circuit *logic, wire goal, const uint64_t *guides,
                  uint64_t *lanes) {
  TRY(list_cone(justifier, logic, goal));
  evaluate_cone(justifier, logic, guides, justifier->guide.items);
  assert(wire_word(justifier->guide.items, goal) == UINT64_MAX);
  for (size_t round = 0;; round++) {
    evaluate_cone(justifier, logic, lanes, justifier->now.items);
    uint64_t astray = ~wire_word(justifier->now.items, goal);
    if (!astray)
      return CM_OK;
    if (round > MOST_ROUNDS)
      return CM_INTERNAL; /* a guide misses the goal */
    if (round == MOST_ROUNDS) {
      for (size_t input = 0; input < logic->input_count; input++)
        lanes[input] ^= astray & (lanes[input] ^ guides[input]);
    } else {
      justifier->flip.items[wire_gate(goal)] = astray;
      trace_back(justifier, logic, lanes);
    }
  }
}

void mark_care_inputs(justifier *justifier, const circuit *logic, wire kept, uint64_t lanes,
                      uint64_t *locked) {
  uint64_t *needed = justifier->flip.items;
  needed[wire_gate(kept)] = lanes;
  for (size_t at = 0; at < justifier->cone.count; at++) {
    const gate *gate = &logic->gates.items[justifier->cone.items[at]];
    uint64_t left = needed[justifier->cone.items[at]];
    needed[justifier->cone.items[at]] = 0;
    if (gate->op == GATE_INPUT)
      locked[gate->first] |= left;
    /* One operand that decides the gate is enough: at best, one that is needed anyway. */
    for (size_t i = 0; i < 2 * gate->count && left && gate->op != GATE_XOR; i++) {
      wire operand = gate_operands(logic, gate)[i < gate->count ? i : i - gate->count];
      const struct gate *from = &logic->gates.items[wire_gate(operand)];
      uint64_t is_free =
          needed[wire_gate(operand)] | (from->op == GATE_INPUT ? locked[from->first] : 0);
      uint64_t chosen = left & (wire_word(justifier->now.items, operand) ^ and_as_or(gate->op)) &
                        (is_free | all_or_none(i >= gate->count));
      needed[wire_gate(operand)] |= chosen;
      left &= ~chosen;
    }
    for (size_t i = 0; i < gate->count && left; i++)
      needed[wire_gate(gate_operands(logic, gate)[i])] |= left;
  }
  needed[0] = 0;
  justifier->work += 3 * justifier->cone.count;
}
