/* What can be tuned in the search for short tours. Work is counted in arcs looked at. */
#pragma once

enum {
  ROUTE_WORK = 40000000,   /* that --effort 1 allows, and the most for one local search */
  ROUTE_ROUND_WORK = 4000, /* what a round costs before its first move */
  ROUTE_PATIENCE = 3,      /* postman's tours in a row that gain nothing, before a restart */

  NEAREST_WORK = 200000000, /* for all searches of one nearest-neighbour route together */
  NEAREST_LEAST_WORK = 500, /* that one such search may always take */

  POSTMAN_JOINING_ROUNDS = 3, /* after these, only required arcs join cycles, which always ends */

  FLOW_RELABEL_PERIOD = 2, /* the work for each node, after which all labels are made exact */
  FLOW_RELABEL_WORK = 6,   /* what such a period counts for, for each node and arc ... */
  FLOW_RAISE_WORK = 4,     /* ... and a rise of the potentials */

  BEAM_FIRST_WIDTH = 64,     /* each later beam is twice as wide */
  BEAM_MOST_GOALS = 1024,    /* with more, a beam is too narrow to help */
  BEAM_MOST_MOVES = 1 << 22, /* that one beam may be expected to make; it bounds the memory */
  BEAM_FREE_MOVES = 1 << 15, /* that a beam may make however little has been done before */
  BEAM_MOVE_WORK = 24,       /* what a move counts for, beside copying its goals */
};
