/* Steers 64 valid rules so that each reveals a given fault, and stays valid. */
#pragma once

#include "kernel/spec/fault/observe.h"
#include "kernel/spec/fault/steer.h"

typedef struct aim {
  observer watch;
  steering wheel;
  uint64_t *guide_lanes;
  wire revealed; /* holds where the last fault aimed at is revealed */
} aim;

cm_status aim_open(arena *arena, const fault_list *list, rng random, aim *sights);

/* `guide` is a valid rule that reveals the fault. */
cm_status aim_at_fault(aim *sights, uint32_t index, const uint64_t *guide, uint64_t *lanes);
