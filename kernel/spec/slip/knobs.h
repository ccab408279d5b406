/* The tuning of the search for a suite that reveals slips. Work is counted in ticks of about a
   nanosecond, and is given for --effort 1. No knob bears on which faults a suite reveals, but for
   the solver's budget where arithmetic is not linear. */
#pragma once

// clang-format off
enum {
  /* What simulation costs */
  TICKS_PER_WORD = 2,    /* an operand of a connective, in all lanes */
  TICKS_PER_NUMBER = 10, /* an operation in one lane */
  TICKS_PER_LOOK = 3,    /* at whether a change bears on a node or a fault */
  TICKS_PER_NODE = 15,   /* finding a node and scheduling its users */

  /* Random tests */
  RANDOM_SOLVED_LANES = 8,  /* that the solver makes valid at the start; the others copy them */
  RANDOM_LEAST_USEFUL = 4,  /* tests among 64, below which the solver is cheaper */
  RANDOM_MOST_ROUNDS = 400, /* of 64 tests */

  /* Test generation by the solver */
  SOLVER_TASKS = 8,           /* whatever the threads, so that results repeat */
  SOLVER_FAULTS_PER_TASK = 32, /* fewer do not pay for a solver of their own */
  SOLVER_BUDGET = 3000,       /* linear programs and SAT calls, for one question */
  SOLVER_ATTEMPTS = 2,        /* at one fault, each near another test */
  SOLVER_SPARE_GATES = 2000,  /* of old miters, before a solver is renewed */

  /* The lower bound, in the solver's budget */
  BOUND_BUDGET = 160,
  BOUND_BUDGET_PER_FAULT = 10,

  /* Dynamic compaction */
  PACK_LEAST_TESTS = 500, /* static compaction deals quickly with no more witnesses */
  PACK_GUIDES = 4,        /* tests that reveal a fault, whose values are tried */
  PACK_LEAST_FITS = 128,  /* in 64 tests, for another 64 to be filled */

  /* Static compaction goes on until a multiple of the work that its best suite took, and some */
  COMPACT_TRIALS = 4,            /* in a round, whatever the threads */
  COMPACT_TABU_TENURE = 1,       /* rounds for which a changed test rests */
  COMPACT_WORK_FACTOR = 2,       /* that multiple */
  COMPACT_WORK_PER_SLIP = 150000, /* on top */
  COMPACT_MOST_WORK_PER_SLIP = 700000, /* in all */
  COMPACT_MOST_SLIPS = 3500,     /* that count for those two */
  COMPACT_WORTH_THREADS = 200,   /* slips */

  /* Ordering */
  ORDER_WORDS_PER_TEST = 1000000, /* of signatures that are read to choose one test */
};
// clang-format on
