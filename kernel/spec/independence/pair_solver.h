/* Finds an independence pair, or proves that there is none, on two copies of the graph. */
#pragma once

#include "kernel/spec/independence/pairs.h"
#include "kernel/spec/slip/miter.h"

/* A pair that is sought, of at least this rank. Masking pairs have no rank beyond being found. */
typedef struct pair_goal {
  const decision *in;
  uint32_t use;
  pair_kind kind;
  unsigned rank;
} pair_goal;

typedef struct pair_solver {
  job *job;
  const decision_list *list;
  uint32_t *image[2]; /* of the list's nodes, in each copy */
  slip_list doubled;
  arena *arena; /* of the miter */
  slip_miter miter;
  wire one_input;
  size_t most_gates;
  wire_list assumed, differing;
  int64_t *steps; /* the first test's, then the second's */
} pair_solver;

/* It must not be moved. */
cm_status pair_solver_open(job *job, arena *arena, const decision_list *list, pair_solver *solver);

typedef enum pair_start {
  NEAR_TEST,
  SENSITIVE_NEAR_TEST, /* and such that one change leads to a pair for many other conditions */
  AT_TEST              /* which is the first of the two */
} pair_start;

/* After a yes, the pair is in `solver->steps`. */
cm_status solve_for_pair(pair_solver *solver, pair_goal goal, pair_start start, const int64_t *test,
                         answer *found);
