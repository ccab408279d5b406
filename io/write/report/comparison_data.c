/* `compare` for other programs to read: CSV, tidy CSV and JSON. */
#include <inttypes.h>
#include <math.h>

#include "io/write/escape.h"
#include "io/write/report/comparison.h"
#include "io/write/report/reports.h"

static void put_csv_share(buffer *out, const measure *each) {
  buffer_format(out, ",%s", each ? percentage(each->covered, each->total).text : "");
}

static void put_csv_row(buffer *out, const strategy_result *each, bool has_steps, text_list names) {
  put_csv(out, each->strategy);
  buffer_format(out, ",%s,", each->tests ? each->tests : "");
  if (has_steps && each->was_made)
    buffer_number(out, each->steps);
  buffer_format(out, "%s%s", has_steps ? "," : "",
                each->seconds < 0 ? "" : seconds_text(each->seconds).text);
  for (size_t m = 0; m < names.count; m++) {
    put_csv_share(out, find_measure(&each->own, names.items[m]));
    put_csv_share(out, find_measure(&each->random, names.items[m]));
  }
  buffer_char(out, ',');
  put_csv(out, each->note ? each->note : "");
  buffer_char(out, '\n');
}

cm_status write_comparison_csv(const comparison *all, buffer *out) {
  const comparison_run *runs = all->runs.items;
  text_list names;
  bool has_steps = false, several = all->runs.count > 1;
  TRY(list_measure_names(out->arena, runs, all->runs.count, &names));
  for (size_t r = 0; r < all->runs.count; r++)
    has_steps |= runs[r].model->kind == CM_MACHINE;
  buffer_format(out, "%sstrategy,tests,%sseconds", several ? "model,seed," : "",
                has_steps ? "steps," : "");
  for (size_t m = 0; m < names.count; m++)
    buffer_format(out, ",\"%s %%\",\"%s %% at random\"", names.items[m], names.items[m]);
  buffer_text(out, ",note\n");
  for (size_t r = 0; r < all->runs.count; r++)
    for (size_t i = 0; i < runs[r].results.count; i++) {
      if (several) {
        put_csv(out, runs[r].model->source->name);
        buffer_format(out, ",%" PRIu64 ",", runs[r].seed);
      }
      put_csv_row(out, &runs[r].results.items[i], has_steps, names);
    }
  return buffer_status(out);
}

static void put_tidy_figure(buffer *out, const char *start, const char *name, const char *suffix,
                            uint64_t value) {
  buffer_format(out, "%s%s%s,%" PRIu64 "\n", start, name, suffix, value);
}

/* `start` holds the first three cells of each row. */
static void put_tidy_rows(buffer *out, const char *start, const strategy_result *each,
                          bool has_steps) {
  if (each->tests)
    buffer_format(out, "%stests,%s\n", start, each->tests);
  if (has_steps && each->was_made)
    put_tidy_figure(out, start, "steps", "", each->steps);
  uint64_t microseconds = (uint64_t)ceil(MAX(each->seconds, 0) * 1e6);
  if (each->seconds >= 0)
    buffer_format(out, "%sseconds,%" PRIu64 ".%06" PRIu64 "\n", start, microseconds / 1000000,
                  microseconds % 1000000);
  for (size_t m = 0; m < each->own.measures.count; m++) {
    const measure *own = &each->own.measures.items[m];
    const measure *random = find_measure(&each->random, own->name);
    put_tidy_figure(out, start, own->name, "", own->covered);
    put_tidy_figure(out, start, own->name, " in all", own->total);
    if (random)
      put_tidy_figure(out, start, own->name, " at random", random->covered);
  }
  if (each->note) {
    buffer_format(out, "%snote,", start);
    put_csv(out, each->note);
    buffer_char(out, '\n');
  }
}

cm_status write_comparison_tidy(const comparison *all, buffer *out) {
  buffer start = {.arena = out->arena};
  buffer_text(out, "model,strategy,seed,measure,value\n");
  for (size_t k = 0; k < all->runs.count; k++) {
    const comparison_run *run = &all->runs.items[k];
    for (size_t i = 0; i < run->results.count; i++) {
      start.size = 0;
      put_csv(&start, run->model->source->name);
      buffer_char(&start, ',');
      put_csv(&start, run->results.items[i].strategy);
      buffer_format(&start, ",%" PRIu64 ",", run->seed);
      NEED(buffer_string(&start));
      put_tidy_rows(out, start.bytes, &run->results.items[i], run->model->kind == CM_MACHINE);
    }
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

static json_t *strategies_json(arena *scratch, const comparison_run *run) {
  json_t *list = json_array();
  for (size_t i = 0; i < run->results.count; i++) {
    const strategy_result *each = &run->results.items[i];
    json_t *item = json_pack("{ss ss*}", "name", each->strategy, "tests", each->tests);
    if (each->was_made && run->model->kind == CM_MACHINE)
      item = json_put(item, "steps", json_integer((json_int_t)each->steps));
    if (each->seconds >= 0)
      item = json_put(item, "seconds", json_real(round(1000 * each->seconds) / 1000));
    if (each->note)
      item = json_put(item, "note", json_string(each->note));
    list = json_push(list, json_put(item, "measures", measures_json(scratch, each)));
  }
  return list;
}

cm_status write_comparison_json(const comparison *all, buffer *out) {
  if (all->runs.count == 1)
    return put_json_line(
        out, json_pack("{so}", "strategies", strategies_json(out->arena, all->runs.items)));
  json_t *list = json_array();
  for (size_t i = 0; i < all->runs.count; i++) {
    const comparison_run *run = &all->runs.items[i];
    list = json_push(list, json_pack("{ss sI so}", "model", run->model->source->name, "seed",
                                     (json_int_t)run->seed, "strategies",
                                     strategies_json(out->arena, run)));
  }
  return put_json_line(out, json_pack("{so}", "runs", list));
}
