#include "io/write/report/comparison.h"

#include "base/map.h"
#include "base/natural.h"
#include "io/write/escape.h"
#include "io/write/report/reports.h"

cm_status list_measure_names(arena *arena, const comparison_run *runs, size_t count,
                             text_list *names) {
  map seen = {.arena = arena};
  *names = (text_list){0};
  for (const comparison_run *run = runs; run < runs + count; run++)
    for (size_t i = 0; i < run->results.count; i++)
      for (size_t m = 0; m < run->results.items[i].own.measures.count; m++) {
        const char *name = run->results.items[i].own.measures.items[m].name;
        TRY(map_intern(&seen, slice_of(name), &(uint32_t){0}));
        if (seen.count > names->count)
          PUSH(arena, *names, name);
      }
  return CM_OK;
}

const measure *find_measure(const coverage *found, const char *name) {
  for (size_t i = 0; i < found->measures.count; i++)
    if (!strcmp(found->measures.items[i].name, name))
      return &found->measures.items[i];
  return NULL;
}

cm_status measure_curve(arena *arena, const measure *measure, uint64_t tests, curve *points) {
  *points = (curve){0};
  uint64_t covered = 0;
  for (uint64_t done = 1, next = 1; measure->gains && done <= tests; done++) {
    covered += measure->gains[done - 1];
    if (done == next || done == tests) {
      PUSH(arena, *points, (curve_point){done, covered});
      next += next / 20 + 1;
    }
  }
  return CM_OK;
}

bool result_figure(const strategy_result *result, compared_figure figure, double *value) {
  const measure *found =
      figure.measure ? find_measure(figure.kind == FIGURE_RANDOM ? &result->random : &result->own,
                                    figure.measure)
                     : NULL;
  switch (figure.kind) {
  case FIGURE_TESTS:
    *value = (double)result->size;
    return result->was_made;
  case FIGURE_STEPS:
    *value = (double)result->steps;
    return result->was_made;
  case FIGURE_SECONDS:
    *value = result->seconds;
    return result->seconds >= 0;
  default:
    *value = found && found->total ? (double)found->covered / (double)found->total : 1;
    return found;
  }
}

spread spread_of(seed_runs runs, size_t row, compared_figure figure) {
  spread found = {0};
  for (size_t seed = 0; seed < runs.count; seed++) {
    double value;
    if (!result_figure(&runs.items[seed].results.items[row], figure, &value))
      continue;
    found.least = found.count ? MIN(found.least, value) : value;
    found.most = MAX(found.most, value);
    found.mean += (value - found.mean) / (double)++found.count;
  }
  return found;
}

short_text figure_text(figure_kind kind, double value) {
  static const uint64_t whole = 1000000000000000;
  if (kind == FIGURE_SECONDS)
    return seconds_text(value);
  return kind <= FIGURE_STEPS ? grouped((uint64_t)(value + 0.5))
                              : percentage((uint64_t)(value * (double)whole + 0.5), whole);
}

/* "12..14", where seeds differ. Times always do, and have their mean. */
static void put_spread(buffer *out, seed_runs runs, size_t row, compared_figure figure) {
  spread found = spread_of(runs, row, figure);
  bool as_mean = figure.kind == FIGURE_SECONDS || figure.kind == FIGURE_RANDOM;
  short_text least = figure_text(figure.kind, as_mean ? found.mean : found.least);
  short_text most = figure_text(figure.kind, as_mean ? found.mean : found.most);
  buffer_text(out, found.count ? least.text : "-");
  if (strcmp(least.text, most.text) != 0)
    buffer_format(out, "..%s", most.text);
}

enum { MOST_SHOWN_DIGITS = 15 }; /* of a count; more would push the other columns out of sight */

static cm_status add_cell(text_table *table, seed_runs runs, size_t row, compared_figure figure) {
  const strategy_result *first = &runs.items->results.items[row];
  buffer text = {.arena = table->arena};
  if (figure.kind == FIGURE_TESTS && first->tests && !first->was_made) {
    size_t digits = strlen(first->tests);
    if (digits > MOST_SHOWN_DIGITS)
      return table_cell(table, "%c.%ce%zu", first->tests[0], first->tests[1], digits - 1);
    const char *counted = decimal_grouped(table->arena, first->tests);
    NEED(counted);
    return table_cell(table, "%s", counted);
  }
  put_spread(&text, runs, row, figure);
  if (figure.measure && spread_of(runs, row, figure).count) {
    buffer_text(&text, " (");
    put_spread(&text, runs, row, (compared_figure){FIGURE_RANDOM, figure.measure});
    buffer_char(&text, ')');
  }
  NEED(buffer_string(&text));
  return table_cell(table, "%s", text.bytes);
}

cm_status list_figures(arena *arena, seed_runs runs, compared_figures *figures) {
  text_list names;
  *figures = (compared_figures){0};
  TRY(list_measure_names(arena, runs.items, runs.count, &names));
  for (figure_kind kind = 0; kind <= FIGURE_SECONDS; kind++)
    if (kind != FIGURE_STEPS || runs.items->model->kind == CM_MACHINE)
      PUSH(arena, *figures, (compared_figure){kind, NULL});
  for (size_t m = 0; m < names.count; m++)
    PUSH(arena, *figures, (compared_figure){FIGURE_SHARE, names.items[m]});
  return CM_OK;
}

const char *figure_name(compared_figure figure) {
  static const char *const names[] = {"tests", "steps", "seconds"};
  return figure.measure ? figure.measure : names[figure.kind];
}

cm_status comparison_table(arena *arena, seed_runs runs, text_table *table) {
  compared_figures figures;
  buffer alignment = {.arena = arena};
  TRY(list_figures(arena, runs, &figures));
  buffer_char(&alignment, 'l');
  buffer_repeat(&alignment, 'r', figures.count);
  *table = (text_table){arena, .alignment = buffer_string(&alignment)};
  NEED(table->alignment);
  TRY(table_cell(table, "strategy"));
  for (size_t f = 0; f < figures.count; f++)
    TRY(table_cell(table, "%s", figure_name(figures.items[f])));
  for (size_t row = 0; row < runs.items->results.count; row++) {
    TRY(table_cell(table, "%s", runs.items->results.items[row].strategy));
    for (size_t f = 0; f < figures.count; f++)
      TRY(add_cell(table, runs, row, figures.items[f]));
  }
  return CM_OK;
}

const char *first_note(seed_runs runs, size_t row) {
  for (size_t seed = 0; seed < runs.count; seed++)
    if (runs.items[seed].results.items[row].note)
      return runs.items[seed].results.items[row].note;
  return NULL;
}

const char *comparison_key(const comparison *all) {
#define KEY "Coverage is in percent; in brackets, that of a random suite of the same size."
  return all->seeds > 1 ? KEY
             "\nA range is over the seeds; times and random suites have their mean."
                        : KEY;
}

static void put_notes(buffer *out, seed_runs runs) {
  for (size_t row = 0; row < runs.items->results.count; row++)
    if (first_note(runs, row)) {
      put_plain(out, runs.items->results.items[row].strategy);
      buffer_text(out, ": ");
      put_plain(out, first_note(runs, row));
      buffer_char(out, '\n');
    }
}

cm_status write_comparison_table(const comparison *all, buffer *out) {
  bool several = all->runs.count > all->seeds;
  for (size_t first = 0; first < all->runs.count; first += all->seeds) {
    seed_runs runs = {all->runs.items + first, all->seeds};
    text_table table;
    if (several) {
      put_plain(out, runs.items->model->source->name);
      buffer_char(out, '\n');
    }
    TRY(comparison_table(out->arena, runs, &table));
    TRY(put_table(out, &table));
    if (several)
      put_notes(out, runs);
    buffer_char(out, '\n');
  }
  buffer_format(out, "%s\n", comparison_key(all));
  if (!several)
    put_notes(out, (seed_runs){all->runs.items, all->seeds});
  return buffer_status(out);
}
