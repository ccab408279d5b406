/* `compare` as a page: for each model the table, the spread over seeds, and coverage against tests.
 */
#include <math.h>

#include "io/title.h"
#include "io/write/escape.h"
#include "io/write/page.h"
#include "io/write/report/comparison.h"

enum { WIDTH = 420, HEIGHT = 270, LEFT = 44, RIGHT = 400, TOP = 12, BOTTOM = 228 };

/* Okabe and Ito's colours, which stay apart for colour-blind readers. */
static const char *colour(size_t index) {
  static const char *const colours[] = {"#0072b2", "#e69f00", "#009e73", "#cc79a7",
                                        "#d55e00", "#56b4e9", "#b8a800", "#888888"};
  return colours[index % COUNT_OF(colours)];
}

static long x_of(uint64_t tests, int decades) {
  return LEFT + lround((RIGHT - LEFT) * log10((double)MAX(tests, 1)) / decades);
}

static long y_of(uint64_t covered, uint64_t total) {
  return total ? BOTTOM - lround((BOTTOM - TOP) * (double)covered / (double)total) : TOP;
}

static void put_axes(buffer *out, int decades) {
  for (uint64_t share = 0; share <= 100; share += 25) {
    long y = y_of(share, 100);
    buffer_format(out,
                  "<line x1=\"%d\" x2=\"%d\" y1=\"%ld\" y2=\"%ld\"/>"
                  "<text x=\"%d\" y=\"%ld\" text-anchor=\"end\">%d%%</text>",
                  LEFT, RIGHT, y, y, LEFT - 6, y + 4, (int)share);
  }
  uint64_t tests = 1;
  for (int decade = 0; decade <= decades; decade++, tests *= 10) {
    long x = x_of(tests, decades);
    buffer_format(out,
                  "<line x1=\"%ld\" x2=\"%ld\" y1=\"%d\" y2=\"%d\"/>"
                  "<text x=\"%ld\" y=\"%d\" text-anchor=\"middle\">%s</text>",
                  x, x, TOP, BOTTOM, x, BOTTOM + 16, grouped(tests).text);
  }
  buffer_format(out, "<text x=\"%d\" y=\"%d\" text-anchor=\"middle\">tests</text>\n",
                (LEFT + RIGHT) / 2, HEIGHT - 8);
}

static cm_status put_series(buffer *out, const strategy_result *each, size_t index,
                            const char *name, int decades) {
  const measure *own = find_measure(&each->own, name), *random = find_measure(&each->random, name);
  curve points;
  if (!own)
    return CM_OK;
  TRY(measure_curve(out->arena, own, each->size, &points));
  buffer_format(out, "<g fill=\"%s\" stroke=\"%s\">", colour(index), colour(index));
  put_element(out, "title", each->strategy);
  buffer_text(out, "<polyline points=\"");
  for (size_t i = 0; i < points.count; i++)
    buffer_format(out, "%ld,%ld ", x_of(points.items[i].tests, decades),
                  y_of(points.items[i].covered, own->total));
  long x = x_of(each->size, decades);
  buffer_format(out, "\"/><circle r=\"4\" cx=\"%ld\" cy=\"%ld\"/>", x,
                y_of(own->covered, own->total));
  if (random)
    buffer_format(out, "<circle r=\"4\" fill=\"none\" cx=\"%ld\" cy=\"%ld\"/>", x,
                  y_of(random->covered, random->total));
  buffer_text(out, "</g>\n");
  return CM_OK;
}

static cm_status put_plots(buffer *out, const comparison_run *run) {
  const strategy_results *results = &run->results;
  text_list names;
  TRY(list_measure_names(out->arena, run, 1, &names));
  int decades = 1;
  buffer_text(out, "<h3>Coverage against the number of tests</h3>\n<p class=\"legend\">");
  for (size_t i = 0; i < results->count; i++) {
    const strategy_result *each = &results->items[i];
    if (!each->own.measures.count)
      continue;
    decades = MAX(decades, (int)ceil(log10((double)MAX(each->size, 1))));
    buffer_format(out, "<span><b style=\"color:%s\">●</b> ", colour(i));
    put_markup(out, each->strategy);
    buffer_text(out, "</span> ");
  }
  buffer_text(out, "<span>○ a random suite of the same size</span></p>\n");
  for (size_t m = 0; m < names.count; m++) {
    buffer_text(out, "<figure>");
    put_element(out, "figcaption", names.items[m]);
    buffer_format(out, "<svg role=\"img\" width=\"%d\" height=\"%d\">", WIDTH, HEIGHT);
    put_axes(out, decades);
    for (size_t i = 0; i < results->count; i++)
      TRY(put_series(out, &results->items[i], i, names.items[m], decades));
    buffer_text(out, "</svg></figure>\n");
  }
  return CM_OK;
}

/* A row for each strategy: a dot for each seed on a line that starts at 0, and then the mean. */
static void put_spread_plot(buffer *out, seed_runs runs, compared_figure figure) {
  enum { ROW = 22, START = 130, END = 340 };
  size_t rows = runs.items->results.count;
  double highest = figure.measure ? 1 : 0;
  for (size_t row = 0; row < rows; row++)
    highest = MAX(highest, spread_of(runs, row, figure).most);
  double scale = highest > 0 ? (END - START) / highest : 0;
  buffer_text(out, "<figure>");
  put_element(out, "figcaption", figure_name(figure));
  buffer_format(out, "<svg role=\"img\" width=\"%d\" height=\"%zu\">", WIDTH, ROW * rows + 4);
  for (size_t row = 0; row < rows; row++) {
    spread found = spread_of(runs, row, figure);
    size_t y = ROW * row + 12;
    buffer_format(out, "<text x=\"%d\" y=\"%zu\" text-anchor=\"end\">", START - 10, y + 4);
    put_markup(out, runs.items->results.items[row].strategy);
    buffer_format(out,
                  "</text><line x1=\"%d\" x2=\"%d\" y1=\"%zu\" y2=\"%zu\"/>"
                  "<text x=\"%d\" y=\"%zu\">%s</text><g fill=\"%s\" fill-opacity=\"0.5\">",
                  START, END, y, y, END + 10, y + 4,
                  found.count ? figure_text(figure.kind, found.mean).text : "-", colour(row));
    for (size_t seed = 0; seed < runs.count; seed++) {
      double value;
      if (result_figure(&runs.items[seed].results.items[row], figure, &value))
        buffer_format(out, "<circle r=\"4\" cx=\"%ld\" cy=\"%zu\"/>", START + lround(value * scale),
                      y);
    }
    buffer_text(out, "</g>\n");
  }
  buffer_text(out, "</svg></figure>\n");
}

static cm_status put_results_table(buffer *out, seed_runs runs) {
  text_table table;
  TRY(comparison_table(out->arena, runs, &table));
  buffer_text(out, "<table>\n");
  size_t width = strlen(table.alignment);
  for (size_t i = 0; i < table.cells.count; i++) {
    buffer_text(out, i % width ? "" : "<tr>");
    put_element(out,
                !(i % width) ? "th"
                : i < width  ? "th class=\"number\""
                             : "td class=\"number\"",
                table.cells.items[i]);
    buffer_text(out, (i + 1) % width ? "" : "</tr>\n");
  }
  buffer_text(out, "</table>\n");
  for (size_t row = 0; row < runs.items->results.count; row++)
    if (first_note(runs, row)) {
      buffer_text(out, "<p class=\"soft\">");
      put_markup(out, runs.items->results.items[row].strategy);
      buffer_text(out, ": ");
      put_markup(out, first_note(runs, row));
      buffer_text(out, "</p>\n");
    }
  return CM_OK;
}

static cm_status put_model_section(buffer *out, seed_runs runs) {
  compared_figures figures;
  TRY(put_results_table(out, runs));
  TRY(list_figures(out->arena, runs, &figures));
  if (runs.count > 1)
    buffer_text(out, "<h3>Each seed, and the mean</h3>\n");
  for (size_t f = 0; runs.count > 1 && f < figures.count; f++)
    put_spread_plot(out, runs, figures.items[f]);
  return put_plots(out, runs.items);
}

cm_status write_comparison_html(const comparison *all, buffer *out) {
  bool several = all->runs.count > all->seeds;
  TRY(begin_page(
      out, several ? slice_of("Strategies side by side") : model_title(all->runs.items->model),
      comparison_key(all)));
  for (size_t first = 0; first < all->runs.count; first += all->seeds) {
    put_element(out, "h2",
                several ? all->runs.items[first].model->source->name : "Strategies side by side");
    TRY(put_model_section(out, (seed_runs){all->runs.items + first, all->seeds}));
  }
  end_page(out);
  return buffer_status(out);
}
