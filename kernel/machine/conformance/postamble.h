/* From words of inputs to the model's tests, each with a postamble that leads on to an exit. */
#pragma once

#include "kernel/machine/fault_domain.h"

/* For each state of the whole machine, the first move of a shortest way to an exit state; NO_INDEX
   in an exit state, and everywhere if there is none. CM_INVALID for a state without such a way. */
cm_status find_postambles(const request *request, arena *arena, const fault_domain *d,
                          uint32_t **postamble);

/* Appends a test for each word, taken on to an exit state. The tests that take a transition for the
   first time come first, and within both groups the longer ones. */
cm_status add_with_postambles(arena *arena, const fault_domain *d, const uint32_t *postamble,
                              const word_list *words, suite *tests);
