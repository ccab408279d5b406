/* From one example to the conditions that matter in it. */
#pragma once

#include "kernel/spec/computed/inquiry.h"

typedef struct circumstance {
  const char *conditions; /* "ltv > 80 and not member"; "" if there are none */
  const char *text; /* "when ltv > 80 and not member (such as loan = 9)"; or "in every case" */
  uint32_t holds;   /* its node in the inquiry's graph */
  bool general;     /* the model's comparisons say it all; else it also has values of the example */
} circumstance;

/* Keeps of the example only what makes `wanted` hold wherever `given` does. The example stays. */
cm_status find_circumstance(inquiry *ask, claim given, claim wanted, circumstance *found);

/* The same, but if it is not `general`, nothing else is set. */
cm_status find_general_circumstance(inquiry *ask, claim given, claim wanted, circumstance *found);

/* The converse: keeps of the example's comparisons those that hold wherever both claims do, but for
   those that follow from the rest. It sets only `conditions`. The example stays. */
cm_status find_necessary_conditions(inquiry *ask, claim given, claim wanted, circumstance *found);
