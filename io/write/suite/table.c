/* The table format: aligned columns, for a terminal. */
#include "io/write/columns.h"
#include "io/write/escape.h"
#include "io/write/suite/lines.h"
#include "io/write/suite/steps.h"

typedef struct widths {
  size_t id, *columns, remarks[REMARKS];
} widths;

/* A bar sets off what to expect from what to give. */
static void put_gap(const layout *columns, size_t column, buffer *out) {
  bool bar = column && columns->items[column].expected && !columns->items[column - 1].expected;
  buffer_text(out, bar ? "  |  " : "  ");
}

static void put_cell(const line_format *format, size_t column, cell shown, const char *text,
                     buffer *out) {
  (void)shown;
  put_gap(format->request->columns, column, out);
  put_padded(out, text, ((const widths *)format->style)->columns[column]);
}

static cm_status put_line(const line_format *format, const test *test, buffer *spare, buffer *out) {
  const widths *width = format->style;
  const layout *columns = format->request->columns;
  size_t start = out->size;
  buffer_number(out, test->id);
  buffer_repeat(out, ' ', width->id - MIN(out->size - start, width->id));
  if (!test->any)
    put_cells(format, test, 0, columns->count, out);
  /* A free cause shows the value that the test gives it, in brackets. */
  for (size_t i = 0; test->any && i < columns->count; i++) {
    spare->size = 0;
    buffer_format(spare, test->any[i] ? "(%s)" : "%s", test_text(columns, test, i));
    NEED(buffer_string(spare));
    put_gap(columns, i, out);
    put_padded(out, spare->bytes, width->columns[i]);
  }
  for (size_t i = 0; i < format->remark_count; i++) {
    buffer_text(out, "  ");
    put_padded(out, remark_text(format->request, test, format->remarks[i], spare),
               width->remarks[format->remarks[i]]);
  }
  end_padded_line(out);
  return buffer_status(spare);
}

/* As for a list, or a number that is computed: only tests can show how wide its values are. */
static bool has_any_width(const column *shown) {
  return shown->type != COLUMN_DATE && shown->type != COLUMN_BOOLEAN && !shown->domain &&
         !shown->entries.count;
}

/* Of the values that are not among a column's entries. */
static size_t own_width(const column *shown) {
  enum { DATE_WIDTH = sizeof "2027-03-01" - 1 };
  const value_domain *range = shown->domain;
  if (shown->type == COLUMN_DATE)
    return DATE_WIDTH;
  if (range && range->type == TYPE_NUMBER)
    return MAX(strlen(rational_text(domain_value(range, range->low), range->decimals).text),
               strlen(rational_text(domain_value(range, range->high), range->decimals).text));
  return shown->spells_null ? strlen("null") : 0;
}

static cm_status measure_widths(const request *request, const suite_shape *shape, widths *width) {
  const spec *spec = &request->model->spec;
  ALLOC(request->job->arena, width->columns, request->columns->count);
  for (uint64_t rest = MAX(shape->last_id, 10); rest; rest /= 10)
    width->id++;
  for (size_t i = 0; i < request->columns->count; i++) {
    const column *each = &request->columns->items[i];
    size_t brackets = shape->merged && !each->expected ? 2 : 0;
    width->columns[i] = MAX(plain_width(each->name), own_width(each) + brackets);
    for (size_t k = 0; k < each->entries.count; k++)
      width->columns[i] =
          MAX(width->columns[i], plain_width(each->entries.items[k].text) + brackets);
    for (size_t t = 0; shape->first && t < shape->first->count; t++)
      width->columns[i] =
          MAX(width->columns[i],
              plain_width(test_text(request->columns, &shape->first->tests[t], i)) + brackets);
  }
  for (remark each = 0; each < REMARKS; each++)
    width->remarks[each] = strlen(remark_heading(each));
  /* 2^n has at most this many digits. */
  width->remarks[REMARK_RULE] =
      MAX(width->remarks[REMARK_RULE], spec->causes.count * 302 / 1000 + 1);
  for (size_t i = 0; i < spec->hand_tests.count; i++)
    width->remarks[REMARK_NAME] =
        MAX(width->remarks[REMARK_NAME], plain_width(spec->hand_tests.items[i].name));
  return CM_OK;
}

cm_status open_table(const request *request, const suite_shape *shape, encoder *out) {
  if (request->model->kind == CM_MACHINE)
    return open_machine_table(request, shape, out);
  widths *width;
  ALLOC(request->job->arena, width, 1);
  TRY(measure_widths(request, shape, width));
  line_format format = {request, *shape, width, put_cell, .put_line = put_line};
  format.remark_count = list_remarks(request, shape, true, format.remarks);
  put_padded(&out->head, "id", width->id);
  for (size_t i = 0; i < request->columns->count; i++) {
    put_gap(request->columns, i, &out->head);
    put_padded(&out->head, request->columns->items[i].name, width->columns[i]);
    out->wants_first_tests |= !shape->first && has_any_width(&request->columns->items[i]);
  }
  for (size_t i = 0; i < format.remark_count; i++) {
    buffer_text(&out->head, "  ");
    put_padded(&out->head, remark_heading(format.remarks[i]), width->remarks[format.remarks[i]]);
  }
  end_padded_line(&out->head);
  return open_lines(&format, out);
}
