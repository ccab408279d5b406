/* The tuning of model counting, in the work of model_count.h. No knob bears on a count. */
#pragma once

// clang-format off
enum {
  /* The decision diagram's turn */
  DIAGRAM_STEP_WORK = 130,       /* what one of its steps costs */
  EXHAUSTIVE_PER_DIAGRAM = 20,   /* it may waste one part in this many of an exhaustive count */
  DIAGRAM_STEPS_LEAST = 2000,    /* fewer do not pay for setting it up */
  DIAGRAM_STEPS_MOST = 30000000, /* a few seconds */

  /* The plan of an exhaustive count */
  PLANNING_GAIN = 6,         /* how many times fewer steps it takes than tangled logic has */
  THREADED_WORK = 4000000,   /* below it, starting threads costs more than they save */
  ITEM_WORK = 2000000,       /* hides the steps that run once, and is short enough to share */
  TILE_CAUSES = 13,          /* they count through a column */
  TILE_CAUSES_LEAST = 11,    /* in shorter columns, starting a step costs more than doing it */
  SURELY_CACHED = 512 << 10, /* bytes of columns, up to which a tile never shrinks */
  INNER_LEAST = 3,           /* outer causes that run within a work item */

  /* Guards */
  GUARDED_MOST = 12,       /* causes */
  GUARD_SAMPLE_WORDS = 16, /* of random rules, to see how much a condition excludes */

  /* Unrolling */
  UNROLLED_MOST = 12,        /* causes */
  UNROLL_TRIAL_WORK = 120,   /* for each node */
  UNROLL_SHARE = 100,        /* the trials for one cause may take one part in this many */
  UNROLL_SHORT_STEPS = 1400, /* a processor predicts so short a program, and runs it twice as fast */
  UNROLL_MOST_STEPS = 6000,  /* past it, nothing more is unrolled */
};
// clang-format on

/* A cause spent on a guard is lost to the other roles, so it must save this share of the rules. */
#define GUARD_LEAST_SAVING 0.012

/* The most by which a cause may multiply the steps, if that makes or keeps the program long. */
#define UNROLL_MOST_GROWTH 1.7
