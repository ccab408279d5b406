/* The strategy unique-cause, for a spec that has a dataflow graph. */
#pragma once

#include "kernel/suite/strategy.h"

suite_builder flow_unique_cause;
suite_judge flow_judge_unique_cause;
suite_verifier flow_verify_pairs;
