/* Path sensitization: changes 64 valid rules so that each reveals a given fault and stays valid,
   by justifying the fault's miter. */
#pragma once

#include "kernel/spec/fault/miter.h"
#include "kernel/spec/justify.h"

typedef struct sensitizer {
  miter miter;
  justifier justifier;
  uint64_t *guide_lanes;
  wire revealed; /* holds where the last such fault is revealed */
} sensitizer;

cm_status sensitizer_open(arena *arena, const fault_list *list, rng random, sensitizer *sensitizer);

/* `guide` is a valid rule that reveals the fault. */
cm_status sensitize_fault(sensitizer *sensitizer, uint32_t index, const uint64_t *guide,
                          uint64_t *lanes);
