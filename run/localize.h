/* Mutation-based fault localization, as in Papadakis and Le Traon's Metallaxis: which slips of the
   rules would fail just the tests that failed. Further tests are run only to tell those apart. */
#pragma once

#include "model/request.h"
#include "model/verdict.h"

typedef cm_status test_trial(void *context, const test *test, bool *failed);

typedef struct localization {
  const request *request; /* for a spec with a dataflow graph */
  const suite *passed, *failed;
  test_trial *trial;
  void *context;
} localization;

/* Appends a diagnosis for each slip that it takes to explain failures, in the job's arena, and sets
   `explained` for each failed test that one of them accounts for. */
cm_status localize_slips(const localization *run, diagnosis_list *found, bool *explained);
