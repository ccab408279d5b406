#include "io/write/report/differences.h"

#include <inttypes.h>

#include "io/syntax/json.h"
#include "io/write/escape.h"
#include "io/write/report/reports.h"

static const char *const version_keys[VERSIONS] = {"old", "new"};

/* ---- For people ---- */

static void begin_line(buffer *out, const char *heading) {
  buffer_format(out, "  %-9s  ", heading);
}

static void put_line(buffer *out, const char *heading, const char *text) {
  begin_line(out, heading);
  put_plain(out, text);
  buffer_char(out, '\n');
}

static void put_example(buffer *out, const difference *told) {
  for (size_t i = 0; i < told->example.count; i++) {
    if (!i)
      begin_line(out, told->steps.count ? "given" : "example");
    put_plain(out, told->example.items[i].name);
    buffer_text(out, " = ");
    put_plain(out, told->example.items[i].value);
    buffer_text(out, i + 1 < told->example.count ? ", " : "\n");
  }
}

static void put_behaviour(buffer *out, const char *heading, const behaviour *does) {
  begin_line(out, heading);
  put_plain(out, does->value);
  if (does->formula) {
    buffer_text(out, " (");
    put_plain(out, does->formula);
    buffer_char(out, ')');
  }
  for (size_t i = 0; i < does->rules.count; i++) {
    buffer_text(out, i ? ", " : ", by ");
    put_plain(out, does->rules.items[i]);
  }
  buffer_char(out, '\n');
}

static void put_difference(buffer *out, const difference *told) {
  put_plain(out, told->subject);
  buffer_char(out, '\n');
  for (size_t i = 0; i < told->conditions.count; i++) {
    const char *condition = told->conditions.items[i];
    if (*condition)
      put_line(out, !told->exact ? "only when" : i ? "or when" : "when", condition);
    else
      put_line(out, "when", "always");
  }
  put_example(out, told);
  for (size_t i = 0; i < told->steps.count; i++)
    put_line(out, grouped(i + 1).text, told->steps.items[i]);
  for (version side = 0; side < VERSIONS; side++)
    put_behaviour(out, version_keys[side], &told->of[side]);
}

cm_status write_differences_table(const difference_report *found, buffer *out) {
  for (size_t i = 0; i < found->differences.count; i++) {
    buffer_text(out, i ? "\n" : "");
    put_difference(out, &found->differences.items[i]);
  }
  if (found->figures.count && found->differences.count) {
    buffer_char(out, '\n');
    TRY(write_figures_table(&found->figures, out));
  }
  for (size_t i = 0; i < found->rerun.count; i++) {
    buffer_text(out, i ? "" : "\ntests to rerun\n");
    put_line(out, grouped(found->rerun.items[i].id).text, found->rerun.items[i].reason);
  }
  /* As --only takes them. */
  for (size_t i = 0; i < found->rerun.count; i++)
    buffer_format(out, "%s%" PRIu64 "%s", i ? "," : "\n--only ", found->rerun.items[i].id,
                  i + 1 < found->rerun.count ? "" : "\n");
  return buffer_status(out);
}

/* ---- For programs ---- */

static json_t *behaviour_json(const behaviour *does) {
  return json_pack("{ss ss* so}", "value", does->value, "formula", does->formula, "rules",
                   json_texts(&does->rules));
}

static json_t *difference_json(const difference *told) {
  json_t *example = json_object();
  for (size_t i = 0; i < told->example.count; i++)
    example =
        json_put(example, told->example.items[i].name, json_string(told->example.items[i].value));
  return json_pack("{ss so sb so so so so}", "subject", told->subject, "conditions",
                   json_texts(&told->conditions), "exact", told->exact, "example", example, "steps",
                   json_texts(&told->steps), "old", behaviour_json(&told->of[OLD_VERSION]), "new",
                   behaviour_json(&told->of[NEW_VERSION]));
}

cm_status write_differences_json(const difference_report *found, buffer *out) {
  json_t *differences = json_array(), *rerun = json_array();
  for (size_t i = 0; i < found->differences.count; i++)
    differences = json_push(differences, difference_json(&found->differences.items[i]));
  for (size_t i = 0; i < found->rerun.count; i++)
    rerun = json_push(rerun, json_pack("{sI ss}", "id", (json_int_t)found->rerun.items[i].id,
                                       "reason", found->rerun.items[i].reason));
  json_t *report =
      json_pack("{sb sb so}", "alike", !found->differences.count && !found->unsettled, "complete",
                !found->cut && !found->unsettled, "differences", differences);
  for (size_t i = 0; i < found->figures.count; i++)
    report =
        json_put(report, found->figures.items[i].name, json_string(found->figures.items[i].value));
  if (found->has_suite)
    report = json_put(report, "rerun", rerun);
  else
    json_decref(rerun);
  return put_json_line(out, report);
}
