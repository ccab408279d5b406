/* Small random Mealy machines, and slow, obvious ways to judge their suites. */
#pragma once

#include "base/random.h"
#include "tests/support/harness.h"

enum { TOY_STATES = 16, TOY_INPUTS = 4 };

/* It starts in state 0. In its model, the transition of state s and input i is s * inputs + i. */
typedef struct toy {
  uint32_t states, inputs;
  uint32_t next[TOY_STATES][TOY_INPUTS], output[TOY_STATES][TOY_INPUTS];
} toy;

/* All its states can be reached, but some may be equivalent. It has two outputs. */
toy random_toy(rng *random, uint32_t states, uint32_t inputs);

void load_toy(harness *bench, const toy *machine);

bool states_equivalent(const toy *a, uint32_t in_a, const toy *b, uint32_t in_b);

static inline bool toys_equivalent(const toy *a, const toy *b) {
  return states_equivalent(a, 0, b, 0);
}

/* The first test on which `system` answers otherwise than `model`; NO_INDEX if it passes all. */
uint32_t first_failing_test(const toy *model, const toy *system, const suite *tests);

/* Whether any machine of at most `states` states passes the tests, yet differs from the model. */
bool impostor_exists(const toy *model, uint32_t states, const suite *tests);
