/* The knobs of the construction by columns. Work is counted in ticks of about a nanosecond. */
#pragma once

enum {
  FEWEST_BLOCKS = 64,          /* of a sweep; with fewer, the rows of one get in each other's way */
  GROWTH_LANES = 64,           /* parts of a block that are worked on side by side */
  FEWEST_LANE_ROWS = 4,        /* of a block that is split */
  MOST_LANE_ROWS = 64,         /* of any block */
  BLOCK_WORTH_THREADS = 50000, /* work */
  MOST_HOSTS = 256,            /* rows to try for a tuple, before it gets a new one */
  ROWS_TO_FILL_A_SET = 8,      /* for each of its tuples, in estimates */
};
