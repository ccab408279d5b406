/* The tests that --only names. */
#pragma once

#include "base/job.h"

typedef struct id_range {
  uint64_t first, last;
  bool met; /* the suite has a test with one of these ids */
} id_range;

typedef struct selection {
  LIST(id_range) ids;
  uint64_t last; /* the highest id among them */
} selection;

/* Reads "3,7,10-12". */
cm_status selection_read(job *job, const char *text, selection *chosen);

/* Whether it names any of the ids from `first` to `last`, which the suite has. */
bool selection_meet(selection *chosen, uint64_t first, uint64_t last);

/* An error if it names a test, or a range of tests, that was never met. */
cm_status selection_check(job *job, const selection *chosen);
