/* What the judges of a spec's suites share: which tests count, and the findings on the others. */
#pragma once

#include "kernel/spec/screen.h"
#include "model/report.h"

typedef struct judgement {
  const request *request;
  arena *arena;
  const suite *tests;
  coverage *found;
  screened_tests *screened;
  bool *usable; /* for each test: it is valid, and says enough for the promise */
} judgement;

/* Adds the measures and findings of one promise. */
typedef cm_status promise_judge(const judgement *review);

/* Reports the invalid and the wrong tests, and then calls `judge`. A test with an empty cause or
   input counts only if it `may_leave_open`. */
cm_status judge_suite(const request *request, const suite *tests, bool may_leave_open,
                      promise_judge *judge, coverage *found);

/* Reports a test that adds nothing, unless a `test` line wants it for its own sake. */
cm_status add_needless_test(const judgement *review, size_t index, const char *why);

/* A plain spec's causes, inputs and constraints as a parameter model, in `scratch`. */
cm_status view_as_params(const request *request, arena *scratch, params *view);

/* Adds the measures of the tuples of causes and inputs. */
cm_status measure_cause_tuples(const judgement *review, bool promised);
