/* Dynamic compaction, after Goel and Rosales (1979): within the box that a test's purpose leaves
   it, moves the test to where it reveals further slips. It only reads the tally, so that many
   tests can be worked on at once. */
#pragma once

#include "kernel/spec/decision/tally.h"

/* For one thread. */
typedef struct slip_merger {
  const cell_tally *tally;
  box_search *search; /* whose box bounds the test */
  arena *scratch;     /* for one test */
  uint64_t tries;

  int64_t *steps; /* the test so far */
  index_list revealed;

  uint32_t target; /* the slip that a new test is for, or NO_INDEX */
  uint32_t test;   /* the tally's that this one is to replace, or NO_INDEX */
  uint64_t *held;  /* a bit for each slip that that one reveals */
  uint64_t worth;
  int64_t *moved;
  index_list moved_reveals, neighbours;
  step_set *parts;
  uint64_t *meeting; /* a column for each input: the rules whose entry meets the box */
} slip_merger;

cm_status merger_open(const cell_tally *tally, box_search *search, slip_merger *merger);

/* Makes a test that reveals the slip, if any does, and others that no test reveals yet. */
cm_status make_test(slip_merger *merger, uint32_t slip, rng *random, bool *found);

/* Makes a test that reveals all that is this one's own, and as much as it can of what is others'
   own, so that those may become needless. */
cm_status rework_test(slip_merger *merger, uint32_t test, rng *random);
