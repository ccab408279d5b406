/* From words of inputs to the model's tests, each with a postamble that leads on to an exit. */
#pragma once

#include "kernel/machine/fault_domain.h"

/* Appends a test for each word, taken on to an exit state. The tests that take a transition for the
   first time come first, and within both groups the longer ones. */
cm_status add_with_postambles(arena *arena, const fault_domain *d, const word_list *words,
                              suite *tests);
