/* Parallel-pattern simulation of slips: in which lanes a fault changes a result. A change is
   followed forward only until it has narrowed to one boolean, whose fate is then remembered. */
#pragma once

#include "kernel/spec/slip/lanes.h"
#include "kernel/spec/slip/selective_trace.h"

/* The lanes in which turning a boolean site over changes a result, as far as that is `known`. */
typedef struct observability {
  uint64_t seen, known, version;
} observability;

typedef struct slip_simulator {
  lane_set lanes;
  observability *sites;
  rational **own_numbers; /* for each node that computes a number: room for its wrong values */
  rational *site_numbers;
  uint32_t *touched;
  size_t touched_count;
  struct pending_site *pending;
} slip_simulator;

cm_status slip_simulator_open(arena *arena, const slip_list *list, slip_simulator *sim);

/* Each of these returns a part of `mask`, and pays no heed to whether a lane's test is valid. */
uint64_t observed_lanes(slip_simulator *sim, uint32_t site, uint64_t mask);
uint64_t revealing_lanes(slip_simulator *sim, size_t fault, uint64_t mask);

static inline uint64_t valid_lanes(slip_simulator *sim) {
  return lanes_truth(&sim->lanes, sim->lanes.list->flow.valid, ALL_LANES).yes;
}

/* Takes the faults that the lanes of `mask` reveal out of `open`. Returns a few lanes that reveal
   them all. */
uint64_t drop_revealed_slips(slip_simulator *sim, uint64_t mask, uint64_t *open);

/* A *signature* is the set of faults that one test reveals, with each row cut down to two bits. */

size_t signature_words(const slip_list *list);

/* Sets `signatures[lane]` for each lane of `mask`. Only the faults of `wanted` are sure. They must
   be zeroed; or, given the trace of a change, be those from before it. */
void take_signatures(slip_simulator *sim, uint64_t mask, const uint64_t *wanted,
                     const change_trace *change, uint64_t *const *signatures);

/* Sets `faults` to those of `wanted` that the signature has. */
void signature_expand(const slip_list *list, const uint64_t *signature, const uint64_t *wanted,
                      uint64_t *faults);

bool signature_has(const slip_list *list, const uint64_t *signature, size_t fault);
