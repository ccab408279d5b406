/* The plan of an exhaustive count. Each cause that matters gets one of three roles:

   - a *tile* cause counts through the bits of a column;
   - an *unrolled* cause is gone: the program holds a copy of the logic for each of its values,
     with constants folded and equal steps shared;
   - an *outer* cause is a bit of a counter. When the counter steps, only what depends on the bits
     that changed is computed again.

   The counter's low bits run within one work item, and its high bits number the items. */
#pragma once

#include "kernel/logic/evaluate.h"
#include "kernel/logic/network.h"
#include "kernel/spec/count/model_count.h"

enum { EXHAUSTIVE_CAUSES_MOST = 60 };

typedef struct exhaustive_plan {
  index_list tile;
  index_list outer; /* the fastest first, and the leading causes of the query's range last */
  size_t unrolled, inner_bits;
  wire_list guards; /* conditions on an item's causes alone, which the steps take for granted */
  step_list steps;  /* sum i is that of the query's wire i */
  /* Where to start when counter bit i is the highest that changed; from `inner_bits` on, at 0. */
  size_t resume[EXHAUSTIVE_CAUSES_MOST + 1];
  size_t column_count, words;
} exhaustive_plan;

/* The causes that matter but for those of the range, which always do. */
cm_status exhaustive_causes(arena *arena, const count_query *question, index_list *causes);

/* Plans in a small share of `work`. */
cm_status exhaustive_plan_make(job *job, arena *arena, const count_query *question, double work,
                               exhaustive_plan *plan);

/* ---- The planner's stages ---- */

/* Moves from `causes` to `guarded` those of the conditions that rule out the most for the fewest
   causes, up to `most`. Parts the conditions into the plan's guards and the `rest`. */
cm_status exhaustive_choose_guards(arena *arena, const count_query *question, size_t most,
                                   index_list *causes, index_list *guarded, exhaustive_plan *plan,
                                   wire_list *rest);

/* Unrolls up to `most` of `causes`, and takes them off the list. Each doubles the outputs. */
cm_status exhaustive_unroll(arena *arena, size_t most, double work, index_list *causes,
                            network *net);

/* Orders `causes` so that the earlier ones have the fewest steps depending on them. */
cm_status exhaustive_order_by_cone(arena *arena, const network *net, index_list *causes);

/* Sets the plan's `steps`, `resume` and `column_count`, for the roles that it has. */
cm_status exhaustive_schedule(arena *arena, const network *net, size_t wire_count,
                              exhaustive_plan *plan);
