/* The second check of suites of tours. Each test is replayed, the goals are counted from the
   steps, and one that is missing must be out of the reach of witness.h. */
#pragma once

#include "kernel/suite/strategy.h"

/* A builder that stopped short, and warns of it, leaves the reason as the suite's certificate.
   Then the tests are only replayed. */
suite_verifier verify_states, verify_transitions, verify_pairs, verify_prime_paths, verify_refusals,
    verify_tours;
