/* Whether a user's test can be walked, and with which data where it leaves some out. */
#pragma once

#include "kernel/machine/reachability.h"
#include "model/term.h"

typedef struct replayer {
  reachability *reach;
  bool ends_anywhere; /* as conformance tests do: exits and --max-length are not their concern */
  cell *values;       /* of the last valid test, with every variable that it uses filled in */
  uint64_t *used;
  valuation now;
  buffer why;
} replayer;

cm_status replayer_open(reachability *reach, bool ends_anywhere, replayer *replay);

/* `*why` is NULL for a valid test; else it says what is wrong, until the next call. A test that
   leaves a variable empty is valid if some value makes it so. */
cm_status replay_test(replayer *replay, const test *walked, const char **why);
