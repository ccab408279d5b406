/* What a table's builder leaves for its verifier. */
#pragma once

#include "kernel/spec/decision/slips.h"

/* For each test, the slips that it is the first to reveal. */
typedef struct cell_slip_claim {
  cell_slip *slips;
  uint32_t *firsts; /* for each test, and one more */
} cell_slip_claim;
