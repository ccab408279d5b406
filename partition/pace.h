/* Whether short loops are quicker on a pool or on one thread. That depends on how far apart the
   cores are, and on what else runs on them, so both are timed now and then. It may choose the
   threads of a job, never what comes of it. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Starts as all zeros. */
typedef struct pace_record {
  double alone, pooled; /* seconds for a unit of work, in the last stretch of each kind */
  uint64_t stretches;
} pace_record;

bool pace_favours_pool(const pace_record *pace);

void pace_note(pace_record *pace, bool pooled, double seconds, uint64_t work);
