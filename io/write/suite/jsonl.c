/* The jsonl format: a JSON object for each test. */
#include "io/write/escape.h"
#include "io/write/suite/lines.h"
#include "io/write/suite/remarks.h"
#include "io/write/suite/rule_entries.h"
#include "io/write/suite/steps.h"

#define LEAD "{\"id\": "

static bool is_json_number(const char *text) {
  const char *digits = text + (*text == '-');
  return is_plain_number(slice_of(text)) && *text != '+' &&
         (digits[0] != '0' || !digits[1] || digits[1] == '.');
}

static size_t first_effect(const line_format *format) {
  const model *model = format->request->model;
  return model->kind == CM_SPEC ? model->spec.first_effect : format->request->columns->count;
}

static const char before_causes[] = ", \"causes\": {";

/* What stands between a spec's last cause and first effect, around the free causes. */
static const char before_any[] = "}, \"any\": [", after_any[] = "], \"effects\": {";

static void put_member(const line_format *format, size_t index, cell shown, const char *text,
                       buffer *out) {
  const column *column = &format->request->columns->items[index];
  const model *model = format->request->model;
  bool is_boolean = column->type == COLUMN_BOOLEAN && model->kind == CM_SPEC;
  put_json(out, column->name);
  buffer_text(out, ": ");
  if (shown == CELL_NULL || (is_boolean && shown == CELL_NONE && model->spec.sort == SPEC_PLAIN))
    buffer_text(out, "null");
  else if (is_boolean && shown != CELL_NONE)
    buffer_text(out, column_value(column, shown) ? "true" : "false");
  else if (column->type == COLUMN_JSON ? shown == CELL_OWN
                                       : column->type == COLUMN_NUMBER && is_json_number(text))
    buffer_text(out, text);
  else
    put_json(out, text);
}

static void put_cell(const line_format *format, size_t index, cell shown, const char *text,
                     buffer *out) {
  if (!index)
    buffer_text(out, format->request->model->kind == CM_SPEC ? before_causes : ", \"values\": {");
  if (index == first_effect(format))
    buffer_format(out, "%s%s", before_any, after_any);
  else if (index)
    buffer_text(out, ", ");
  put_member(format, index, shown, text, out);
}

static void put_outcome(const line_format *format, const test *test, buffer *out) {
  const layout *columns = format->request->columns;
  size_t first = first_effect(format);
  buffer_text(out, first ? "" : before_causes);
  buffer_text(out, before_any);
  size_t at = 0, listed = 0;
  for (const char *name; test->any && (name = next_free_name(format->request, test, &at));) {
    buffer_text(out, listed++ ? ", " : "");
    put_json(out, name);
  }
  buffer_text(out, after_any);
  if (first < columns->count) {
    put_member(format, first, test->cells[first], test_text(columns, test, first), out);
    put_cells(format, test, first + 1, columns->count, out);
  }
}

static const char *negative_column(const layout *columns, const test *test) {
  for (size_t i = 0; i < columns->count; i++)
    if (column_negative(&columns->items[i], test->cells[i]))
      return columns->items[i].name;
  return NULL;
}

static cm_status put_line(const line_format *format, const test *test, buffer *spare, buffer *out) {
  const request *request = format->request;
  buffer_text(out, LEAD);
  buffer_number(out, test->id);
  put_json_after(out, ", \"name\": ", test->name);
  put_cells(format, test, 0, first_effect(format), out);
  if (request->model->kind == CM_SPEC)
    put_outcome(format, test, out);
  buffer_char(out, '}');
  if (request->model->kind == CM_PARAMS)
    put_json_after(out, ", \"negative\": ", negative_column(request->columns, test));
  put_json_after(out, ", \"rule\": ", test->rule);
  if (request->settings->all_rules)
    put_json_after(out, ", \"validity\": ", remark_text(request, test, REMARK_VALIDITY, spare));
  if (test->purpose)
    put_json_purpose(test->purpose, spare, out);
  if (request->settings->all_causes && request->model->kind == CM_SPEC)
    TRY(put_json_entries(request, test, spare, out));
  buffer_text(out, "}\n");
  return buffer_status(spare);
}

static bool has_negatives(const layout *columns) {
  for (size_t i = 0; i < columns->count; i++)
    for (size_t k = 0; k < columns->items[i].entries.count; k++)
      if (columns->items[i].entries.items[k].negative)
        return true;
  return false;
}

cm_status open_jsonl(const request *request, const suite_shape *shape, encoder *out) {
  const model *model = request->model;
  if (model->kind == CM_MACHINE)
    return open_machine_jsonl(request, shape, out);
  line_format format = {request, *shape, NULL, put_cell, put_line, .end = "}}\n"};
  if (model->kind == CM_SPEC) {
    format.end = "}, \"rule\": \"";
    format.after_rule = "\"}\n";
  }
  if (model->kind == CM_SPEC ? model->spec.effects.count > 0 && !request->settings->all_causes
                             : !has_negatives(request->columns))
    format.lead = LEAD;
  return open_lines(&format, out);
}
