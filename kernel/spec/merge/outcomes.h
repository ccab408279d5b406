/* The outcomes that a spec's valid combinations have, and a first cover of each. No cube is listed
   yet, so a table of any size is counted quickly. */
#pragma once

#include "kernel/logic/order.h"
#include "kernel/spec/merge/cube_set.h"
#include "model/spec.h"

typedef struct outcome {
  bdd off;              /* the valid combinations with other effects */
  cube_set first_cover; /* irredundant, but seldom the smallest */
  size_t first, count;  /* its place among the table's cubes, once they are listed */
  bool minimal;
} outcome;

/* Start one as `survey found = {.arena = arena};`. */
typedef struct outcome_covers {
  arena *arena;
  diagram *dd;
  bdd valid;
  cube_store store;
  LIST(outcome) outcomes;
  LIST(uint64_t) effects; /* for each outcome, whole words with a bit for each effect */
  double rules;           /* in the first covers together */
  bool complete;          /* else the budget ran out */
} outcome_covers;

/* With the causes in this kind of order; for NULL, in the one that gives a diagram soonest. */
cm_status cover_outcomes(job *job, const spec *spec, const order_kind *kind, uint64_t budget,
                         outcome_covers *found);
