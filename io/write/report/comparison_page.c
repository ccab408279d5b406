/* `compare` as a page: the table, and for each measure a plot of coverage against tests. */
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
  buffer_format(out, "<g fill=\"%s\" stroke=\"%s\"><title>%s</title><polyline points=\"",
                colour(index), colour(index), each->strategy);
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

static cm_status put_plots(buffer *out, const strategy_results *results) {
  const coverage *names = comparison_measures(results);
  int decades = 1;
  buffer_text(out, "<h2>Coverage against the number of tests</h2>\n<p class=\"legend\">");
  for (size_t i = 0; i < results->count; i++) {
    const strategy_result *each = &results->items[i];
    if (!each->own.measures.count)
      continue;
    decades = MAX(decades, (int)ceil(log10((double)MAX(each->size, 1))));
    buffer_format(out, "<span><b style=\"color:%s\">●</b> %s</span> ", colour(i), each->strategy);
  }
  buffer_text(out, "<span>○ a random suite of the same size</span></p>\n");
  for (size_t m = 0; m < names->measures.count; m++) {
    buffer_text(out, "<figure>");
    put_element(out, "figcaption", names->measures.items[m].name);
    buffer_format(out, "<svg role=\"img\" width=\"%d\" height=\"%d\">", WIDTH, HEIGHT);
    put_axes(out, decades);
    for (size_t i = 0; i < results->count; i++)
      TRY(put_series(out, &results->items[i], i, names->measures.items[m].name, decades));
    buffer_text(out, "</svg></figure>\n");
  }
  return CM_OK;
}

cm_status write_comparison_html(const request *request, const strategy_results *results,
                                buffer *out) {
  text_table table;
  TRY(comparison_table(request, results, &table));
  TRY(begin_page(out, model_title(request->model), "Strategies side by side. " COMPARISON_KEY));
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
  for (size_t i = 0; i < results->count; i++)
    if (results->items[i].note) {
      buffer_format(out, "<p class=\"soft\">%s: ", results->items[i].strategy);
      put_markup(out, results->items[i].note);
      buffer_text(out, "</p>\n");
    }
  TRY(put_plots(out, results));
  end_page(out);
  return buffer_status(out);
}
