/* Settles slips: finds a valid test that reveals each, or proves that there is none. Random tests
   go first, and the solver takes what they leave. */
#pragma once

#include "kernel/spec/slip/input_space.h"

typedef struct slip_witnesses {
  point_list tests;
  uint64_t *revealed;  /* the faults that one of them reveals */
  uint64_t *unsettled; /* those that are neither revealed nor proven harmless */
} slip_witnesses;

/* For the faults of `wanted`. An effort above 1 raises the solver's budget. */
cm_status find_slip_witnesses(job *job, arena *arena, const input_space *space,
                              const uint64_t *wanted, uint64_t seed, double effort,
                              slip_witnesses *found);
