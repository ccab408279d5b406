/* The text format: each test in the model's own words. */
#include "io/write/columns.h"
#include "io/write/escape.h"
#include "io/write/suite/each.h"
#include "io/write/suite/sheet.h"
#include "io/write/suite/spans.h"

enum { HEADING_WIDTH = 10 };

/* One test being written. Its items stand in sections, whose heading is on their first line. */
typedef struct page {
  const request *request;
  buffer *out;
  buffer spare;
  const char *heading; /* until its first item is written */
} page;

static void begin_item(page *text) {
  buffer_format(text->out, "  %-*s ", HEADING_WIDTH - 3, text->heading ? text->heading : "");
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

static void put_assignment(const page *text, const test *test, size_t column) {
  const layout *columns = text->request->columns;
  put_plain(text->out, columns->items[column].name);
  if (test->cells[column] == CELL_NULL) {
    buffer_text(text->out, " is empty");
    return;
  }
  buffer_text(text->out, " = ");
  put_plain(text->out, test_text(columns, test, column));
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
    buffer_text(out, ", excluded by ");
    put_plain(out, remark_text(text->request, test, REMARK_VALIDITY, &text->spare));
  }
  if (test->name) {
    buffer_text(out, ": ");
    put_plain(out, test->name);
  }
  buffer_char(out, '\n');
}

/* `items` has one to a line, or is NULL. */
static cm_status put_section(page *text, const char *heading, const char *items) {
  text->heading = heading;
  slice rest = slice_of(items ? items : ""), line;
  while (rest.size > 0 && slice_split(&rest, '\n', &line)) {
    const char *item = text_copy(text->spare.arena, line);
    NEED(item);
    put_item(text, item);
  }
  return CM_OK;
}

/* ---- Specs --------------------------------------------------------------------------------- */

static bool is_flag(const page *text, const test *test, size_t column) {
  return text->request->columns->items[column].type == COLUMN_BOOLEAN &&
         test->cells[column] != CELL_NULL;
}

static cm_status put_input(page *text, const test *test, size_t column) {
  const spec *spec = &text->request->model->spec;
  bool any = test->any && test->any[column];
  const char *span = test->spans ? test->spans[column] : NULL;
  begin_item(text);
  if (text->request->settings->all_causes)
    buffer_text(text->out, any ? "○ " : "√ ");
  put_assignment(text, test, column);
  if (!any && test->pattern) {
    text->spare.size = 0;
    put_span(&text->spare, spec, spec_input_at(spec, column), test);
    NEED(span = buffer_string(&text->spare));
  }
  if (any) {
    buffer_text(text->out, " (or any other)");
  } else if (span && strcmp(span, test_text(text->request->columns, test, column)) != 0) {
    buffer_text(text->out, " (any of ");
    put_plain(text->out, span);
    buffer_char(text->out, ')');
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

static cm_status put_spec_test(page *text, const test *test) {
  const spec *spec = &text->request->model->spec;
  const layout *columns = text->request->columns;
  text->heading = "given";
  for (size_t i = 0; i < spec->first_effect; i++) {
    if (is_flag(text, test, i))
      put_cause(text, test, i);
    else
      TRY(put_input(text, test, i));
  }
  if (text->heading)
    put_item(text, "no cause");
  TRY(put_section(text, "where", test->condition));
  text->heading = "expect";
  for (size_t i = spec->first_effect; i < columns->count; i++) {
    if (!is_flag(text, test, i)) {
      begin_item(text);
      put_assignment(text, test, i);
      if (test->spans && test->spans[i]) {
        buffer_text(text->out, " (");
        put_plain(text->out, test->spans[i]);
        buffer_char(text->out, ')');
      }
      buffer_char(text->out, '\n');
    } else if (column_value(&columns->items[i], test->cells[i]) == 1) {
      put_item(text, own_words(&columns->items[i]));
    }
  }
  if (text->heading)
    put_item(text, "no effect");
  return put_section(text, "for", test->purpose);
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
    put_assignment(text, test, i);
    buffer_text(text->out, column_negative(shown, test->cells[i]) ? " (invalid)\n" : "\n");
  }
}

static cm_status put_params_test(page *text, const test *test) {
  put_values(text, test, false);
  put_values(text, test, true);
  return put_section(text, "for", test->purpose);
}

/* ---- Machines ------------------------------------------------------------------------------ */

/* An item that was put together in `spare`, which it empties. */
static cm_status put_spare(page *text) {
  NEED(buffer_string(&text->spare));
  begin_item(text);
  put_plain(text->out, text->spare.bytes);
  end_padded_line(text->out);
  text->spare.size = 0;
  return CM_OK;
}

static cm_status put_tour(page *text, const test *tour) {
  const layout *columns = text->request->columns;
  const machine *machine = &text->request->model->machine;
  buffer *line = &text->spare;
  token_call_list calls = {0};
  TRY(machine_calls(line->arena, machine, columns, tour, &calls));
  TRY(put_section(text, "for", tour->purpose));
  text->heading = "given";
  for (size_t i = 0; i < columns->count; i++)
    if (tour->cells[i] != CELL_NONE) {
      begin_item(text);
      put_assignment(text, tour, i);
      end_padded_line(text->out);
    }
  short_text number;
  for (size_t i = 0, made = 0; i < tour->step_count; i++) {
    const transition *step = &machine->transitions.items[tour->steps[i]];
    number = grouped(i + 1);
    text->heading = number.text;
    buffer_format(line, "in %s, ", machine->states.items[step->from].name);
    if (step->condition)
      buffer_format(line, "make sure that \"%s\" holds, then ", step->condition);
    buffer_format(line, "%s; expect %s", *step->action ? step->action : "go on",
                  step->refused ? "a refusal, and still " : "");
    if (step->output && *step->output)
      buffer_format(line, "%s, then ", step->output);
    buffer_text(line, machine->states.items[step->to].name);
    TRY(put_spare(text));
    for (; made < calls.count && calls.items[made].step == i; made++) {
      buffer_text(line, "  ");
      put_token_call(line, machine, &calls.items[made]);
      TRY(put_spare(text));
    }
  }
  return CM_OK;
}

static cm_status put_test(const void *context, const test *test, arena *scratch, buffer *out) {
  page text = {.request = context, .out = out, .spare.arena = scratch};
  cm_kind kind = text.request->model->kind;
  put_title(&text, test);
  TRY((kind == CM_SPEC     ? put_spec_test
       : kind == CM_PARAMS ? put_params_test
                           : put_tour)(&text, test));
  buffer_char(out, '\n');
  return buffer_status(out);
}

cm_status open_text(const request *request, const suite_shape *shape, encoder *out) {
  (void)shape;
  return encode_each(request, put_test, request, out);
}
