/* csv and tsv. */
#include "io/write/escape.h"
#include "io/write/suite/lines.h"
#include "io/write/suite/remarks.h"
#include "io/write/suite/sheet.h"
#include "io/write/suite/steps.h"

typedef struct cell_syntax {
  char separator;
  void (*put)(buffer *out, const char *text);
} cell_syntax;

static const cell_syntax csv = {',', put_csv}, tsv = {'\t', put_tsv};

static void put_next(const cell_syntax *style, const char *text, buffer *out) {
  buffer_char(out, style->separator);
  style->put(out, text);
}

static void put_cell(const line_format *format, size_t column, cell shown, const char *text,
                     buffer *out) {
  (void)column, (void)shown;
  put_next(format->style, text, out);
}

static cm_status put_line(const line_format *format, const test *test, buffer *spare, buffer *out) {
  const cell_syntax *style = format->style;
  buffer_number(out, test->id);
  put_cells(format, test, 0, format->request->columns->count, out);
  for (size_t i = 0; i < format->remark_count; i++)
    put_next(style, remark_text(format->request, test, format->remarks[i], spare), out);
  buffer_char(out, '\n');
  return buffer_status(spare);
}

static cm_status open_separated(const request *request, const suite_shape *shape,
                                const cell_syntax *style, encoder *out) {
  if (request->model->kind == CM_MACHINE || carried_columns(request))
    return open_separated_sheet(request, shape, style->separator, out);
  line_format format = {request, *shape, style, put_cell, put_line, .end = "\n"};
  format.remark_count = list_remarks(request, shape, false, format.remarks);
  format.lead = format.remark_count ? NULL : "";
  buffer_text(&out->head, "id");
  for (size_t i = 0; i < request->columns->count; i++)
    put_next(style, request->columns->items[i].name, &out->head);
  for (size_t i = 0; i < format.remark_count; i++)
    put_next(style, remark_heading(format.remarks[i]), &out->head);
  buffer_char(&out->head, '\n');
  return open_lines(&format, out);
}

static bool suite_is_ascii(const request *request, const suite_shape *shape) {
  const spec *spec = &request->model->spec;
  const machine *machine = &request->model->machine;
  /* Purposes, labels and the arguments of calls may quote any part of the model's text. */
  bool quotes_text = request->model->kind == CM_MACHINE
                         ? machine->variables.count || machine->tokens.count
                         : request->settings->explain || request->settings->all_rules;
  bool ascii =
      !carried_columns(request) && (!quotes_text || is_ascii(request->model->source->text));
  for (size_t i = 0; i < machine->states.count; i++)
    ascii &= is_ascii(machine->states.items[i].name);
  for (size_t i = 0; i < machine->transitions.count; i++) {
    const transition *step = &machine->transitions.items[i];
    ascii &= is_ascii(step->action) && is_ascii(step->output) && is_ascii(step->edge);
  }
  for (size_t i = 0; i < request->columns->count; i++) {
    const column *each = &request->columns->items[i];
    ascii &= is_ascii(each->name);
    for (size_t k = 0; k < each->entries.count; k++)
      ascii &= is_ascii(each->entries.items[k].text);
  }
  for (size_t i = 0; spec->flow && i < spec->flow->symbols.count; i++)
    ascii &= is_ascii(spec->flow->symbols.items[i]);
  for (size_t i = 0; i < spec->hand_tests.count; i++)
    ascii &= is_ascii(spec->hand_tests.items[i].name);
  for (size_t i = 0; request->kept && i < request->kept->tests.count; i++)
    ascii &= is_ascii(request->kept->tests.items[i].name);
  /* Records bring their own names. */
  for (size_t i = 0; shape->first && i < shape->first->count; i++)
    ascii &= is_ascii(shape->first->tests[i].name);
  return ascii;
}

cm_status open_csv(const request *request, const suite_shape *shape, encoder *out) {
  if (!suite_is_ascii(request, shape))
    buffer_text(&out->head, UTF8_BOM);
  return open_separated(request, shape, &csv, out);
}

cm_status open_tsv(const request *request, const suite_shape *shape, encoder *out) {
  return open_separated(request, shape, &tsv, out);
}
