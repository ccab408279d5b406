#include "io/write/report/comparison.h"

#include <inttypes.h>

#include "base/natural.h"
#include "io/write/columns.h"
#include "io/write/escape.h"
#include "io/write/report/reports.h"

const coverage *contest_measures(const contest *results) {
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
static cm_status add_share(text_table *table, const contestant *each, const char *name) {
  const measure *own = find_measure(&each->own, name), *random = find_measure(&each->random, name);
  if (!own)
    return table_cell(table, "-");
  return table_cell(table, "%s (%s)", percentage(own->covered, own->total).text,
                    random ? percentage(random->covered, random->total).text : "-");
}

cm_status contest_table(const request *request, const contest *results, text_table *table) {
  arena *arena = request->job->arena;
  const coverage *names = contest_measures(results);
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
    const contestant *each = &results->items[i];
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

cm_status write_contest_table(const request *request, const contest *results, buffer *out) {
  text_table table;
  TRY(contest_table(request, results, &table));
  TRY(put_table(out, &table));
  buffer_text(out, "\n" CONTEST_KEY "\n");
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

cm_status write_contest_csv(const request *request, const contest *results, buffer *out) {
  const coverage *names = contest_measures(results);
  bool has_steps = request->model->kind == CM_MACHINE;
  buffer_format(out, "strategy,tests,%sseconds", has_steps ? "steps," : "");
  for (size_t m = 0; m < names->measures.count; m++)
    buffer_format(out, ",\"%s %%\",\"%s %% at random\"", names->measures.items[m].name,
                  names->measures.items[m].name);
  buffer_text(out, ",note\n");
  for (size_t i = 0; i < results->count; i++) {
    const contestant *each = &results->items[i];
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

static cm_status put_json_measure(const contestant *each, const measure *own, buffer *out) {
  const measure *random = find_measure(&each->random, own->name);
  curve points;
  TRY(measure_curve(out->arena, own, each->size, &points));
  buffer_text(out, "{\"name\": ");
  put_json(out, own->name);
  buffer_format(out, ", \"covered\": %" PRIu64 ", \"total\": %" PRIu64, own->covered, own->total);
  if (random)
    buffer_format(out, ", \"random\": %" PRIu64, random->covered);
  buffer_text(out, ", \"curve\": [");
  for (size_t i = 0; i < points.count; i++)
    buffer_format(out, "%s[%" PRIu64 ", %" PRIu64 "]", i ? ", " : "", points.items[i].tests,
                  points.items[i].covered);
  buffer_text(out, "]}");
  return CM_OK;
}

cm_status write_contest_json(const request *request, const contest *results, buffer *out) {
  buffer_text(out, "{\"strategies\": [");
  for (size_t i = 0; i < results->count; i++) {
    const contestant *each = &results->items[i];
    buffer_format(out, "%s\n{\"name\": \"%s\"", i ? "," : "", each->strategy);
    if (each->tests)
      buffer_format(out, ", \"tests\": \"%s\"", each->tests);
    if (each->seconds >= 0 && request->model->kind == CM_MACHINE)
      buffer_format(out, ", \"steps\": %" PRIu64, each->steps);
    if (each->seconds >= 0)
      buffer_format(out, ", \"seconds\": %s", seconds_text(each->seconds).text);
    if (each->note) {
      buffer_text(out, ", \"note\": ");
      put_json(out, each->note);
    }
    buffer_text(out, ", \"measures\": [");
    for (size_t m = 0; m < each->own.measures.count; m++) {
      buffer_text(out, m ? ", " : "");
      TRY(put_json_measure(each, &each->own.measures.items[m], out));
    }
    buffer_text(out, "]}");
  }
  buffer_text(out, "\n]}\n");
  return buffer_status(out);
}
