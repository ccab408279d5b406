/* The tuning of the search for a small merged table. Work is counted in ticks of about a
   nanosecond, and is given for --effort 1. No knob bears on what the table stands for. */
#pragma once

// clang-format off
enum {
  /* First covers, from a decision diagram */
  FIRST_COVER_STEPS = 15000000, /* of the diagram: a few seconds */
  FIRST_COVER_FEW_RULES = 2000, /* up to here, the search makes up for a poor variable order */
  STEPS_PER_CUBE_NODE = 4,      /* what a node of a cube set costs, in steps of the diagram */

  /* Refusing at once where the outcomes alone are past that budget */
  OUTCOME_SAMPLES = 8192,
  OUTCOME_SPARE_PAIRS = 16,   /* with one outcome, that the samples may lack by chance */
  OUTCOME_LEAST_EFFECTS = 20, /* with fewer, there are never so many */
  STEPS_PER_OUTCOME = 40,     /* of the diagram; among so many, each takes hundreds */

  /* Sharing the work among the outcomes */
  MERGE_WORK_PER_CUBE = 10000000, /* at most, for each cube of a first cover */
  MERGE_WORTH_THREADS = 200,      /* cubes */
  MERGE_MOST_EFFORT = 1000,       /* that --time goes up to */

  /* Quine and McCluskey's method */
  PRIMES_MOST = 8192,            /* columns of the covering problem */
  PRIMES_MOST_ROWS = 32768,      /* its rows */
  PRIMES_WORK_PER_STEP = 100,    /* of the diagram */
  PRIMES_TABULATING_SHARE = 6,   /* listing primes and rows may take one part in this many */
  PRIMES_COVERING_SHARE = 4,     /* and the set cover this part of the rest */

  /* Reduce and expand */
  EXPAND_IDLE_PASSES = 24,   /* at most, without a gain, before it stops */
  EXPAND_IDLE_VISITS = 300,  /* of cubes in those passes, at least */
  EXPAND_TARGETS_TRIED = 24, /* other cubes that one move tries to meet */
  WORK_PER_SCAN = 2,         /* for comparing two cubes */
  WORK_PER_QUERY = 8,        /* for each node that a query visits */
};
// clang-format on

#define MERGE_WORK 2.5e9 /* for all outcomes together */
