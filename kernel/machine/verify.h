/* The part of the second check that all strategies share. Like the verifiers of tour/ and
   conformance/, it knows the model and the meaning of its terms, and nothing of the builders. */
#pragma once

#include "model/request.h"

/* CM_INTERNAL unless each test walks from the start, has a value for each variable that it uses,
   and keeps its guards and the requirements. One that `must_end` also has to stop in an exit, if
   there are any, and to keep to --max-length. */
cm_status verify_walks(const request *request, const suite *tests, bool must_end);

/* Sets `values` to those of the test's data, which a suite's file may have spelt in other ways. */
void test_values_of(const layout *columns, const test *walk, cell *values);

/* The transitions of each state as linked lists, in the order declared. NO_INDEX ends a list. */
typedef struct adjacency {
  uint32_t *first; /* for each state */
  uint32_t *next;  /* for each transition */
} adjacency;

/* Those that leave the state, or that enter it. */
cm_status adjacency_open(arena *arena, const machine *machine, bool entering, adjacency *lists);
