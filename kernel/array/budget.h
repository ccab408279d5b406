/* How long the searches for one suite may go on. It is counted in work, so that results repeat. */
#pragma once

#include "base/text.h"
#include "model/settings.h"

typedef struct budget {
  double effort;
  double deadline; /* on `clock_seconds`: until then the effort rises as needed; or 0 */
  double started;  /* likewise, under a deadline */
  double share;    /* of the usual work that an effort of 1 stands for */
  uint64_t unit;   /* that work; 0 until the first search sets it */
  uint64_t seed;
  bool alone; /* on one thread */
} budget;

budget budget_of(const settings *settings);

/* Sets the unit, unless it is set. `size` is a task's tuples times its rows; the search gets no
   less work than the `construction` of those rows took. */
void budget_fit(budget *limit, double size, uint64_t construction);

/* Whether a search that has done this much work goes on. Under a deadline the effort rises to one
   that gives the same answers without it. */
bool budget_allows(budget *limit, uint64_t work);

/* How far such a search has come, from 0 to 1. */
double budget_part(const budget *limit, uint64_t work);

/* The effort that a deadline has led to, as --effort reads it. */
short_text budget_effort_text(const budget *limit);
