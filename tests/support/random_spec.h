/* Seeded random specs, and the slow, obvious way to evaluate any spec. */
#pragma once

#include "model/spec.h"

typedef struct spec_recipe {
  size_t causes, effects; /* at least one of each */
  size_t nodes, constraints, masks;
  size_t inputs; /* numbers and choices in turn; each adds up to three comparisons to the causes */
} spec_recipe;

/* The text of a spec, in both notations, that has at least one valid rule. Its names are c0, n0,
   e0, x0 and so on. */
const char *random_spec(arena *arena, uint64_t seed, spec_recipe recipe);

/* The rule whose causes spell `bits` in binary, the first cause being the highest bit. */
void rule_from_bits(const spec *spec, uint64_t bits, bool *rule);

/* Sets `gates`, which has an item for each gate of the circuit. Returns the first constraint that
   the rule breaks, or NO_INDEX. */
uint32_t evaluate_rule(const spec *spec, const bool *rule, bool *gates);

static inline bool wire_value(const bool *gates, wire signal) {
  return gates[wire_gate(signal)] != wire_negated(signal);
}

/* After evaluate_rule: bit i tells whether effect i, of at most 64, happens. */
uint64_t outcome_bits(const spec *spec, const bool *gates);
