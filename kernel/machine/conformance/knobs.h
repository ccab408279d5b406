/* What can be tuned in the search for a small complete suite. The weights, which vary from one
   attempt to the next, are in multistart.c. Work is counted in nodes and states looked at. */
#pragma once

enum {
  MULTISTART_WORK = 120000000,    /* that --effort 1 allows */
  ATTEMPT_LEAST_WORK = 200000,    /* that an attempt counts for: a tiny machine needs few */
  ATTEMPT_PARALLEL_WORK = 300000, /* of an attempt that is worth a thread */
  ATTEMPTS_IN_A_ROUND = 4,        /* they vary the same best one, and can run side by side */
  FRESH_ROUNDS = 2,               /* the first rounds draw all their weights anew */

  MOVES_CONSIDERED = 256,  /* the nearest open ones, of which the next is chosen */
  REMOTENESS_SAMPLES = 32, /* the states to which each state's mean distance is taken */
  REMOTENESS_CAP = 32,     /* no distance counts for more */
  TRANSFER_SMOOTHING = 75, /* the percent of the old figure in a state's cost of transfer */

  IDENTIFIERS_KEPT = 6,     /* for each state */
  USES_FOR_A_TRY = 4,       /* the nodes still to be identified that earn one more search ... */
  MOST_TRIES = 24,          /* ... up to so many at a time */
  WORK_FOR_A_STEP = 1500,   /* that a search may take for each step that it could save ... */
  WORK_TO_SHARE = 12000000, /* ... or, in a large suite, each node's share of this */
  MOST_WORDS_PRUNED = 32,   /* a larger identifier is not searched for needless words */

  SEPARATOR_BEAM_WIDTH = 3,    /* the words of each length that are extended */
  SEPARATOR_SEEN_SLOTS = 1024, /* in the table that keeps a beam from going round in circles */
  SEPARATOR_SAMPLE = 256,      /* the rivals by which a word is ranked, where there are more */
  SEPARATOR_SPARE_LENGTH = 8,  /* beyond twice the shortest word for the hardest rival */
  SEPARATOR_USUAL_LENGTH = 2,  /* what a word that is still to be found is expected to have */
  SHORTEST_WORD_MARGIN = 8,    /* the hardest rival's word wins if it parts so many times more */
};
