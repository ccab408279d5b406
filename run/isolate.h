/* Finding the smallest cause of a failure, by running further valid tests. */
#pragma once

#include "kernel/machine/minimize.h"
#include "run/localize.h"
#include "run/valid_neighbour.h"

/* Start one as `isolator tool = {request, trial, context};`. */
typedef struct isolator {
  const request *request;
  test_trial *trial;
  void *context;
  neighbourhood *near;
  tour_minimizer *minimizer;
  uint64_t runs;
} isolator;

/* Allocates in the job's arena. */
cm_status isolate(isolator *tool, const test *failing, diagnosis *found);

/* Whether a test holds the cause that was found for another: its values, or its steps. */
bool explains(const layout *columns, const diagnosis *found, const test *failing);
