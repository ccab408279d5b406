/* --keep, for every kind of model and every strategy. */
#pragma once

#include "kernel/suite/strategy.h"

/* Sets `request->kept` to those of the old tests that the strategy can use, each with an id, and
   warns of the others. */
cm_status keep_valid_tests(const kind_row *kind, const strategy_row *strategy, const suite *old,
                           request *request);

/* For a suite that starts with the kept tests: gives back the spelling of each cell whose value
   stands. */
void restore_spellings(const request *request, suite *tests);

/* Does that, and warns of each test that now expects something else. */
cm_status report_corrections(const request *request, suite *tests);

/* Streams `first`, and then those of the streamer's tests that repeat none of them. */
cm_status stream_after(const request *request, const suite *first, const strategy_row *strategy,
                       const sink *out);
