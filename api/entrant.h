/* One row of `compare`: a suite from a strategy, a file or another program, and its measures. */
#pragma once

#include "io/write/report/comparison.h"
#include "kernel/suite/strategy.h"

typedef struct entrant {
  const char *name;
  const strategy_row *strategy; /* or else */
  const char *command;          /* that prints a suite; or else `name` is a suite's path */
} entrant;

/* Fills in `result`, in the job's arena; all else that it takes is freed. What keeps the entrant
   from giving a suite becomes the result's note. `old` has the tests of --keep, or is NULL. */
cm_status measure_entrant(request request, const entrant *tried, const suite *old,
                          strategy_result *result);
