/* One attempt at a small complete suite.

   Moves are confirmed one by one, as in Soucha and Bogdanov's SPYH and S methods, so that later
   checks can go on from where earlier tests end. Here each choice is made by its price: the next
   move, the words that identify a node, and the test that is to try them. */
#pragma once

#include "kernel/machine/conformance/identify.h"

/* What all attempts on one machine share. */
typedef struct loom {
  const request *request;
  const domain *d;
  const suite *kept;
  float *stranding; /* for each state, how much farther than the best it is from further work */
  double *uses;     /* for each state, about how many nodes must be identified as it */
  bool reports_progress;
} loom;

cm_status loom_open(const request *request, arena *arena, const domain *d, const suite *kept,
                    loom *opened);

typedef struct weaving {
  evidence evidence;
  routes routes; /* the tests to add to the kept ones */
} weaving;

/* `result` must stay where it is. */
cm_status weave(const loom *loom, const tactics *tactics, arena *arena, weaving *result);
