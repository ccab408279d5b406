/* The strategies and analyses for a state machine. */
#pragma once

#include "kernel/suite/strategy.h"

extern const kind_row machine_kind;

suite_streamer machine_tours;
suite_counter machine_tours_size;
suite_builder machine_transitions, machine_states, machine_pairs, machine_prime, machine_random;
suite_builder machine_wp, machine_conformance;
suite_judge machine_coverage;
cm_status machine_sample(const request *request, const suite *like, suite *tests);
model_counter machine_count;
model_inspector machine_validate, machine_remark, machine_check;
