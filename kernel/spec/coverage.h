/* The promises that spec_coverage judges a suite by, once it knows which tests count. */
#pragma once

#include "kernel/spec/screen.h"
#include "model/report.h"

typedef struct judgement {
  const request *request;
  arena *arena;
  const suite *tests;
  coverage *found;
  bool *usable; /* for each test: it is valid, and says enough for the promise */
} judgement;

/* Reports a test that adds nothing, unless a `test` line wants it for its own sake. */
cm_status add_needless_test(const judgement *review, size_t index, const char *why);

/* Adds a measure for each of the classes of faults. */
cm_status judge_faults(const judgement *review, bool stuck_only);
cm_status measure_faults(const judgement *review);

/* Adds the measure of the valid rules that the tests stand for. A test stands for every value of
   what it leaves free or empty. */
cm_status judge_rules(const judgement *review, screened_tests *screened);
