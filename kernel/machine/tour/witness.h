/* What a test can surely do, found for the verifiers by running the machine itself: a plain
   breadth-first search with real counters and data, and none of the builders' abstractions. It is
   exhaustive for a machine without guards, and bounded for any other. */
#pragma once

#include "kernel/machine/verify.h"

enum { NO_WAY = INT32_MAX };

typedef struct witness {
  uint32_t state;
  uint32_t depth, to_exit;      /* the fewest steps from the start; to an end, or NO_WAY */
  uint32_t first_out, first_in; /* lists of steps, which NO_INDEX ends */
  bool exhausted;               /* no transition but those of its steps can be taken from it */
} witness;

typedef struct witness_step {
  uint32_t from, to, transition;
  uint32_t next_out, next_in;
} witness_step;

typedef struct witness_graph {
  LIST(witness) nodes; /* those of depth 0 come first */
  LIST(witness_step) steps;
} witness_graph;

/* It tries the data of the suite's first tests, which must be valid. */
cm_status find_witnesses(const request *request, arena *arena, const suite *tests,
                         witness_graph *found);
