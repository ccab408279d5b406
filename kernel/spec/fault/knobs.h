/* The tuning of the searches for a suite that reveals faults. Work is counted in ticks of about a
   nanosecond, and is given for --effort 1. No knob bears on which faults a suite reveals. */
#pragma once

// clang-format off
enum {
  /* Minimum set cover, for a small spec */
  EXACT_MOST_RULES = 1 << 15,        /* valid ones, past which the spec is not small */
  EXACT_MOST_BITS = 1 << 28,         /* in the dictionary of faults by rules */
  EXACT_ENUMERATION_WORK = 20000000, /* gate visits, for listing the valid rules */
  EXACT_COVER_WORK = 500000000,      /* for branch and bound */

  /* Random patterns */
  RANDOM_LEAST_YIELD = 8,     /* useful rules in a line of 512, below which SAT is cheaper */
  RANDOM_RECENT_RULES = 1024, /* the last useful ones, whose neighbours are tried */

  /* Test generation by SAT */
  SAT_MOST_TASKS = 8,         /* in a round, whatever the threads, so that results repeat */
  SAT_FAULTS_PER_TASK = 64,   /* fewer do not pay for a solver of their own */
  SAT_RULES_PER_TASK = 64,    /* then simulation takes over, and settles more faults for free */
  SAT_FIRST_CONFLICTS = 1000, /* for one place; ten times as many at each further attempt */
  SAT_SPARE_OPERANDS = 4000,  /* of old miters, beyond the spec's size, before a solver is renewed */
  SAT_WORTH_THREADS = 400000, /* open faults times operands */

  /* Dynamic compaction */
  DYNAMIC_LEAST_RULES = 128,  /* static compaction deals quickly with a suite no larger */
  DYNAMIC_MOST_MISSES = 64,   /* 64 rules are full once so many faults have fitted none */
  DYNAMIC_MISSES_PER_FIT = 4, /* the misses that one fit makes up for */
  DYNAMIC_LEAST_FITS = 192,   /* in 64 rules, for another 64 to be filled */

  /* Static compaction goes on until a multiple of the work that its best suite took, and some */
  STATIC_WORK_FACTOR = 3,         /* that multiple */
  STATIC_LEAST_WORK = 10000000,   /* on top, for any spec */
  STATIC_WORK_PER_PLACE = 200000, /* on top, for each place of a fault */
  STATIC_MOST_WORK = 2000000000,  /* in all */

  /* Ordering */
  ORDER_MOST_BITS = 1 << 27, /* of rules by faults; past it, an even sample of the faults counts */

  /* X-filling of merged rules */
  FILL_MOST_RULES = 4096,     /* further rules would reveal little more */
  FILL_MOST_FAULTS = 200000,  /* with more, only the stuck-at faults count */
  FILL_MOST_WORK = 300000000, /* at any effort */
  FILL_ROUNDS = 3,            /* of hill climbing for each rule, with ever fewer flips */
  FILL_STUCK_WEIGHT = 64,     /* a stuck-at fault is the likelier slip, and there are few */
};
// clang-format on

#define DYNAMIC_MOST_WORK 6000000000U /* at any effort */
