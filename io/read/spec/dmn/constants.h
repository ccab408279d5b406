/* What can be known of a graph's nodes while it is being built. */
#pragma once

#include "io/read/spec/dmn/lowering.h"

/* Lists the constants that a scalar chooses among, but for null. False if it may be another value.
   A survey takes an input's texts to be those known so far. */
bool dmn_possible_values(dmn_lowering *in, uint32_t node, index_list *constants);

/* Whether a unary test holds where its subject has this value. False too if the test depends on
   anything else. */
bool dmn_test_holds(const dmn_lowering *in, uint32_t test, uint32_t subject, rational value);

/* Sets what a unary test of an input states. False unless it only compares it with constants. */
bool dmn_state_test(dmn_lowering *in, arena *arena, uint32_t test, const dmn_input *input,
                    input_entry *entry);
