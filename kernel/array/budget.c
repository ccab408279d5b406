#include "kernel/array/budget.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "base/job.h"

/* Work is in about nanoseconds. Its usual amount follows tuples times rows: steeply up to what
   nobody notices, and gently up to what anybody will wait for. */
static const double STEEP = 3000, UNNOTICED = 30e6, GENTLE = 3, PATIENCE = 2e9;

enum { EFFORT_STEPS = 100 }; /* to an effort of 1, under a deadline */

budget budget_of(const settings *settings) {
  budget made = {.effort = settings->effort, .share = 1, .seed = settings->seed};
  if (settings->time > 0) {
    made.effort = 1.0 / EFFORT_STEPS;
    made.started = clock_seconds();
    made.deadline = made.started + settings->time;
  }
  return made;
}

void budget_fit(budget *limit, double size, uint64_t construction) {
  double work = MAX(MIN(STEEP * size, UNNOTICED), MIN(GENTLE * size, PATIENCE));
  if (!limit->unit)
    limit->unit = (uint64_t)(MAX(work, (double)construction) * limit->share) + 1;
}

bool budget_allows(budget *limit, uint64_t work) {
  double done = (double)work / (double)limit->unit;
  if (done < limit->effort)
    return true;
  if (limit->deadline > 0 && clock_seconds() < limit->deadline) {
    limit->effort = (double)((uint64_t)(done * EFFORT_STEPS) + 1) / EFFORT_STEPS;
    return done < limit->effort;
  }
  limit->deadline = 0; /* a higher effort would now change this search's result */
  return false;
}

double budget_part(const budget *limit, uint64_t work) {
  if (limit->deadline > limit->started)
    return MIN((clock_seconds() - limit->started) / (limit->deadline - limit->started), 1);
  return (double)work / (double)limit->unit / limit->effort;
}

short_text budget_effort_text(const budget *limit) {
  uint64_t steps = (uint64_t)llround(limit->effort * EFFORT_STEPS);
  short_text made;
  snprintf(made.text, sizeof made.text, "%" PRIu64 ".%02" PRIu64, steps / EFFORT_STEPS,
           steps % EFFORT_STEPS);
  return made;
}
