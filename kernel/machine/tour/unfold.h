/* The graph of the situations that a machine can be in: a state, the counters, and what the guards
   so far have settled about the variables. Every walk in it can really be taken with some data. */
#pragma once

#include "kernel/machine/tour/graph.h"
#include "kernel/machine/tour/rules.h"

/* Why a graph lacks some of the machine's walks; all zero if it has every one. */
typedef struct shortfall {
  bool crowded;           /* the situations are too many */
  const counter *runaway; /* this one, perhaps among others, was not always followed ... */
  uint64_t fence;         /* ... beyond this distance from 0 */
} shortfall;

static inline bool is_cut(const shortfall *cut) { return cut->crowded || cut->runaway; }

/* Unfolds `states`, the machine's own graph, as far as it takes to find a test for every
   transition, or until the limits are reached. It tries to have all walks of `max_length` steps. */
cm_status unfold(rules *data, const graph *states, uint32_t max_length, graph *situations,
                 shortfall *cut);

/* Has every walk of up to `length` steps exactly once, or is refused. */
cm_status unfold_paths(rules *data, const graph *states, uint32_t length, graph *paths);
