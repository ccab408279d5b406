/* The one way from a strategy to a sink. It starts a suite with the kept and hand-written tests,
   has the strategy add to them and its verifier check the whole, numbers the tests, cuts them to
   --limit, --shard and --only, and writes the summary. */
#pragma once

#include "kernel/suite/strategy.h"

cm_status drive_strategy(const kind_row *kind, const strategy_row *strategy, const request *request,
                         const sink *out);

/* Only cuts a suite that is at hand. */
cm_status drive_suite(const request *request, const suite *tests, const sink *out);

static inline suite_judge *judge_of(const kind_row *kind, const strategy_row *strategy) {
  return strategy->judge ? strategy->judge : kind->judge;
}
