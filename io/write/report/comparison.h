/* Writing what `compare` finds. */
#pragma once

#include "io/write/columns.h"
#include "model/report.h"
#include "model/request.h"

typedef struct strategy_result {
  const char *strategy;
  const char *tests; /* their number in decimal; NULL where it is unknown */
  const char *note;  /* why it was not run or not measured, or what is wrong with it; or NULL */
  bool was_made;     /* and so has these two: */
  uint64_t size, steps;
  double seconds;       /* negative if it was not timed */
  coverage own, random; /* of its suite, and of a random one of the same size */
} strategy_result;

typedef LIST(strategy_result) strategy_results;

/* The results for one model and seed. */
typedef struct comparison_run {
  const model *model;
  uint64_t seed;
  strategy_results results;
} comparison_run;

typedef struct comparison {
  size_t seeds;
  LIST(comparison_run) runs; /* by model, then by seed */
} comparison;

typedef cm_status comparison_writer(const comparison *all, buffer *out);

comparison_writer write_comparison_table, write_comparison_csv, write_comparison_tidy,
    write_comparison_json, write_comparison_html;

/* For the writers. */

/* The runs of one model, which all have the same rows. */
typedef struct seed_runs {
  const comparison_run *items;
  size_t count;
} seed_runs;

typedef enum figure_kind {
  FIGURE_TESTS,
  FIGURE_STEPS,
  FIGURE_SECONDS,
  FIGURE_SHARE, /* of a measure's goals, from 0 to 1 */
  FIGURE_RANDOM /* the same for a random suite */
} figure_kind;

typedef struct compared_figure {
  figure_kind kind;
  const char *measure; /* of the last two kinds */
} compared_figure;

typedef LIST(compared_figure) compared_figures;

/* Over the seeds that gave the figure. */
typedef struct spread {
  size_t count;
  double least, mean, most;
} spread;

cm_status list_figures(arena *arena, seed_runs runs, compared_figures *figures);
const char *figure_name(compared_figure figure);
short_text figure_text(figure_kind kind, double value);

/* False if the result lacks it. */
bool result_figure(const strategy_result *result, compared_figure figure, double *value);
spread spread_of(seed_runs runs, size_t row, compared_figure figure);

cm_status comparison_table(arena *arena, seed_runs runs, text_table *table);
const char *comparison_key(const comparison *all);
const char *first_note(seed_runs runs, size_t row);

cm_status list_measure_names(arena *arena, const comparison_run *runs, size_t count,
                             text_list *names);

/* The measure of this name, or NULL. */
const measure *find_measure(const coverage *found, const char *name);

typedef struct curve_point {
  uint64_t tests, covered;
} curve_point;

typedef LIST(curve_point) curve;

/* What the first tests cover: at every size at first, then ever more sparsely. */
cm_status measure_curve(arena *arena, const measure *measure, uint64_t tests, curve *points);
