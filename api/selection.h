/* The tests that --only names. */
#pragma once

#include "base/job.h"
#include "partition/shard.h"

typedef struct selection {
  LIST(range) ids;
  uint64_t last; /* the highest id among them */
} selection;

/* Reads "3,7,10-12". */
cm_status selection_read(job *job, const char *text, selection *chosen);
bool selection_has(const selection *chosen, uint64_t id);
