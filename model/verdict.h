/* What came of running a test. */
#pragma once

#include "model/suite.h"

typedef struct verdict {
  const test *test;
  const char *failure; /* such as "exit status 1"; NULL for a pass */
  const char *output;  /* the command's, as valid UTF-8 */
  double seconds;
  const char *requirements; /* the labels that it bears on, with commas between; or NULL */
} verdict;

typedef enum certainty {
  CAUSE_FOUND,
  CAUSE_PARTIAL, /* the needed values do not fail with all others */
  CAUSE_UNKNOWN, /* no single slip explains it */
  CAUSE_FLAKY    /* one test has both passed and failed */
} certainty;

typedef struct diagnosis {
  certainty certainty;
  test smallest; /* with the id of the test that failed: the shortest failing tour, or its row */
  bool *needed;  /* for each column of a row, whether its value is part of the cause; else NULL */
  text_list suspects; /* of rules: the slips that explain every result, likeliest first */
  uint64_t runs;
  LIST(uint64_t) also; /* the ids of other failed tests that hold the cause */
} diagnosis;

typedef LIST(diagnosis) diagnosis_list;
