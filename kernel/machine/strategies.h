/* The strategies and analyses for a state machine. */
#pragma once

#include "kernel/suite/strategy.h"

extern const kind_row machine_kind;

suite_streamer machine_tours;
suite_counter machine_tours_size;
suite_builder machine_transitions, machine_states, machine_pairs, machine_prime, machine_random;
suite_builder machine_refusals, machine_wp, machine_conformance;
suite_judge judge_machine, judge_states, judge_transitions, judge_pairs, judge_prime_paths,
    judge_tours;
suite_judge judge_refusals, judge_conformance;
suite_judge judge_unfinished_walks; /* promises nothing, and lets a test end anywhere */
suite_verifier verify_conformance;
suite_screener screen_tours, screen_unfinished_walks;
suite_starter machine_start_suite;
suite_sampler machine_sample;
model_counter machine_count;
model_inspector machine_validate, machine_remark, machine_check;
