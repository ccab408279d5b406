/* Detection counts: how many tests of a changing suite reveal each slip, and so which slips hang on
   one test and which have none. */
#pragma once

#include "kernel/spec/slip/input_space.h"

typedef struct simulated_test {
  int64_t *steps;
  uint64_t *signature; /* NULL while it is not in the suite */
} simulated_test;

typedef LIST(simulated_test) simulated_suite;

/* A fault, and the only test that reveals it. */
typedef struct essential_fault {
  uint32_t fault, test;
} essential_fault;

/* A fault that no test reveals, and a test that once did. */
typedef struct lost_slip {
  uint32_t fault;
  const int64_t *guide;
} lost_slip;

typedef struct slip_tally {
  arena *arena;
  const slip_list *list;
  const uint64_t *wanted;
  simulated_suite tests;
  LIST(essential_fault) essentials;
  LIST(lost_slip) lost;

  arena *guides;
  size_t depth;      /* the bits of a count */
  uint64_t *counts;  /* bit-sliced: `depth` words for each word of a set of faults */
  uint64_t *sets[2]; /* scratch */
} slip_tally;

/* Simulates each point that has no signature yet. */
cm_status simulate_tests(job *job, arena *arena, slip_simulator *sim, const uint64_t *wanted,
                         simulated_suite *tests);

/* It changes the tests in place. Together they must reveal all of `wanted`. */
cm_status tally_open(arena *arena, const slip_list *list, const uint64_t *wanted,
                     simulated_suite tests, slip_tally *tally);

/* Gives a test other steps; or takes it out, if the signature is NULL. */
cm_status tally_replace(slip_tally *tally, uint32_t test, simulated_test with);

/* Whether no test reveals the fault. */
bool tally_lacks(const slip_tally *tally, size_t fault);
