/* What --verbose shows: a note for each phase of a job, with its time, work and result. */
#pragma once

#include "base/job.h"

typedef struct phase {
  job *job;
  const char *name; /* the method's, such as "static compaction" */
  double started;
  cpu_time before;
} phase;

/* A phase begins and ends on one thread. */
phase phase_begin(job *job, const char *name);

/* `ticks` are the phase's own count of work, or 0 where it has none. The format states the result.
 */
PRINTF_LIKE(3, 4) void phase_end(const phase *ended, uint64_t ticks, const char *format, ...);

/* Ends a phase whose result is its width: how many times more work it had than chain. */
void phase_end_with_width(const phase *ended);

/* The processor time that the calling thread has had. */
uint64_t thread_nanoseconds(void);

/* That, and what partition/ has run for the thread. Only differences mean anything. */
cpu_time cpu_clock(const job *job);
