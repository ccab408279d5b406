/* Between a table's steps and a suite's tests, without evaluating its graph. */
#pragma once

#include "kernel/spec/decision/box_search.h"
#include "model/report.h"

typedef struct table_tester {
  const request *request;
  arena *arena; /* a child of the job's, for the caller to free */
  rule_index index;
  box_search search; /* whose `steps` and `match` are those of the test at hand */
  rational *values;  /* for each node of the graph; only the results are ever set */
  bool *given;
  step_interval *points;
} table_tester;

/* The tester must not move afterwards. */
cm_status tester_open(const request *request, table_tester *tester);

/* Appends a test with these inputs, and their results. It gets the id and the name of `kept`, which
   may be NULL. */
cm_status add_table_test(table_tester *tester, const int64_t *steps, const test *kept,
                         suite *tests);

/* Takes up a valid test that was kept, and fills its empty cells so that it expects what it did. */
cm_status take_kept_test(table_tester *tester, const test *kept);

/* Takes up a test, and reports it if it is invalid or wrong. It is `usable` if it is valid and
   gives every input. */
cm_status judge_table_test(table_tester *tester, arena *scratch, const suite *tests, size_t index,
                           coverage *found, bool *usable);
