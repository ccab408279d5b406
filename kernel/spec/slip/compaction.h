/* A small suite that reveals as many slips as a large one. */
#pragma once

#include "kernel/spec/slip/trial.h"
#include "kernel/suite/effort.h"

/* Puts after the first `fixed` tests the one that reveals the most further faults of `wanted`, then
   the next, and so on. Leaves out those that add nothing. */
cm_status order_by_slips(job *job, arena *arena, const slip_list *list, const uint64_t *wanted,
                         size_t fixed, simulated_suite *tests);

typedef struct compaction_goal {
  const input_space *space;
  const uint64_t *wanted;
  const flow_start_list *starts; /* the first tests */
  size_t lower_bound;
  uint64_t seed;
} compaction_goal;

/* The tests reveal all of `wanted`, before and after; then none but the starts can be left out. */
cm_status compact_slip_suite(job *job, arena *arena, const compaction_goal *goal,
                             search_budget *budget, simulated_suite *tests);
