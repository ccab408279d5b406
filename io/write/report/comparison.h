/* Writing what `compare` finds. */
#pragma once

#include "io/write/columns.h"
#include "model/report.h"
#include "model/request.h"

typedef struct contestant {
  const char *strategy;
  const char *tests; /* their number in decimal; NULL where it is unknown */
  const char *note;  /* why it was not run or not measured; else NULL */
  uint64_t size, steps;
  double seconds;       /* negative if it was not run */
  coverage own, random; /* of its suite, and of a random one of the same size */
} contestant;

typedef LIST(contestant) contest;

typedef cm_status contest_writer(const request *request, const contest *results, buffer *out);

contest_writer write_contest_table, write_contest_csv, write_contest_json, write_contest_html;

/* For the writers. */

#define CONTEST_KEY "Coverage is in percent; in brackets, that of a random suite of the same size."

cm_status contest_table(const request *request, const contest *results, text_table *table);

/* That of the first suite that was measured, which names the measures; else an empty one. */
const coverage *contest_measures(const contest *results);

/* The measure of this name, or NULL. */
const measure *find_measure(const coverage *found, const char *name);

typedef struct curve_point {
  uint64_t tests, covered;
} curve_point;

typedef LIST(curve_point) curve;

/* What the first tests cover: at every size at first, then ever more sparsely. */
cm_status measure_curve(arena *arena, const measure *measure, uint64_t tests, curve *points);
