/* Turns the tests of a suite's file into rules, and finds those that break a constraint. */
#pragma once

#include "kernel/logic/solve.h"
#include "kernel/spec/rules.h"
#include "model/request.h"

typedef struct screened_tests {
  const request *request;
  arena *arena;
  const rule_space *space;
  rule_list rules; /* one for each test; empty cells are filled so as to keep the constraints */
  rule_list given; /* the variables that each test's cells decide */
  bool *valid;     /* for each test: it keeps the constraints, or can be filled so that it does */
  solver *sat;     /* requires no constraint; NULL until it is needed */
  wire_list assumed;
  uint64_t *lanes, *words; /* for each variable, and each gate */
} screened_tests;

cm_status screen_tests(const request *request, arena *arena, const rule_space *space,
                       const suite *tests, screened_tests *screened);

/* Whether a test's cells decide every variable. */
static inline bool screened_is_whole(const screened_tests *screened, size_t index) {
  return row_count_ones(&screened->given.matrix, index) == screened->given.matrix.columns;
}

/* Evaluates 64 rules from number `first` on into `words`. */
void screened_evaluate(screened_tests *screened, size_t first);

/* Appends what an invalid test breaks: "Y[2]: E(cash, card)". */
cm_status describe_breach(screened_tests *screened, size_t index, buffer *out);

/* Sets what a rule is not given, with few true causes, so that the constraints and the condition
   hold. If that is not possible, the rule stays as it is. */
cm_status screened_fill(screened_tests *screened, size_t index, wire condition, bool *possible);
