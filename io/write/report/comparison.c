#include "io/write/report/comparison.h"

#include <math.h>

#include "base/natural.h"
#include "io/write/columns.h"
#include "io/write/escape.h"
#include "io/write/report/reports.h"

const coverage *comparison_measures(const strategy_results *results) {
  static const coverage none;
  for (size_t i = 0; i < results->count; i++)
    if (results->items[i].own.measures.count)
      return &results->items[i].own;
  return &none;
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

/* "98.5 (61.0)": the strategy's share, and a random suite's. */
static cm_status add_share(text_table *table, const strategy_result *each, const char *name) {
  const measure *own = find_measure(&each->own, name), *random = find_measure(&each->random, name);
  if (!own)
    return table_cell(table, "-");
  return table_cell(table, "%s (%s)", percentage(own->covered, own->total).text,
                    random ? percentage(random->covered, random->total).text : "-");
}

cm_status comparison_table(const request *request, const strategy_results *results,
                           text_table *table) {
  arena *arena = request->job->arena;
  const coverage *names = comparison_measures(results);
  bool has_steps = request->model->kind == CM_MACHINE;
  buffer alignment = {.arena = arena};
  buffer_char(&alignment, 'l');
  buffer_repeat(&alignment, 'r', 2 + has_steps + names->measures.count);
  *table = (text_table){arena, .alignment = buffer_string(&alignment)};
  NEED(table->alignment);
  TRY(table_cell(table, "strategy"));
  TRY(table_cell(table, "tests"));
  if (has_steps)
    TRY(table_cell(table, "steps"));
  TRY(table_cell(table, "seconds"));
  for (size_t m = 0; m < names->measures.count; m++)
    TRY(table_cell(table, "%s", names->measures.items[m].name));
  for (size_t i = 0; i < results->count; i++) {
    const strategy_result *each = &results->items[i];
    const char *tests = each->tests ? decimal_grouped(arena, each->tests) : "-";
    NEED(tests);
    TRY(table_cell(table, "%s", each->strategy));
    TRY(table_cell(table, "%s", tests));
    if (has_steps)
      TRY(table_cell(table, "%s", each->seconds < 0 ? "-" : grouped(each->steps).text));
    TRY(table_cell(table, "%s", each->seconds < 0 ? "-" : seconds_text(each->seconds).text));
    for (size_t m = 0; m < names->measures.count; m++)
      TRY(add_share(table, each, names->measures.items[m].name));
  }
  return CM_OK;
}

cm_status write_comparison_table(const request *request, const strategy_results *results,
                                 buffer *out) {
  text_table table;
  TRY(comparison_table(request, results, &table));
  TRY(put_table(out, &table));
  buffer_text(out, "\n" COMPARISON_KEY "\n");
  for (size_t i = 0; i < results->count; i++)
    if (results->items[i].note) {
      buffer_format(out, "%s: ", results->items[i].strategy);
      put_plain(out, results->items[i].note);
      buffer_char(out, '\n');
    }
  return buffer_status(out);
}

static void put_csv_share(buffer *out, const measure *each) {
  buffer_format(out, ",%s", each ? percentage(each->covered, each->total).text : "");
}

cm_status write_comparison_csv(const request *request, const strategy_results *results,
                               buffer *out) {
  const coverage *names = comparison_measures(results);
  bool has_steps = request->model->kind == CM_MACHINE;
  buffer_format(out, "strategy,tests,%sseconds", has_steps ? "steps," : "");
  for (size_t m = 0; m < names->measures.count; m++)
    buffer_format(out, ",\"%s %%\",\"%s %% at random\"", names->measures.items[m].name,
                  names->measures.items[m].name);
  buffer_text(out, ",note\n");
  for (size_t i = 0; i < results->count; i++) {
    const strategy_result *each = &results->items[i];
    buffer_format(out, "%s,%s,", each->strategy, each->tests ? each->tests : "");
    if (has_steps && each->seconds >= 0)
      buffer_number(out, each->steps);
    buffer_format(out, "%s%s", has_steps ? "," : "",
                  each->seconds < 0 ? "" : seconds_text(each->seconds).text);
    for (size_t m = 0; m < names->measures.count; m++) {
      put_csv_share(out, find_measure(&each->own, names->measures.items[m].name));
      put_csv_share(out, find_measure(&each->random, names->measures.items[m].name));
    }
    buffer_char(out, ',');
    put_csv(out, each->note ? each->note : "");
    buffer_char(out, '\n');
  }
  return buffer_status(out);
}

static json_t *curve_json(arena *scratch, const measure *own, uint64_t tests) {
  curve points;
  json_t *list = measure_curve(scratch, own, tests, &points) == CM_OK ? json_array() : NULL;
  for (size_t i = 0; i < points.count; i++)
    list = json_push(list, json_pack("[II]", (json_int_t)points.items[i].tests,
                                     (json_int_t)points.items[i].covered));
  return list;
}

static json_t *measures_json(arena *scratch, const strategy_result *each) {
  json_t *list = json_array();
  for (size_t i = 0; i < each->own.measures.count; i++) {
    const measure *own = &each->own.measures.items[i];
    const measure *random = find_measure(&each->random, own->name);
    json_t *item = measure_json(own);
    if (random)
      item = json_put(item, "random", json_integer((json_int_t)random->covered));
    list = json_push(list, json_put(item, "curve", curve_json(scratch, own, each->size)));
  }
  return list;
}

cm_status write_comparison_json(const request *request, const strategy_results *results,
                                buffer *out) {
  json_t *list = json_array();
  for (size_t i = 0; i < results->count; i++) {
    const strategy_result *each = &results->items[i];
    json_t *item = json_pack("{ss ss*}", "name", each->strategy, "tests", each->tests);
    if (each->seconds >= 0 && request->model->kind == CM_MACHINE)
      item = json_put(item, "steps", json_integer((json_int_t)each->steps));
    if (each->seconds >= 0)
      item = json_put(item, "seconds", json_real(round(1000 * each->seconds) / 1000));
    if (each->note)
      item = json_put(item, "note", json_string(each->note));
    list = json_push(list, json_put(item, "measures", measures_json(out->arena, each)));
  }
  return put_json_line(out, json_pack("{so}", "strategies", list));
}
