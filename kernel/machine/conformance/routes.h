/* Tests that grow. A word is tried at a node by extending the test that gets there most cheaply,
   along confirmed moves, or else by a new test. */
#pragma once

#include "kernel/machine/conformance/evidence.h"

typedef struct routes {
  evidence *e;
  LIST(struct link) links; /* the tests' steps; each test's lead back to the start */
  index_list last_link;    /* of each test */
  uint64_t cost;           /* tests plus steps */
  float *toll;             /* for each state, what it has lately cost to get a test there */
  index_list *roads;       /* for each state, a confirmed move to each of its neighbours */
  index_list path;

  /* A breadth-first search from the ends of the tests, which goes only as far as it is asked. */
  bool stale;
  index_list nearest;
  size_t expanded;
  uint32_t *distance, *via; /* for each state; the distance is NO_INDEX until it is found */
} routes;

cm_status routes_open(evidence *e, routes *opened);

/* Makes sure that a test applies the word at the node. */
cm_status routes_try(routes *r, uint32_t at, word tried);

/* Call it after each fold. */
cm_status routes_add_road(routes *r, uint32_t move);

/* The state that is the `rank`-th cheapest to get a test to, from 0; `distance` has its cost. */
uint32_t routes_nearest(routes *r, size_t rank);

cm_status routes_tests(const routes *r, arena *arena, word_list *tests);
