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

static bool has_time(const search_budget *budget) {
  return budget->deadline > 0 && clock_seconds() < budget->deadline;
}

search_budget budget_open(double effort, double seconds) {
  if (seconds <= 0)
    return (search_budget){.effort = effort};
  double now = clock_seconds();
  return (search_budget){effort_above(0), now, now + seconds, .timed = true};
}

uint64_t budget_work(const search_budget *budget, uint64_t unit) {
  return (uint64_t)MIN(budget->effort * (double)unit, MOST_WORK);
}

void budget_share(search_budget *budget, double end, size_t parts) {
  if (budget->deadline > 0) {
    double now = clock_seconds();
    budget->deadline = now + (end - now) / (double)parts;
  }
}

void budget_summarize(job *job, const search_budget *budget) {
  uint64_t effort = hundredths(budget->effort);
  if (budget->timed)
    summarize(job, "--effort %" PRIu64 ".%02" PRIu64 " gives the same suite", effort / HUNDRED,
              effort % HUNDRED);
}

/* Whether a search goes on that has used this much effort. */
static bool goes_on(search_budget *budget, double used) {
  if (used < budget->effort)
    return true;
  if (has_time(budget)) {
    budget->effort = effort_above(used);
    return true;
  }
  budget->deadline = 0; /* a higher effort would now change this search's result */
  return false;
}

static double fraction_done(const search_budget *budget, double used) {
  double done = budget->deadline > budget->started
                    ? (clock_seconds() - budget->started) / (budget->deadline - budget->started)
                    : used / budget->effort;
  return MIN(done, 1);
}

static double effort_used(const anytime_search *search) {
  return (double)search->work / (double)search->unit;
}

cm_status search_in_rounds(job *job, search_budget *budget, anytime_search *search) {
  phase timed = phase_begin(job, search->name);
  uint64_t rounds = 0;
  for (; !search->finished && goes_on(budget, effort_used(search)); rounds++) {
    TRY(progress(job, search->name, fraction_done(budget, effort_used(search))));
    TRY(search->round(search));
  }
  phase_end(&timed, search->work, "%s round%s, %s", grouped(rounds).text, plural(rounds),
            search->finished ? "and no more can help" : "as far as the effort goes");
  return CM_OK;
}

cm_status search_with_restarts(job *job, search_budget *budget, const char *name,
                               search_attempt *attempt, void *context) {
  /* An attempt takes about as long as all before it, so none starts after half of the time. */
  budget_share(budget, budget->deadline, 2);
  for (bool finished = false;; budget->effort = effort_above(2 * budget->effort)) {
    phase timed = phase_begin(job, name);
    TRY(attempt(context, budget->effort, &finished));
    phase_end(&timed, 0, "effort %g%s", budget->effort, finished ? ", and no more can help" : "");
    if (finished || !has_time(budget))
      break;
  }
  budget->deadline = 0;
  return CM_OK;
}
