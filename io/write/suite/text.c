/* The text format: each test of a spec or a parameter model in the model's own words. */
#include "io/write/escape.h"
#include "io/write/suite/spans.h"
#include "io/write/suite/steps.h"

enum { HEADING_WIDTH = 10 };

/* One test being written. Its items stand in sections, whose heading is on their first line. */
typedef struct page {
  const request *request;
  buffer *out;
  buffer spare;
  const char *heading; /* until its first item is written */
} page;

static void begin_item(page *text) {
  buffer_format(text->out, "  %-*s", HEADING_WIDTH - 2, text->heading ? text->heading : "");
  text->heading = NULL;
}

static void put_item(page *text, const char *item) {
  begin_item(text);
  put_plain(text->out, item);
  buffer_char(text->out, '\n');
}

static const char *own_words(const column *shown) {
  return shown->description ? shown->description : shown->name;
}

static void put_assignment(buffer *out, const column *shown, cell value) {
  put_plain(out, shown->name);
  buffer_text(out, " = ");
  put_plain(out, column_text(shown, value));
}

static void put_title(page *text, const test *test) {
  buffer *out = text->out;
  buffer_text(out, "Test ");
  buffer_number(out, test->id);
  if (test->rule)
    buffer_format(out, ", rule %s", test->rule);
  if (test->validity == RULE_ABSORBED)
    buffer_text(out, ", absorbed");
  if (test->validity >= RULE_EXCLUDED) {
    const spec *spec = &text->request->model->spec;
    buffer_text(out, ", excluded by ");
    put_plain(out, spec->constraints.items[test->validity - RULE_EXCLUDED].label);
  }
  if (test->name) {
    buffer_text(out, ": ");
    put_plain(out, test->name);
  }
  buffer_char(out, '\n');
}

static cm_status end_test(page *text, const test *test) {
  text->heading = "for";
  slice rest = slice_of(test->purpose ? test->purpose : ""), line;
  while (rest.size > 0 && slice_split(&rest, '\n', &line)) {
    const char *item = text_copy(text->spare.arena, line);
    NEED(item);
    put_item(text, item);
  }
  buffer_char(text->out, '\n');
  return buffer_status(text->out);
}

/* ---- Specs --------------------------------------------------------------------------------- */

static cm_status put_input(page *text, const test *test, const input *given) {
  const column *shown = &text->request->columns->items[given->column];
  bool any = test->any && test->any[given->column];
  begin_item(text);
  if (text->request->settings->all_causes)
    buffer_text(text->out, any ? "○ " : "√ ");
  put_assignment(text->out, shown, test->cells[given->column]);
  if (any) {
    buffer_text(text->out, " (or any other)");
  } else if (test->pattern) {
    text->spare.size = 0;
    put_span(&text->spare, &text->request->model->spec, given, test);
    NEED(buffer_string(&text->spare));
    if (strcmp(text->spare.bytes, column_text(shown, test->cells[given->column])) != 0) {
      buffer_text(text->out, " (any of ");
      put_plain(text->out, text->spare.bytes);
      buffer_char(text->out, ')');
    }
  }
  buffer_char(text->out, '\n');
  return CM_OK;
}

static void put_cause(page *text, const test *test, size_t index) {
  const column *shown = &text->request->columns->items[index];
  bool all = text->request->settings->all_causes, any = test->any && test->any[index];
  bool holds = column_value(shown, test->cells[index]) == 1;
  if (!holds && !all)
    return;
  begin_item(text);
  if (all)
    buffer_text(text->out, any ? "○ " : holds ? "√ " : "× ");
  put_plain(text->out, own_words(shown));
  if (any)
    buffer_text(text->out, !all ? " (or not)" : holds ? " (here true)" : " (here false)");
  buffer_char(text->out, '\n');
}

static cm_status put_spec_test(void *context, const test *test) {
  page *text = context;
  const spec *spec = &text->request->model->spec;
  const layout *columns = text->request->columns;
  put_title(text, test);
  text->heading = "given";
  for (size_t i = 0; i < spec->first_effect; i++) {
    const input *given = spec_input_at(spec, i);
    if (given)
      TRY(put_input(text, test, given));
    else
      put_cause(text, test, i);
  }
  if (text->heading)
    put_item(text, "no cause");
  text->heading = "expect";
  for (size_t i = spec->first_effect; i < columns->count; i++)
    if (column_value(&columns->items[i], test->cells[i]) == 1)
      put_item(text, own_words(&columns->items[i]));
  if (text->heading)
    put_item(text, "no effect");
  return end_test(text, test);
}

/* ---- Parameters ---------------------------------------------------------------------------- */

static void put_values(page *text, const test *test, bool expected) {
  const layout *columns = text->request->columns;
  text->heading = expected ? "expect" : "given";
  for (size_t i = 0; i < columns->count; i++) {
    const column *shown = &columns->items[i];
    if (shown->expected != expected || !*column_text(shown, test->cells[i]))
      continue;
    begin_item(text);
    put_assignment(text->out, shown, test->cells[i]);
    buffer_text(text->out, shown->entries.items[test->cells[i]].negative ? " (invalid)\n" : "\n");
  }
}

static cm_status put_params_test(void *context, const test *test) {
  page *text = context;
  put_title(text, test);
  put_values(text, test, false);
  put_values(text, test, true);
  return end_test(text, test);
}

static cm_status encode(const void *context, const batch *batch, arena *scratch, buffer *bytes) {
  const request *request = context;
  page text = {.request = request, .out = bytes, .spare.arena = scratch};
  return batch_visit(batch, request->columns, scratch,
                     request->model->kind == CM_SPEC ? put_spec_test : put_params_test, &text);
}

cm_status open_text(const request *request, const suite_shape *shape, encoder *out) {
  if (request->model->kind == CM_MACHINE)
    return open_machine_text(request, shape, out);
  out->context = request;
  out->encode = encode;
  return CM_OK;
}
