/* The knobs of the search for a smaller array. Work is counted in ticks of about a nanosecond. */
#pragma once

#include <stdint.h>

/* One tabu search. */
enum {
  LEAST_TENURE = 2,     /* steps for which a changed cell is tabu */
  TENURE_SPREAD = 3,    /* of a random number that is added to those */
  MOST_REPAIRS = 8,     /* rows to try in earnest for one tuple */
  MOST_STEPS = 1000000, /* before the weights start anew, which keeps their sums small */
  TIE_BREAKS = 256,     /* scores are scaled by this, and get a random part below it */
};

/* The work of --effort 1 follows the tuples times the rows: steeply up to what nobody notices, and
   then gently up to what anybody will wait for. */
static const double STEEP_TICKS = 3000, UNNOTICED_WORK = 30e6;
static const double GENTLE_TICKS = 3, LONGEST_WORK = 2e9;

/* The portfolio. */
enum {
  MOST_LANES = 16,             /* searches side by side */
  MOST_LANE_MEMORY = 20000000, /* in cells and words, for the rows of all lanes beyond two */
  PARALLEL_UNIT = 100000000,   /* the work of --effort 1 from which a second lane pays */
  STALL = 2000000000,          /* each lane's work without a gain, after which the lanes double */
  ROUNDS_PER_UNIT = 16,        /* after each, the lanes that are behind take up the best array */
  LONGEST_ROUND = 20000000,    /* so that a large model's lanes still meet often */
  LONGEST_ASIDE = 100000000,   /* the work of one construction, or of one search for a clique */
  CONSTRUCTION_GROWTH = 8,     /* a construction may take this part of all earlier ones' work */
  PROOF_SHARE = 8,             /* cliques get this part of the searches' work */
  PROOF_BACKOFF = 3,           /* the next is sought once the stall is this many times as long */
};

/* The lower bounds. */
enum {
  BOUND_WORK = 2000000,            /* cells to look at for sets of columns, beyond a first set */
  MOST_WITNESS_LITERALS = 1 << 20, /* of the tuples among which a clique is sought */
};
