#include "partition/pace.h"

/* Of so many stretches, one tries the other way. */
enum { POOLED_TRIALS = 8, LONE_TRIALS = 32 };

/* No two stretches do quite the same, so it takes a clear loss to leave the pool. */
static const double CLEAR_LOSS = 1.25;

bool pace_favours_pool(const pace_record *pace) {
  if (pace->pooled > CLEAR_LOSS * pace->alone)
    return pace->stretches % POOLED_TRIALS == 0;
  return pace->stretches % LONE_TRIALS != LONE_TRIALS - 1;
}

/* One slow stretch may be a hiccup, so a pace only goes halfway up. */
void pace_note(pace_record *pace, bool pooled, double seconds, uint64_t work) {
  double *own = pooled ? &pace->pooled : &pace->alone;
  double last = seconds / (double)(work + 1);
  *own = *own > 0 && last > *own ? (*own + last) / 2 : last;
  pace->stretches++;
}
