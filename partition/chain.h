/* Under --verbose, measures the work and the longest chain of a parallel loop or pipeline, as
   Cilkview does (He, Leiserson and Leiserson, 2010), and puts them on the job's `cpu_clock`.
   Waiting is no work. A loop within another's item has one thread, so it is part of that item. */
#pragma once

#include "base/job.h"

typedef struct chain_meter {
  job *job; /* NULL while nothing is measured */
  bool is_serial;
  cpu_time before;
  _Atomic uint64_t work, chain;
} chain_meter;

/* `is_serial` says that the items take turns however many cores there are. */
void meter_start(job *job, bool is_serial, chain_meter *meter);
void meter_stop(chain_meter *meter);

/* Any thread may time a step. `chain` is the longest that the step had to wait for, and what comes
   back is the longest that ends with it. */
uint64_t step_begin(const chain_meter *meter);
uint64_t step_end(chain_meter *meter, uint64_t begun, uint64_t chain);
