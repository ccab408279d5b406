/* One attempt at a small complete suite.

   Moves are confirmed one by one, as in Soucha and Bogdanov's SPYH and S methods, so that later
   checks can go on from where earlier tests end. Here each choice is made by its cost: the next
   move, the words that identify a node, and the test that is to try them. */
#pragma once

#include "kernel/machine/conformance/identify.h"

/* What all attempts on one machine share. */
typedef struct spyh_problem {
  const request *request;
  const fault_domain *d;
  const suite *kept;
  float *remoteness; /* for each state, how much farther than the best it is from further work */
  double *uses;      /* for each state, about how many nodes must be identified as it */
  bool reports_progress;
} spyh_problem;

cm_status spyh_open(const request *request, arena *arena, const fault_domain *d, const suite *kept,
                    spyh_problem *opened);

typedef struct spyh_suite {
  observation_tree tree;
  growing_suite growing; /* the tests to add to the kept ones */
} spyh_suite;

/* `result` must stay where it is. */
cm_status spyh_build(const spyh_problem *problem, const spyh_weights *weights, arena *arena,
                     spyh_suite *result);
