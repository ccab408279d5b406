#include "io/write/report/reports.h"

#include <assert.h>
#include <stdio.h>

#include "base/natural.h"
#include "io/write/columns.h"
#include "io/write/escape.h"

enum { FINDINGS_SHOWN = 50 };

static bool same_group(const figure *a, const figure *b) {
  return a->group && b->group && !strcmp(a->group, b->group);
}

/* The table leaves out a constraint that excludes nothing. */
static bool is_worth_a_line(const figure *each) {
  return each->name &&
         !(each->group && !strcmp(each->group, "excluded") && !strcmp(each->value, "0"));
}

cm_status write_figures_table(const figure_list *figures, buffer *out) {
  text_table table = {.arena = out->arena, .alignment = "lr"};
  const figure *last = NULL;
  for (size_t i = 0; i < figures->count; i++) {
    const figure *each = &figures->items[i];
    const char *value;
    if (!is_worth_a_line(each))
      continue;
    if (each->group && (!last || !same_group(last, each))) {
      TRY(table_cell(&table, "%s", each->group));
      TRY(table_cell(&table, "%s", ""));
    }
    NEED(value = decimal_grouped(out->arena, each->value));
    TRY(table_cell(&table, "%s%s", each->group ? "  " : "", each->name));
    TRY(table_cell(&table, "%s", value));
    last = each;
  }
  return put_table(out, &table);
}

/* A count is a string, since it may pass what a reader's numbers hold exactly. */
static json_t *put_figure(json_t *object, const figure *each) {
  if (!each->name)
    return object;
  return json_put(object, each->name,
                  each->of_model ? json_loads(each->value, JSON_DECODE_ANY, NULL)
                                 : json_string(each->value));
}

cm_status write_figures_json(const figure_list *figures, buffer *out) {
  json_t *all = json_object();
  for (size_t i = 0; i < figures->count; i++) {
    const figure *each = &figures->items[i];
    json_t *group = each->group ? json_incref(json_object_get(all, each->group)) : NULL;
    all = each->group ? json_put(all, each->group, put_figure(group ? group : json_object(), each))
                      : put_figure(all, each);
  }
  return put_json_line(out, all);
}

short_text percentage(uint64_t part, uint64_t whole) {
  short_text out = {"100"};
  if (part < whole) {
    unsigned tenths = (unsigned)MIN(1000 * (double)part / (double)whole, 999);
    snprintf(out.text, sizeof out.text, "%u.%u", tenths / 10, tenths % 10);
  }
  return out;
}

static const struct {
  const char *key, *heading;
} finding_names[FINDING_KINDS] = {
    [FINDING_INVALID] = {"invalid", "Invalid tests"},
    [FINDING_WRONG] = {"wrong", "Wrong expectations"},
    [FINDING_MISSING] = {"missing", "Missing"},
    [FINDING_NEEDLESS] = {"needless", "Tests that add nothing"},
};

static void put_findings(const coverage *found, finding_kind kind, buffer *out) {
  uint64_t shown = 0, count = found->counts[kind];
  buffer_format(out, "\n%s (%s):\n", finding_names[kind].heading, grouped(count).text);
  for (size_t i = 0; i < found->findings.count && shown < FINDINGS_SHOWN; i++)
    if (found->findings.items[i].kind == kind) {
      buffer_text(out, "  ");
      put_plain(out, found->findings.items[i].text);
      buffer_char(out, '\n');
      shown++;
    }
  if (shown < count)
    buffer_format(out, "  and %s more; --format json lists up to %s\n", grouped(count - shown).text,
                  grouped(FINDINGS_LISTED).text);
}

cm_status write_coverage_table(const coverage *found, buffer *out) {
  text_table table = {.arena = out->arena, .alignment = "lrrrl"};
  for (size_t i = 0; i < found->measures.count; i++) {
    const measure *each = &found->measures.items[i];
    TRY(table_cell(&table, "%s", each->name));
    TRY(table_cell(&table, "%s", grouped(each->covered).text));
    TRY(table_cell(&table, "of %s", grouped(each->total).text));
    TRY(table_cell(&table, "%s%%", percentage(each->covered, each->total).text));
    TRY(table_cell(&table, "%s", each->promised ? "" : "(not promised)"));
  }
  TRY(put_table(out, &table));
  for (finding_kind kind = 0; kind < FINDING_KINDS; kind++)
    if (found->counts[kind])
      put_findings(found, kind, out);
  return buffer_status(out);
}

json_t *measure_json(const measure *each) {
  assert(each->covered <= each->total);
  return json_pack("{ss sI sI}", "name", each->name, "covered", (json_int_t)each->covered, "total",
                   (json_int_t)each->total);
}

cm_status write_coverage_json(const char *strategy, size_t tests, const coverage *found,
                              buffer *out) {
  json_t *measures = json_array();
  for (size_t i = 0; i < found->measures.count; i++) {
    const measure *each = &found->measures.items[i];
    measures =
        json_push(measures, json_put(measure_json(each), "promised", json_boolean(each->promised)));
  }
  json_t *report = json_pack("{ss sI sb so}", "strategy", strategy, "tests", (json_int_t)tests,
                             "complete", coverage_complete(found), "measures", measures);
  for (finding_kind kind = 0; kind < FINDING_KINDS; kind++) {
    json_t *listed = json_array();
    for (size_t i = 0; i < found->findings.count; i++)
      if (found->findings.items[i].kind == kind)
        listed = json_push(listed, json_string(found->findings.items[i].text));
    report =
        json_put(report, finding_names[kind].key,
                 json_pack("{sI so}", "count", (json_int_t)found->counts[kind], "listed", listed));
  }
  return put_json_line(out, report);
}
