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

  /* One move of static compaction */
  SENSITIZE_ROUNDS = 2,       /* of backtracing */
  SENSITIZE_FEW_LANES = 48,   /* while fewer have arrived, it goes on */
  SENSITIZE_PATIENT_ROUNDS = 6, /* up to here */
  SENSITIZE_MOST_ROUNDS = 16, /* then all lanes become the guide */
  MOVE_MOST_LOOKS = 1024,     /* at rules, for those that are near the fault */
  MOVE_MOST_CLIMBS = 4,       /* steps to a better neighbour of the chosen rule */
  WEIGH_MOST_LOST = 128,      /* faults that count in choosing the lane */
  WEIGH_LEADERS = 4,          /* lanes whose stems are simulated, and those that tie with them */

  /* A round of moves. In a small suite, moves that are found at once mostly spoil each other. */
  REDUCE_LEAST_MOVES = 4,
  REDUCE_LARGE_SUITE = 200,   /* rules, from which on a round has more moves: */
  REDUCE_RULES_PER_MOVE = 8,
  REDUCE_MOVES_PER_LOST = 3,  /* and no more than this for each lost fault */
  REDUCE_MOST_MOVES = 512,
  REDUCE_TOURNAMENT = 4,      /* rules, of which the lightest gives a spare move its goal */
  REDUCE_FIRST_WEIGHT = 32,   /* of a fault */
  REDUCE_ROUND_WEIGHT = 32,   /* that the lost faults share in each round; at least 1 each */

  /* Dropping several rules at once */
  DROP_EASY_ROUNDS = 6,     /* made good in fewer, twice as many are dropped next */
  DROP_HARD_ROUNDS = 12,    /* in more, half as many */
  DROP_FAILED_ROUNDS = 24,  /* after these, half are put back */
  DROP_RULES_PER_DROP = 12, /* of the suite, at least */

  /* Searches side by side */
  WINNERS_LEAST_TURN = 500000,   /* the work of each between two meetings; or a tick for each byte */
  WINNERS_TURNS_PER_SEARCH = 16, /* spent on sparing one rule, for each search beyond two */
  WINNERS_LEAST_IF_LARGE = 16,   /* fewer do not beat the wide rounds of a large suite */
  WINNERS_MOST_SEARCHES = 64,
  WINNERS_MOST_BYTES = 1 << 26,  /* for all of them */

  /* Static compaction goes on until a multiple of the work that its best suite took, and some */
  STATIC_WORK_PERCENT = 250,      /* that multiple */
  STATIC_LEAST_WORK = 10000000,   /* on top, for any spec */
  STATIC_WORK_PER_PAIR = 50,      /* on top, for each pair of the faults' conditions */
  STATIC_MOST_WORK = 450000000,   /* in all, or in a large suite */
  STATIC_WORK_PER_RULE = 2500000, /* this; unless rules still go quickly: */
  STATIC_QUICK_ROUNDS = 24,       /* one in this many rounds */

  /* The lower bound */
  BOUND_MOST_FAULTS = 2048,   /* among which independent ones are sought */
  BOUND_MOST_WORK = 10000000, /* those faults times the nodes of the graph */
  BOUND_CLIQUE_WORK = 500000, /* for one search among them */
  BOUND_IDLE_ROUNDS = 128,    /* without a smaller suite, before the first; then four times as many */
  BOUND_NEAR_PERCENT = 85,    /* of the suite's size: a bound below this is not sought again */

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

#define STATIC_LONGEST_WORK UINT64_C(3000000000) /* however quickly they go */
