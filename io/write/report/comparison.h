/* Writing what `compare` finds. */
#pragma once

#include "io/write/columns.h"
#include "model/report.h"
#include "model/request.h"

typedef struct strategy_result {
  const char *strategy;
  const char *tests; /* their number in decimal; NULL where it is unknown */
  const char *note;  /* why it was not run or not measured; else NULL */
  uint64_t size, steps;
  double seconds;       /* negative if it was not run */
  coverage own, random; /* of its suite, and of a random one of the same size */
} strategy_result;

typedef LIST(strategy_result) strategy_results;

typedef cm_status comparison_writer(const request *request, const strategy_results *results,
                                    buffer *out);

comparison_writer write_comparison_table, write_comparison_csv, write_comparison_json,
    write_comparison_html;

/* For the writers. */

#define COMPARISON_KEY \
  "Coverage is in percent; in brackets, that of a random suite of the same size."

cm_status comparison_table(const request *request, const strategy_results *results,
                           text_table *table);

/* That of the first suite that was measured, which names the measures; else an empty one. */
const coverage *comparison_measures(const strategy_results *results);

/* The measure of this name, or NULL. */
const measure *find_measure(const coverage *found, const char *name);

typedef struct curve_point {
  uint64_t tests, covered;
} curve_point;

typedef LIST(curve_point) curve;

/* What the first tests cover: at every size at first, then ever more sparsely. */
cm_status measure_curve(arena *arena, const measure *measure, uint64_t tests, curve *points);
