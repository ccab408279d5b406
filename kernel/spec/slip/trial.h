/* One trial of compaction: gives up to 64 tests, side by side, the values of another test that a
   lost fault needs, and finds the one in which that costs least. */
#pragma once

#include "kernel/spec/flow_tests.h"
#include "kernel/spec/slip/tally.h"

/* What trials read, and none of them writes. */
typedef struct trial_ground {
  const input_space *space;
  slip_tally tally;
  const flow_start *starts; /* of the first tests */
  size_t start_count;
  index_list movable;  /* the tests that may change now */
  uint32_t *penalties; /* for each fault, the rounds that it has been lost; its weight is 1 more */
} trial_ground;

typedef struct slip_trial {
  slip_simulator sim;
  change_trace change; /* from each lane's test */
  rng random;
  uint32_t tests[WORD_BITS]; /* in each lane */
  uint64_t *lanes_of_test, *lanes_of_site, *cone;
  bool *support; /* of the fault */
  uint32_t *order, *shuffled_tests;

  /* Its result. */
  lost_slip aim;
  uint32_t changed; /* the test, or NO_INDEX if none will do */
  int64_t profit;
  simulated_test with;
} slip_trial;

cm_status trial_open(arena *arena, const trial_ground *ground, rng random, slip_trial *trial);

/* For `trial->aim`. */
void run_trial(const trial_ground *ground, slip_trial *trial);
