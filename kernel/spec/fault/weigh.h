/* Of 64 changed rules, finds the one that does most for the suite: it gains the weight of the lost
   faults that it reveals, less that of its essential faults that it no longer does. */
#pragma once

#include "base/random.h"
#include "kernel/spec/fault/detection_counts.h"
#include "kernel/spec/fault/parallel_fault.h"

typedef struct lane_gain {
  size_t lane;
  int64_t gain;
} lane_gain;

/* Replaces `best` if one of the simulator's `lanes` gains more. `rules` has the rule that each lane
   was made from, with its repeats side by side. Of very many lost faults, a random run counts. */
bool find_better_lane(const detection_counts *counts, stem_simulator *sim, const uint32_t *rules,
                      uint64_t lanes, rng *random, lane_gain *best);
