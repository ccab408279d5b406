/* Proves a suite complete from nothing but its steps and the model. The condition is that of
   proof.h, but no code is shared with the builders: the table, the minimal machine and the tree
   are all made anew, and nodes are compared two at a time. */
#pragma once

#include "model/request.h"

typedef struct completeness {
  uint32_t most_states;   /* of the systems that it is about */
  size_t transitions;     /* of the minimal machine */
  index_list unconfirmed; /* the model's, for those of them that the suite leaves in doubt */
} completeness;

/* The machine must be one that mealy.h takes. Skips the tests that do not walk from the start.
   The list is in the job's arena. */
cm_status prove_complete(const request *request, const suite *tests, completeness *result);
