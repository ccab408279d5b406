/* What --verbose shows: a note for each phase of a job, with its time, work and result. */
#pragma once

#include "base/job.h"

typedef struct phase {
  job *job;
  const char *name; /* the method's, such as "static compaction" */
  double started;
} phase;

phase phase_begin(job *job, const char *name);

/* `work` is in the phase's own ticks, and 0 where it counts none. The format states the result. */
PRINTF_LIKE(3, 4) void phase_end(const phase *ended, uint64_t work, const char *format, ...);
