/* Masks that let one loop over words serve plain and negated wires, and both AND and OR. */
#pragma once

#include "model/circuit.h"

static inline uint64_t all_or_none(bool all) { return 0 - (uint64_t)all; }

static inline uint64_t negation_word(wire signal) { return all_or_none(wire_negated(signal)); }

/* By De Morgan, an AND is an OR with this XORed into its operands and its result. So an operand
   with this XORed in is 1 where it decides the gate. */
static inline uint64_t and_as_or(gate_op op) { return all_or_none(op == GATE_AND); }
