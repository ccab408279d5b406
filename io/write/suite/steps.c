/* Tours as rows, one for each step: table, csv and tsv. */
#include "io/write/suite/steps.h"

#include "io/write/columns.h"
#include "io/write/escape.h"
#include "io/write/suite/each.h"
#include "io/write/suite/sheet.h"

typedef struct row_format {
  suite_sheet rows;
  char separator; /* of csv or tsv */
  size_t *widths; /* of a table's columns */
  slice *endings; /* for each transition, its row from the third cell on, if that never varies */
} row_format;

static cm_status open_rows(const request *request, const suite_shape *shape, test_writer *put_tour,
                           encoder *out, row_format **format, text_list *names) {
  ALLOC(request->job->arena, *format, 1);
  TRY(sheet_open(request, shape, &(*format)->rows));
  for (size_t i = 0; i < (*format)->rows.headings.count; i++)
    PUSH(request->job->arena, *names, (*format)->rows.headings.items[i].name);
  return encode_each(request, put_tour, *format, out);
}

/* ---- csv and tsv --------------------------------------------------------------------------- */

/* Writes cells from `first` on, each with what follows it. */
static void put_cells(const row_format *format, const text_list *cells, size_t first, buffer *out) {
  size_t width = format->rows.headings.count;
  for (size_t i = first; i < cells->count; i++) {
    (format->separator == ',' ? put_csv : put_tsv)(out, cells->items[i]);
    buffer_char(out, (i + 1) % width ? format->separator : '\n');
  }
}

static cm_status put_separated(const void *context, const test *tour, arena *scratch, buffer *out) {
  const row_format *format = context;
  if (!format->endings) {
    text_list cells;
    TRY(sheet_rows(&format->rows, scratch, tour, &cells));
    put_cells(format, &cells, 0, out);
    return CM_OK;
  }
  for (size_t i = 0; i < tour->step_count; i++) {
    buffer_number(out, tour->id);
    buffer_char(out, format->separator);
    buffer_number(out, i + 1);
    buffer_char(out, format->separator);
    buffer_add(out, format->endings[tour->steps[i]].start, format->endings[tour->steps[i]].size);
  }
  return CM_OK;
}

static cm_status make_endings(row_format *format) {
  const request *request = format->rows.request;
  size_t count = machine_step_count(&request->model->machine);
  arena *lasting = request->job->arena, *scratch = arena_child(lasting);
  NEED(scratch);
  ALLOC(lasting, format->endings, count);
  for (uint32_t i = 0; i < count; i++) {
    text_list cells;
    arena_clear(scratch);
    buffer ending = {.arena = scratch};
    TRY(sheet_rows(&format->rows, scratch, &(test){.steps = &i, .step_count = 1}, &cells));
    put_cells(format, &cells, 2, &ending);
    TRY(buffer_status(&ending));
    format->endings[i].size = ending.size;
    NEED(format->endings[i].start = arena_copy(lasting, ending.bytes, ending.size, 1));
  }
  arena_free(scratch);
  return CM_OK;
}

cm_status open_separated_sheet(const request *request, const suite_shape *shape, char separator,
                               encoder *out) {
  row_format *format;
  text_list names = {0};
  TRY(open_rows(request, shape, put_separated, out, &format, &names));
  format->separator = separator;
  put_cells(format, &names, 0, &out->head);
  return format->rows.first_column == names.count ? make_endings(format) : CM_OK;
}

/* ---- table --------------------------------------------------------------------------------- */

/* What holds for a whole test stands only in its first row. */
static void put_aligned(const row_format *format, const text_list *cells, buffer *out) {
  const suite_sheet *rows = &format->rows;
  size_t width = rows->headings.count,
         data_end = rows->first_column + rows->request->columns->count;
  for (size_t i = 0; i < cells->count; i++) {
    size_t column = i % width;
    bool repeated = i >= width && (!column || (column >= rows->first_column && column < data_end));
    put_padded(out, repeated ? "" : cells->items[i], format->widths[column]);
    if (column + 1 < width)
      buffer_text(out, "  ");
    else
      end_padded_line(out);
  }
}

static cm_status put_table_rows(const void *context, const test *tour, arena *scratch,
                                buffer *out) {
  const row_format *format = context;
  text_list cells;
  TRY(sheet_rows(&format->rows, scratch, tour, &cells));
  put_aligned(format, &cells, out);
  return CM_OK;
}

/* Each transition is measured as a tour of its own, with the widest data. */
static cm_status measure_columns(row_format *format, const suite_shape *shape) {
  const request *request = format->rows.request;
  size_t width = format->rows.headings.count, *widths = format->widths;
  arena *scratch = arena_child(request->job->arena);
  NEED(scratch);
  test sample = {.id = shape->last_id, .step_count = 1};
  ALLOC(request->job->arena, sample.cells, request->columns->count);
  for (size_t i = 0; i < request->columns->count; i++) {
    const column *each = &request->columns->items[i];
    for (size_t k = 0; k < each->entries.count; k++)
      if (plain_width(each->entries.items[k].text) >
          plain_width(column_text(each, sample.cells[i])))
        sample.cells[i] = (cell)k;
  }
  for (uint32_t step = 0; step < machine_step_count(&request->model->machine); step++) {
    text_list cells;
    sample.steps = &step;
    arena_clear(scratch);
    TRY(sheet_rows(&format->rows, scratch, &sample, &cells));
    for (size_t i = 0; i + 1 < width; i++)
      widths[i] = MAX(widths[i], plain_width(cells.items[i]));
  }
  arena_free(scratch);
  return CM_OK;
}

cm_status open_machine_table(const request *request, const suite_shape *shape, encoder *out) {
  row_format *format;
  text_list names = {0};
  TRY(open_rows(request, shape, put_table_rows, out, &format, &names));
  ALLOC(request->job->arena, format->widths, names.count);
  for (size_t i = 0; i < names.count; i++)
    format->widths[i] = plain_width(names.items[i]);
  TRY(measure_columns(format, shape));
  put_aligned(format, &names, &out->head);
  return CM_OK;
}
