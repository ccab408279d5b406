/* The gates of a task's constraints, as the derivation of clauses needs them: without XOR, and
   with each function of a single parameter known as a set of its literals. */
#pragma once

#include "kernel/params/encoding/space.h"

typedef struct gate_facts {
  uint32_t readers; /* gates that the constraints depend on, and the task itself */
  uint32_t column;  /* the only one that it depends on, or NO_INDEX */
  /* Of an input with a column: a value's wire, and its literal or NO_INDEX. */
  wire holds;
  literal literal;
  uint64_t *literals; /* of another gate with a column: where it is true, in the column's words */
} gate_facts;

typedef struct gate_analysis {
  const space *space;
  const circuit *logic;
  wire *plain;       /* for each gate that the task had, the same function without XOR */
  gate_facts *facts; /* for each gate */
} gate_analysis;

/* Adds gates to the task's circuit in place of XOR. */
cm_status gates_analyse(arena *arena, const space *space, gate_analysis *made);

static inline const gate *gates_at(const gate_analysis *gates, wire signal) {
  return &gates->logic->gates.items[wire_gate(signal)];
}

/* Of an AND or an OR, with De Morgan's laws applied to a negated one. */
static inline bool gates_is_conjunction(const gate_analysis *gates, wire signal) {
  return (gates_at(gates, signal)->op == GATE_AND) != wire_negated(signal);
}

static inline wire gates_operand(const gate_analysis *gates, wire signal, size_t index) {
  return gate_operands(gates->logic, gates_at(gates, signal))[index] ^ wire_negated(signal);
}

/* These add to `words`, which start with the column's first. `excluded` may be NO_INDEX. */
void add_other_literals(const space *space, uint32_t column, literal excluded, uint64_t *words);
void gates_add_literals(const gate_analysis *gates, wire with_column, uint64_t *words);
