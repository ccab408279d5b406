/* A lower bound on a suite's size: a set of independent faults, no two of which one rule reveals
   (Akers, Joseph and Krishnamurthy, 1987). */
#pragma once

#include "base/random.h"
#include "kernel/spec/fault/detection_counts.h"

/* Looks among the lost faults and the essential ones. Adds to `work`.
 */
cm_status count_independent_faults(job *job, const detection_counts *counts, rng *random,
                                   uint64_t *work, size_t *found);
