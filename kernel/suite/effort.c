#include "kernel/suite/effort.h"

#include <inttypes.h>
#include <math.h>

#include "base/phase.h"
#include "base/text.h"

/* Under --time the effort is a whole number of hundredths, so that it prints exactly. */
enum { HUNDRED = 100 };

static const double MOST_WORK = 1e18;

static uint64_t hundredths(double effort) { return (uint64_t)llround(effort * HUNDRED); }

static double effort_above(double effort) { return (double)(hundredths(effort) + 1) / HUNDRED; }

static bool has_time(const allowance *allowed) {
  return allowed->deadline > 0 && clock_seconds() < allowed->deadline;
}

allowance allowance_of(const settings *settings) {
  if (settings->time <= 0)
    return (allowance){.effort = settings->effort};
  double now = clock_seconds();
  return (allowance){effort_above(0), now, now + settings->time, .timed = true};
}

uint64_t allowed_work(const allowance *allowed, uint64_t unit) {
  return (uint64_t)MIN(allowed->effort * (double)unit, MOST_WORK);
}

bool allowance_covers(allowance *allowed, uint64_t work, uint64_t unit) {
  double needed = (double)work / (double)unit;
  if (needed < allowed->effort)
    return true;
  if (has_time(allowed)) {
    allowed->effort = effort_above(needed);
    return true;
  }
  allowed->deadline = 0; /* a higher effort would now change this search's result */
  return false;
}

double allowance_used(const allowance *allowed, uint64_t work, uint64_t unit) {
  double used = allowed->deadline > allowed->started
                    ? (clock_seconds() - allowed->started) / (allowed->deadline - allowed->started)
                    : (double)work / (double)unit / allowed->effort;
  return MIN(used, 1);
}

bool allowance_extend(allowance *allowed, double factor) {
  if (!has_time(allowed))
    return false;
  allowed->effort = effort_above(allowed->effort * factor);
  return true;
}

void allowance_share(allowance *allowed, double end, size_t parts) {
  if (allowed->deadline > 0) {
    double now = clock_seconds();
    allowed->deadline = now + (end - now) / (double)parts;
  }
}

void allowance_summarize(job *job, const allowance *allowed) {
  uint64_t effort = hundredths(allowed->effort);
  if (allowed->timed)
    summarize(job, "--effort %" PRIu64 ".%02" PRIu64 " gives the same suite", effort / HUNDRED,
              effort % HUNDRED);
}

search_budget budget_open(double effort, double seconds) {
  return allowance_of(&(settings){.effort = effort, .time = seconds});
}

uint64_t budget_work(const search_budget *budget, uint64_t unit) {
  return allowed_work(budget, unit);
}

void budget_share(search_budget *budget, double end, size_t parts) {
  allowance_share(budget, end, parts);
}

void budget_summarize(job *job, const search_budget *budget) { allowance_summarize(job, budget); }

cm_status search_in_rounds(job *job, search_budget *budget, anytime_search *search) {
  phase timed = phase_begin(job, search->name);
  uint64_t rounds = 0;
  for (; !search->finished && allowance_covers(budget, search->work, search->unit); rounds++) {
    TRY(progress(job, search->name, allowance_used(budget, search->work, search->unit)));
    TRY(search->round(search));
  }
  phase_end(&timed, search->work, "%s round%s, %s", grouped(rounds).text, plural(rounds),
            search->finished ? "and no more can help" : "as far as the effort goes");
  return CM_OK;
}

cm_status search_with_restarts(job *job, search_budget *budget, const char *name,
                               search_attempt *attempt, void *context) {
  /* An attempt takes about as long as all before it, so none starts after half of the time. */
  double end = budget->deadline;
  bool finished = false;
  budget_share(budget, end, 2);
  do {
    phase timed = phase_begin(job, name);
    TRY(attempt(context, budget->effort, &finished));
    phase_end(&timed, 0, "effort %g%s", budget->effort, finished ? ", and no more can help" : "");
  } while (!finished && allowance_extend(budget, 2));
  budget->deadline = 0;
  return CM_OK;
}
