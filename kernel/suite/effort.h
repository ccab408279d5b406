/* What --effort and --time allow a search for a smaller suite. Only the count of its work decides
   its result: under --time the effort rises as needed, to one that gives the same result alone. */
#pragma once

#include "base/job.h"

typedef struct search_budget {
  double effort;            /* a multiple of the default work */
  double started, deadline; /* on `clock_seconds`, while the effort may rise; else no deadline */
  bool timed;
} search_budget;

/* Starts the clock. The user's budget is `request->budget`; a search that is one of many takes a
   plain `&(search_budget){.effort = 1}`. */
search_budget budget_open(double effort, double seconds);

/* The work that the budget allows now, where --effort 1 allows `unit`. */
uint64_t budget_work(const search_budget *budget, uint64_t unit);

/* Sets a deadline that leaves as much of the time until `end` for each of the other `parts`. */
void budget_share(search_budget *budget, double end, size_t parts);

/* Under --time, says in the summary which --effort repeats the result. */
void budget_summarize(job *job, const search_budget *budget);

/* A search that can stop after any round. */
typedef struct anytime_search {
  const char *name; /* for progress and --verbose */
  void *context;
  /* Does one round, and updates the members below. */
  cm_status (*round)(struct anytime_search *search);
  uint64_t unit; /* the work that --effort 1 allows */
  uint64_t work; /* done so far */
  bool finished; /* no further round can gain anything */
} anytime_search;

cm_status search_in_rounds(job *job, search_budget *budget, anytime_search *search);

/* Searches afresh, with this multiple of its default work. Sets `finished` if more cannot help. */
typedef cm_status search_attempt(void *context, double effort, bool *finished);

/* For a search that must know its work beforehand. Under --time it doubles the effort and tries
   again, so that --effort can repeat the last attempt. */
cm_status search_with_restarts(job *job, search_budget *budget, const char *name,
                               search_attempt *attempt, void *context);
