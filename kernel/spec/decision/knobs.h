/* The tuning of the searches on a decision table. Work is counted in ticks of about a nanosecond,
   and is given for --effort 1. No knob bears on which slips a suite reveals. */
#pragma once

// clang-format off
enum {
  /* Searching a box */
  BOX_PROBES = 12,          /* random tests that are tried before the box is split */
  BOX_SAMPLED_RULES = 32,   /* that vote on the input to split by */
  BOX_TICKS_PER_RULE = 8,   /* that is looked at in a split */
  BOX_MOST_WORK = 2000000000, /* for one question, past which the table is refused */

  /* Minimum set cover, for a small table */
  SMALL_TABLE_MOST_TESTS = 1 << 14, /* that differ in what they can reveal */
  SMALL_TABLE_MOST_SLIPS = 1 << 11,
  SMALL_TABLE_COVER_WORK = 100000000,

  /* Compaction */
  RULES_PER_PROPOSAL = 16,   /* tests that are made at once are so far apart that few do the same */
  MOST_PROPOSALS = 512,      /* in a round, whatever the threads, so that results repeat */
  MERGE_MOST_TRIES = 48,     /* slips that one test is moved to, and simulated for */
  MERGE_MOST_MISSES = 10,    /* of those in a row that bring nothing */
  MERGE_MOST_RULES = 96,     /* neighbours whose slips are looked at for one test */
  TALLY_ENOUGH_HITS = 6,     /* of a wide slip, after which simulation passes over it */
  REWORK_WORK = 300000000,   /* for moving slips from test to test */
  REWORK_MOST_PASSES = 40,   /* over all tests: a small suite needs less than the above */
  REWORK_TICKS_PER_TRY = 1500,
  ORDER_MOST_LOOKS = 16,     /* at other tests' gains, in placing one */

  RULES_WORTH_THREADS = 32,
  COMPARE_MOST_RULES = 32, /* for `compare` to try the strategies that go through the graph */
  RULES_WORTH_BOXES = 16, /* for `count`; a decision diagram is quick with fewer */
};
// clang-format on
