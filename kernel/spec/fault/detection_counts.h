/* Detection counts: while a suite's rules change, whether none, one or several reveal each fault.
 */
#pragma once

#include "kernel/spec/fault/simulate.h"

/* The faults that only one rule reveals are its essential faults. */
typedef struct essential_faults {
  uint32_t first; /* of a list through `next`, which NO_INDEX ends */
  uint32_t count;
} essential_faults;

typedef struct fault_detection {
  uint32_t owner; /* as sole_revealer gives it */
  uint32_t next, previous;
  uint32_t weight; /* for the search to use; 1 at first */
} fault_detection;

typedef struct detection_counts {
  arena *arena;
  rule_list rules;
  simulator sim; /* of all those rules */
  fault_detection
      *detections; /* for each fault; of an unrevealed one, `next` is its place in that list */
  essential_faults *essentials; /* for each rule */
  index_list unrevealed;
  rule_list guides; /* for each unrevealed fault, the last rule that revealed it */

  uint8_t *both_values; /* for each wire, while a rule changes: bit 0 before, and bit 1 after */
  uint8_t *both_seen;   /* the same for each place */
} detection_counts;

/* The rules must reveal all of `revealable`, and there must be no other fault to reveal. */
cm_status detection_counts_open(job *job, arena *arena, const fault_list *list,
                                const rule_list *rules, const index_list *revealable,
                                detection_counts *counts);

/* Puts in a rule's place one of the 64 that `trial` has simulated. */
cm_status detection_counts_replace(detection_counts *counts, uint32_t rule, const simulator *trial,
                                   const uint64_t *lanes, size_t lane);

/* Takes a rule out. The last one takes its number. */
cm_status detection_counts_drop(detection_counts *counts, uint32_t rule);
