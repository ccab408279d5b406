/* The independence pairs of a suite, and the means to seek more. */
#pragma once

#include "kernel/spec/independence/pair_solver.h"
#include "model/request.h"

typedef struct suite_pairs {
  decision_list list;
  pair_table table;
  pair_solver solver;
  index_list indexes; /* in the suite, of each of the table's first tests */
  int64_t *middle;    /* inputs for the solver to start from */
} suite_pairs;

/* Of the tests that are `usable`; NULL stands for all. It must not be moved. */
cm_status suite_pairs_open(const request *request, arena *arena, const suite *tests,
                           const bool *usable, suite_pairs *pairs);

/* The rank that the strategy aims at. 0 for a goal that is kept at another use, or is no aim. */
unsigned promised_rank(const decision_list *list, size_t use, pair_kind kind);
