/* The sizes past which work on a machine is refused or cut short. docs/limits.md lists them. */
#pragma once

enum {
  LIMIT_CALLS = 100000,        /* of tokens, by one transition */
  LIMIT_UNFOLDING = 1 << 23,   /* words that describe the configurations a machine can be in */
  LIMIT_ARCS = 1 << 24,        /* of any graph that is derived from a machine */
  LIMIT_PRIME_STEPS = 1 << 21, /* in all prime paths */
  LIMIT_SUITE_STEPS = 1 << 28, /* in a suite that is built whole */
  LIMIT_TOUR_LENGTH = 1 << 20, /* for the strategy `tours` */

  LIMIT_CONFIGURATIONS = 100000,     /* of a statechart: active states, with what histories hold */
  LIMIT_FLAT_TRANSITIONS = 1000000,  /* that a statechart comes to */
  LIMIT_MICROSTEPS = 1000,           /* that one event may set off */
  LIMIT_FLATTENING_WORK = 150000000, /* in states and guards looked at, or the like */
};

enum { DEFAULT_TOUR_LENGTH = 10 }; /* for the strategy `tours`, without --max-length */
