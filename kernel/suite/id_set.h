/* The tests that --only names. */
#pragma once

#include "base/job.h"

typedef struct id_range {
  uint64_t first, last;
  bool met; /* the suite has a test with one of these ids */
} id_range;

typedef struct id_set {
  LIST(id_range) ids;
  uint64_t last; /* the highest id among them */
} id_set;

/* Reads "3,7,10-12". */
cm_status id_set_read(job *job, const char *text, id_set *chosen);

/* Whether it names any of the ids from `first` to `last`, which the suite has. */
bool id_set_meet(id_set *chosen, uint64_t first, uint64_t last);

/* An error if it names a test, or a range of tests, that was never met. */
cm_status id_set_check(job *job, const id_set *chosen);
