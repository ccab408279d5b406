/* Single tests of a spec that has a dataflow graph: whether they are valid and right, and the ones
   that a suite starts with. */
#pragma once

#include "kernel/suite/strategy.h"

suite_screener flow_screen;
suite_starter flow_starting_tests;

/* Reports the invalid and the wrong tests. Sets `usable` for each that is valid and gives every
   input. */
cm_status judge_flow_tests(const request *request, const suite *tests, coverage *found,
                           bool *usable);

/* Fails unless every test, as it is written, is valid and expects what the graph gives, and
   each `test` line has its test. */
suite_verifier flow_verify_tests;

/* Reports one test if it is wrong, given the values of the results' nodes under its inputs. */
cm_status judge_test_results(const request *request, const rational *values, arena *scratch,
                             const suite *tests, size_t index, coverage *found);

/* For a strategy that chooses what a kept or hand-written test leaves open. Any valid inputs will
   do that have the given ones and meet the condition. */
typedef struct flow_start {
  const test *kept;   /* or NULL */
  const char *name;   /* or NULL */
  int64_t *steps;     /* inputs that will do */
  bool *given;        /* for each input */
  uint32_t condition; /* its `test` line, and the results that it expects and can keep */
} flow_start;

typedef LIST(flow_start) flow_start_list;

/* Adds nodes to `flow`, a copy of the spec's graph. */
cm_status find_flow_starts(const request *request, arena *arena, dataflow *flow,
                           flow_start_list *starts);

/* Appends a test with these inputs. `start` may be NULL, and `values` is as for test_compute. */
cm_status add_flow_test(const request *request, const flow_start *start, const int64_t *steps,
                        rational *values, suite *tests);
