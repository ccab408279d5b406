/* How long a search for a smaller suite goes on. Only the count of its work decides its result. */
#pragma once

#include "model/request.h"

typedef struct allowance {
  job *job;
  double effort;   /* under --time, it rises for as long as there is time */
  double deadline; /* under --time; else 0 */
} allowance;

allowance allowance_of(const request *request);

/* `unit` is the work that --effort 1 allows. */
uint64_t allowed_work(const allowance *budget, uint64_t unit);

/* Under --time, and until the deadline, multiplies the effort. Returns whether it did. */
bool allowance_extend(allowance *budget, double factor);

/* Under --time, says in the summary which --effort repeats the result. */
void allowance_close(const allowance *budget);
