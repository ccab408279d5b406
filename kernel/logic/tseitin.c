#include "kernel/logic/tseitin.h"

cm_status tseitin_open(arena *arena, const circuit *logic, tseitin *opened) {
  *opened = (tseitin){arena, .logic = logic};
  PUSH(arena, opened->clauses.starts, 0);
  return CM_OK;
}

static cm_status give_variables(tseitin *encoder, const wire *wires, size_t count) {
  TRY(encoder->logic->status);
  RESERVE(encoder->arena, encoder->variable_of, encoder->logic->gates.count);
  encoder->variable_of.count = encoder->logic->gates.count;
  for (size_t i = 0; i < count; i++)
    if (!tseitin_has(encoder, wires[i])) {
      PUSH(encoder->arena, encoder->gate_of, wire_gate(wires[i]));
      PUSH(encoder->arena, encoder->undefined, wire_gate(wires[i]));
      encoder->variable_of.items[wire_gate(wires[i])] = (uint32_t)encoder->gate_of.count;
    }
  return CM_OK;
}

/* Starts a clause with the literals of the wires, each negated if `flip` is 1. */
static cm_status start_clause(tseitin *encoder, const wire *wires, size_t count, wire flip) {
  for (size_t i = 0; i < count; i++)
    PUSH(encoder->arena, encoder->clauses.literals, tseitin_literal(encoder, wires[i]) ^ flip);
  return CM_OK;
}

static cm_status end_clause(tseitin *encoder, const wire *literals, size_t count) {
  for (size_t i = 0; i < count; i++)
    PUSH(encoder->arena, encoder->clauses.literals, literals[i]);
  PUSH(encoder->arena, encoder->clauses.starts, (uint32_t)encoder->clauses.literals.count);
  return CM_OK;
}

/* An OR is the AND of the negated operands, negated. */
static cm_status define_and_or(tseitin *encoder, const gate *defined, wire out) {
  const wire *operands = gate_operands(encoder->logic, defined);
  wire flip = defined->op != GATE_AND, all = out ^ flip;
  for (size_t i = 0; i < defined->count; i++)
    TRY(end_clause(encoder, (wire[]){wire_not(all), tseitin_literal(encoder, operands[i]) ^ flip},
                   2));
  TRY(start_clause(encoder, operands, defined->count, !flip));
  return end_clause(encoder, &all, 1);
}

static cm_status define_xor(tseitin *encoder, const gate *defined, wire out) {
  const wire *operands = gate_operands(encoder->logic, defined);
  uint32_t own = encoder->gate_of.items[wire_gate(out)];
  wire sum = tseitin_literal(encoder, operands[0]);
  for (size_t i = 1; i < defined->count; i++) {
    wire term = tseitin_literal(encoder, operands[i]), next = out;
    if (i + 1 < defined->count) {
      next = gate_wire(encoder->gate_of.count);
      PUSH(encoder->arena, encoder->gate_of, own);
    }
    TRY(end_clause(encoder, (wire[]){wire_not(next), sum, term}, 3));
    TRY(end_clause(encoder, (wire[]){wire_not(next), wire_not(sum), wire_not(term)}, 3));
    TRY(end_clause(encoder, (wire[]){next, wire_not(sum), term}, 3));
    TRY(end_clause(encoder, (wire[]){next, sum, wire_not(term)}, 3));
    sum = next;
  }
  return CM_OK;
}

/* Without recursion: circuits can be very deep. */
static cm_status define_pending(tseitin *encoder) {
  while (encoder->undefined.count) {
    uint32_t index = encoder->undefined.items[--encoder->undefined.count];
    const gate *each = &encoder->logic->gates.items[index];
    if (each->op == GATE_INPUT)
      continue;
    wire out = tseitin_literal(encoder, gate_wire(index));
    TRY(give_variables(encoder, gate_operands(encoder->logic, each), each->count));
    TRY(each->op == GATE_XOR && each->count > 1 ? define_xor(encoder, each, out)
                                                : define_and_or(encoder, each, out));
  }
  return CM_OK;
}

cm_status tseitin_define(tseitin *encoder, const wire *wires, size_t count) {
  TRY(give_variables(encoder, wires, count));
  return define_pending(encoder);
}

static cm_status require_clause(tseitin *encoder, const wire *wires, size_t count, wire flip) {
  TRY(give_variables(encoder, wires, count));
  TRY(start_clause(encoder, wires, count, flip));
  TRY(end_clause(encoder, NULL, 0));
  return define_pending(encoder);
}

cm_status tseitin_require_any(tseitin *encoder, const wire *wires, size_t count) {
  return require_clause(encoder, wires, count, 0);
}

/* A required AND needs no variable, nor does an OR under it: a model in CNF stays as it is. */
cm_status tseitin_require(tseitin *encoder, wire holds) {
  const circuit *logic = encoder->logic;
  PUSH(encoder->arena, encoder->required, holds);
  for (size_t opened = 0; encoder->required.count;) {
    wire next = encoder->required.items[--encoder->required.count];
    const gate *each = &logic->gates.items[wire_gate(next)];
    const wire *operands = gate_operands(logic, each);
    /* Shared gates could be opened without end; the count stops that. */
    bool plain = (each->op == GATE_AND || each->op == GATE_OR) && !tseitin_has(encoder, next) &&
                 opened++ < logic->gates.count;
    if (!plain)
      TRY(require_clause(encoder, &next, 1, 0));
    else if ((each->op == GATE_OR) != wire_negated(next))
      TRY(require_clause(encoder, operands, each->count, wire_negated(next)));
    else
      for (size_t i = each->count; i--;)
        PUSH(encoder->arena, encoder->required, operands[i] ^ wire_negated(next));
  }
  return logic->status;
}
