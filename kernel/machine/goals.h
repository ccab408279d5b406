/* What a covering strategy sets out to reach. Goals are seen in two independent ways: as labels on
   a graph's arcs, to build a suite, and in a test's steps, to judge one. */
#pragma once

#include "kernel/machine/prime.h"
#include "kernel/machine/reachability.h"

typedef enum goal_kind {
  GOAL_STATES,
  GOAL_TRANSITIONS,
  GOAL_REFUSALS,
  GOAL_PAIRS,
  GOAL_PRIME_PATHS
} goal_kind;

typedef struct goal_set {
  const reachability *reach;
  goal_kind kind;
  const char *name;           /* in the plural */
  size_t count;               /* possible or not */
  graph labelled;             /* trimmed to --max-length */
  feasibility *feasibilities; /* for each goal: usable, too long, or else unreached */
  bool *reached;              /* by the tests that have been marked */

  index_list own_steps;        /* of the test at hand, without its refusals */
  uint32_t *first_pair, *rank; /* for each transition: its first pair; its place in its state */
  prime_paths primes;
  map prime_numbers;
  bool *visited; /* for each state, while a test is searched for prime paths */
} goal_set;

/* The reachability must be explored. The goals are in the job's arena. */
cm_status goals_open(const reachability *reach, goal_kind kind, goal_set *goals);

/* How many pairs there would be without guards and exits. */
uint64_t most_pairs(const reachability *reach);

/* Marks the test's goals as reached, and sets `fresh` to those that were not. */
cm_status goals_mark(goal_set *goals, const test *walked, index_list *fresh);

static inline bool goal_is_missing(const goal_set *goals, size_t goal) {
  return goals->feasibilities[goal] == FEASIBLE && !goals->reached[goal];
}

/* "the pair 'a -go-> b -stop-> c'" */
void put_goal(buffer *out, const goal_set *goals, uint32_t goal);

/* "a -go-> b -stop-> c" */
void put_path(buffer *out, const machine *machine, const uint32_t *steps, size_t count);

/* Warns of the pairs or prime paths that a suite might be expected to have, but cannot. */
cm_status goals_report(const goal_set *goals);
