#include "io/write/report/reports.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/natural.h"
#include "io/write/columns.h"
#include "io/write/escape.h"

enum { FINDINGS_SHOWN = 50 };

static bool same_group(const figure *a, const figure *b) {
  return a->group && b->group && !strcmp(a->group, b->group);
}

cm_status write_figures_table(const figure_list *figures, buffer *out) {
  text_table table = {.arena = out->arena, .alignment = "lr"};
  for (size_t i = 0; i < figures->count; i++) {
    const figure *each = &figures->items[i];
    const char *value;
    if (!each->name)
      continue;
    if (each->group && (!i || !same_group(each - 1, each))) {
      TRY(table_cell(&table, "%s", each->group));
      TRY(table_cell(&table, "%s", ""));
    }
    NEED(value = decimal_grouped(out->arena, each->value));
    TRY(table_cell(&table, "%s%s", each->group ? "  " : "", each->name));
    TRY(table_cell(&table, "%s", value));
  }
  return put_table(out, &table);
}

void write_figures_json(const figure_list *figures, buffer *out) {
  buffer_char(out, '{');
  for (size_t i = 0; i < figures->count; i++) {
    const figure *each = &figures->items[i];
    buffer_text(out, i ? ", " : "");
    if (each->group && (!i || !same_group(each - 1, each))) {
      put_json(out, each->group);
      buffer_text(out, ": {");
    }
    if (each->name) {
      put_json(out, each->name);
      buffer_format(out, each->of_model ? ": %s" : ": \"%s\"", each->value);
    }
    if (each->group && (i + 1 == figures->count || !same_group(each, each + 1)))
      buffer_char(out, '}');
  }
  buffer_text(out, "}\n");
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

void write_coverage_json(const char *strategy, size_t tests, const coverage *found, buffer *out) {
  buffer_format(out, "{\"strategy\": \"%s\", \"tests\": %zu, \"complete\": %s, \"measures\": [",
                strategy, tests, coverage_complete(found) ? "true" : "false");
  for (size_t i = 0; i < found->measures.count; i++) {
    const measure *each = &found->measures.items[i];
    buffer_text(out, i ? ", {\"name\": " : "{\"name\": ");
    put_json(out, each->name);
    buffer_format(out, ", \"covered\": %" PRIu64 ", \"total\": %" PRIu64 ", \"promised\": %s}",
                  each->covered, each->total, each->promised ? "true" : "false");
  }
  buffer_char(out, ']');
  for (finding_kind kind = 0; kind < FINDING_KINDS; kind++) {
    buffer_format(out, ", \"%s\": {\"count\": %" PRIu64 ", \"listed\": [", finding_names[kind].key,
                  found->counts[kind]);
    for (size_t i = 0, listed = 0; i < found->findings.count; i++)
      if (found->findings.items[i].kind == kind) {
        buffer_text(out, listed++ ? ", " : "");
        put_json(out, found->findings.items[i].text);
      }
    buffer_text(out, "]}");
  }
  buffer_text(out, "}\n");
}
