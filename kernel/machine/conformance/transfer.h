/* Tests that grow. A word is tried at a node by extending the test that gets there most cheaply,
   along confirmed moves, or else by a new test. */
#pragma once

#include "kernel/machine/conformance/knobs.h"
#include "kernel/machine/conformance/observation_tree.h"

typedef struct growing_suite {
  observation_tree *tree;
  LIST(struct step_link) links; /* the tests' steps; each test's lead back to the start */
  index_list last_link;         /* of each test */
  uint64_t cost;                /* tests plus steps */
  float *transfer_cost;         /* for each state, what it has lately cost to get a test there */
  index_list *confirmed;        /* for each state, a confirmed move to each of its neighbours */
  index_list path;

  /* A breadth-first search from the ends of the tests, which goes only as far as it is asked. */
  bool stale;
  index_list nearest;
  size_t expanded;
  uint32_t *distance, *via; /* for each state; the distance is NO_INDEX until it is found */
} growing_suite;

cm_status growing_open(observation_tree *tree, growing_suite *opened);

/* Makes sure that a test applies the word at the node. */
cm_status growing_apply(growing_suite *r, uint32_t at, word tried);

/* Call it after each fold. */
cm_status growing_add_confirmed(growing_suite *r, uint32_t move);

/* The state that is the `rank`-th cheapest to get a test to, from 0; `distance` has its cost. */
uint32_t growing_nearest(growing_suite *r, size_t rank);

cm_status growing_tests(const growing_suite *r, arena *arena, word_list *tests);
