#include "kernel/fault/effort.h"

/* Under --time the effort is a whole number of these parts, so that it prints exactly. */
enum { EFFORT_PARTS = 100 };

static const double MOST_WORK = 1e18;

allowance allowance_of(const request *request) {
  const settings *asked = request->settings;
  if (asked->time > 0)
    return (allowance){request->job, 0, clock_seconds() + asked->time};
  return (allowance){request->job, asked->effort, 0};
}

uint64_t allowed_work(const allowance *budget, uint64_t unit) {
  return (uint64_t)MIN(budget->effort * (double)unit, MOST_WORK);
}

bool allowance_extend(allowance *budget, double factor) {
  if (budget->deadline == 0 || clock_seconds() >= budget->deadline)
    return false;
  uint64_t parts = (uint64_t)(budget->effort * factor * EFFORT_PARTS + 0.5) + 1;
  budget->effort = (double)parts / EFFORT_PARTS;
  return true;
}

void allowance_close(const allowance *budget) {
  if (budget->deadline > 0)
    summarize(budget->job, "--effort %.2f repeats this", budget->effort);
}
