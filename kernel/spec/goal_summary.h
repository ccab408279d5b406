/* What the summary line says of a suite's goals. Nothing where only a part of its `tests` is
   written, since it would not be true of that part. */
#pragma once

#include "model/request.h"

typedef struct goal_counts {
  uint64_t met, impossible, unsettled;
} goal_counts;

void summarize_faults(const request *request, size_t tests, goal_counts faults);
void summarize_rules(const request *request, size_t tests, goal_counts rules);
