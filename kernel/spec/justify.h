/* Line justification by backtracing, as in Goel's PODEM (1981): makes wires hold in 64 rules at
   once, changing each of them little. A rule in which they hold is the guide, and inputs change
   only to its values, so nothing is undone. */
#pragma once

#include "base/random.h"
#include "kernel/spec/xag.h"

typedef struct justifier {
  const xag *graph;
  rng random;
  uint64_t work;            /* so far, in steps of about a nanosecond */
  uint64_t *values, *guide; /* for each wire: in the rules, and in their guides */
  uint64_t *objectives;     /* for each node, the lanes in which it is to take the guide's value */
} justifier;

/* The graph must not grow any more. */
cm_status justifier_open(arena *arena, const xag *graph, rng random, justifier *opened);

/* With a graph of its own, which holds what one wire of a circuit depends on. */
cm_status justifier_open_for(arena *arena, const circuit *logic, wire goal, rng random,
                             justifier *opened);

/* `lanes` and `guides` have a word for each input. The goal, a wire of the graph's source, must
   hold in every guide, and holds in every lane afterwards. */
void justify(justifier *tracer, wire goal, const uint64_t *guides, uint64_t *lanes);

/* ---- One round of that, for those who evaluate `values` and `guide` themselves ---- */

static inline void add_objective(justifier *tracer, wire signal, uint64_t lanes) {
  tracer->objectives[wire_gate(signal)] |= lanes & (tracer->values[signal] ^ tracer->guide[signal]);
}

/* Traces the objectives back to inputs, and flips those, except in their `fixed` lanes. That may be
   NULL. */
void backtrace_objectives(justifier *tracer, const uint64_t *fixed, uint64_t *lanes);
