/* The knobs of the search for a smaller array. Work is counted in ticks of about a nanosecond. */
#pragma once

#include <stdint.h>

/* One tabu search. */
enum {
  LEAST_TENURE = 2,     /* steps for which a changed cell is tabu */
  TENURE_SPREAD = 3,    /* of a random number that is added to those */
  MOST_REPAIRS = 64,    /* rows to try in earnest for one tuple */
  DEFICIT_SHARE = 2,    /* a tuple gains this part of the weight that its best move lacks */
  MOST_RAISE = 1000,    /* and no more than this in one step */
  MOST_STEPS = 1000000, /* before the weights start anew, which keeps their sums small */
  TIE_BREAKS = 256,     /* scores are scaled by this, and get a random part below it */
};

/* Many moves in a round. */
enum {
  LARGEST_BATCH = 256,     /* of missing tuples to look at */
  LEAST_PERCENT_MADE = 60, /* of the moves that gain; below that the batch shrinks */
  EASY_SHARE = 64,         /* rows go easily if that takes this part of the work of --effort 1 */
  STRIDE_SHARE = 128,      /* of the rows, the most to drop at once */
  OVERREACH = 6,           /* times the easy work, after which the dropped rows come back */
  MOST_ITEMS = 64,         /* of one parallel loop */
  LEAST_ITEM_WORK = 1500,  /* that is worth handing to another thread */
};

/* The work of --effort 1 follows the tuples times the rows: steeply up to what nobody notices, and
   then gently up to what anybody will wait for. */
static const double STEEP_TICKS = 3000, UNNOTICED_WORK = 30e6;
static const double GENTLE_TICKS = 3, LONGEST_WORK = 3e8;

/* A slow first construction means slow moves. The work is some multiple of it up to a limit, and
   never less than it. Up to a further limit, there is at least a second attempt. */
static const double CONSTRUCTIONS_PER_UNIT = 8, PATIENT_WORK = 6e8;
static const double TWO_ATTEMPTS = 1.5, LONGEST_REPEATED = 1.5e9;

/* The suites to start from. */
enum {
  LONGEST_BY_ROWS = 3000000,    /* the work of AETG from which IPOG is used, if it is quicker */
  MOST_BREAKS_FOR_FORMULAS = 8, /* clauses that a random row breaks, on average */
  MOST_BREAKS_FOR_CONSTRUCTIONS = 1, /* the same, where an array takes a search */
  FIRST_REFINING_SHARE = 16,         /* a column is refined for this part of IPOG's plain work */
  MOST_REFINING_GROWTH = 8,          /* each further attempt doubles that, up to this factor */
  RECIPE_SHARE = 2,  /* another recipe may take this part of the work of --effort 1 */
  LOADING_SHARE = 8, /* a lane is opened if this part of the work is enough to load it */
};

/* The portfolio. */
enum {
  LANE_GROWTH = 4,             /* by which the lanes multiply at each stall */
  WORKERS_PER_LANE = 4,        /* that take as much memory */
  MOST_LANES = 64,             /* searches side by side */
  MOST_LANE_MEMORY = 20000000, /* in cells and words, for the rows of all lanes beyond two */
  PARALLEL_UNIT = 50000000,    /* the work of --effort 1 from which threads pay */
  STALL = 2000000000,          /* each lane's work without a gain, after which there are more */
  ROUNDS_PER_UNIT = 16,        /* after each, the lanes that are behind take up the best array */
  LONGEST_ROUND = 20000000,    /* so that a large model's lanes still meet often */
  ROUND_LOADINGS = 2,          /* but a round is this many times what it takes to load a suite */
  LONGEST_SILENCE = 100000000, /* within a round, before progress is reported */
  STRETCH = 2000000,           /* of a round, after which a lane reconsiders its threads */
  LONGEST_ASIDE = 100000000,   /* the work of one construction, or of one search for a clique */
  CONSTRUCTION_GROWTH = 8,     /* a construction may take this part of all earlier ones' work */
  PROOF_SHARE = 8,             /* cliques get this part of the searches' work */
  PROOF_BACKOFF = 3,           /* the next is sought once the stall is this many times as long */
};

/* The lower bounds. */
enum {
  BOUND_WORK = 2000000,            /* cells to look at for sets of columns, beyond a first set */
  GREEDY_WITNESSES = 1 << 11,      /* the heaviest, of which a clique is chosen greedily */
  GREEDY_SAMPLE = 64,              /* of those, to choose each member from */
  MOST_WITNESS_LITERALS = 1 << 18, /* of the tuples among which a clique is sought */
};
