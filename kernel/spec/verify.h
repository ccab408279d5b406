/* What the second checks of a spec's suites stand on. They start from the tests' cells, and use
   only the model and its reference evaluator: no rule space, column kernel, diagram or solver. */
#pragma once

#include "base/bits.h"
#include "model/request.h"

/* Up to 64 tests, evaluated side by side. */
typedef struct test_block {
  const request *request;
  const spec *spec;
  const test *tests;
  size_t count;
  uint64_t *words; /* for each of the spec's gates; a visitor leaves them as it found them */
  uint64_t valid;  /* the tests that keep the constraints */
} test_block;

/* The block's tests that have this value. */
uint64_t tests_with(const test_block *block, size_t column, cell value);

typedef cm_status block_visitor(void *context, const test_block *block);

/* Visits the suite's tests, but for those that only --all-rules lists. */
cm_status visit_tests(const request *request, const suite *tests, block_visitor *visit,
                      void *context);

/* Visits probes, for a claim about all tests that there could be: every combination of values if
   they are few, and else random neighbours of the suite's tests. They expect nothing. */
cm_status visit_probes(const request *request, const suite *tests, block_visitor *visit,
                       void *context);
