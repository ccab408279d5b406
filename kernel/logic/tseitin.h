/* From a circuit to clauses: Tseitin's encoding, in both directions. Every variable that it adds is
   a function of the inputs, so the number of solutions stays the same. A gate is encoded when it is
   first needed, and the circuit may grow between calls. */
#pragma once

#include "model/circuit.h"

/* A literal is written like a wire, with a variable in place of the gate. */
typedef struct clause_list {
  wire_list literals;
  index_list starts; /* of each clause in `literals`; then their end */
} clause_list;

typedef struct tseitin {
  arena *arena;
  const circuit *logic;
  clause_list clauses;    /* the caller may take them away between calls */
  index_list gate_of;     /* for each variable; the partial sums of an XOR have that gate too */
  index_list variable_of; /* for each gate, 1 + its variable; 0 until it is needed */
  index_list undefined;   /* gates that have a variable, and no clauses yet */
  wire_list required;
} tseitin;

cm_status tseitin_open(arena *arena, const circuit *logic, tseitin *opened);

/* Gives each wire a literal. */
cm_status tseitin_define(tseitin *encoder, const wire *wires, size_t count);

/* Adds clauses that say that the wire holds; or that at least one of the wires does. */
cm_status tseitin_require(tseitin *encoder, wire holds);
cm_status tseitin_require_any(tseitin *encoder, const wire *wires, size_t count);

static inline bool tseitin_has(const tseitin *encoder, wire signal) {
  return wire_gate(signal) < encoder->variable_of.count &&
         encoder->variable_of.items[wire_gate(signal)];
}

static inline wire tseitin_literal(const tseitin *encoder, wire signal) {
  assert(tseitin_has(encoder, signal));
  return gate_wire(encoder->variable_of.items[wire_gate(signal)] - 1) ^ wire_negated(signal);
}
