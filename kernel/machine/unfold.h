/* The product graph of an extended machine, whose nodes are its configurations: a state, the
   counters, and what the guards so far have settled about the variables. Every walk in it can
   really be taken with some data. */
#pragma once

#include "kernel/machine/graph.h"
#include "kernel/machine/requirements.h"

/* Why a graph lacks some of the machine's walks; all zero if it has every one. */
typedef struct cutoff {
  bool exploded;            /* the configurations are too many */
  const counter *unbounded; /* this one, perhaps among others, was not always followed ... */
  uint64_t bound;           /* ... beyond this distance from 0 */
} cutoff;

static inline bool is_cut(const cutoff *cut) { return cut->exploded || cut->unbounded; }

/* Unfolds `states`, the machine's own graph, as far as it takes to find a test for every
   transition, or until the limits are reached. It tries to have all walks of `max_length` steps. */
cm_status unfold(requirement_solver *data, const graph *states, uint32_t max_length,
                 graph *configurations, cutoff *cut);

/* Has every walk of up to `length` steps exactly once, or is refused. */
cm_status unfold_paths(requirement_solver *data, const graph *states, uint32_t length,
                       graph *paths);
