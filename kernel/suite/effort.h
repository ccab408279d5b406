/* What --effort and --time allow a search for a smaller suite. Only the count of its work decides
   its result: under --time the effort rises as needed, to one that gives the same result alone. */
#pragma once

#include "base/job.h"
#include "model/settings.h"

typedef struct allowance {
  double effort;
  double started, deadline; /* on `clock_seconds`, while the effort may rise; else no deadline */
  bool timed;
} allowance;

/* Starts the clock. */
allowance allowance_of(const settings *settings);

/* In each function, `unit` is the work that --effort 1 allows. */
uint64_t allowed_work(const allowance *allowed, uint64_t unit);

/* For a search that can stop after any round: whether it goes on, having done this much work. */
bool allowance_covers(allowance *allowed, uint64_t work, uint64_t unit);

/* How far such a search has come, from 0 to 1. */
double allowance_used(const allowance *allowed, uint64_t work, uint64_t unit);

/* For a search that must know its work beforehand: until the deadline, multiplies the effort.
   Returns whether it did. */
bool allowance_extend(allowance *allowed, double factor);

/* Sets a deadline that leaves as much of the time until `end` for each of the other `parts`. */
void allowance_share(allowance *allowed, double end, size_t parts);

/* Under --time, says in the summary which --effort repeats the result. */
void allowance_summarize(job *job, const allowance *allowed);
