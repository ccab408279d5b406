/* Mutation analysis of a suite for a Mealy machine. */
#pragma once

#include "kernel/suite/strategy.h"

/* Appends the measures "output faults" and "transfer faults", which come from running the tests on
   each machine that differs from the model in one transition. Skips the tests that do not walk
   from the start. Under `all_measures`, a machine that is unfit for conformance testing gets none,
   and no message. */
suite_judge judge_single_faults;
