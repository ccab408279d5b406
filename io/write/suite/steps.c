/* Tours as rows, one for each step: table, csv and tsv. And as text. */
#include "io/write/suite/steps.h"

#include <inttypes.h>

#include "io/write/columns.h"
#include "io/write/escape.h"
#include "io/write/suite/sheet.h"

typedef struct row_format row_format;
typedef cm_status tour_writer(const row_format *format, const test *tour, arena *scratch,
                              buffer *out);

struct row_format {
  sheet rows;
  tour_writer *put_tour;
  char separator; /* of csv or tsv */
  size_t *widths; /* of a table's columns */
  slice *endings; /* for each transition, its row from the third cell on, if that never varies */
};

static cm_status encode(const void *context, const batch *batch, arena *scratch, buffer *out) {
  const row_format *format = context;
  arena *brief = arena_child(scratch);
  NEED(brief);
  for (size_t i = 0; i < batch->count; i++) {
    test tour = batch->tests[i];
    tour.id = tour.id ? tour.id : batch->first_id + i;
    arena_clear(brief);
    TRY(format->put_tour(format, &tour, brief, out));
  }
  return buffer_status(out);
}

static cm_status open_rows(const request *request, const suite_shape *shape, tour_writer *put_tour,
                           encoder *out, row_format **format) {
  ALLOC(request->job->arena, *format, 1);
  (*format)->put_tour = put_tour;
  out->context = *format;
  out->encode = encode;
  return sheet_open(request, shape, &(*format)->rows);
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

static cm_status put_separated(const row_format *format, const test *tour, arena *scratch,
                               buffer *out) {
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
  size_t count = request->model->machine.transitions.count;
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

static bool is_ascii(const char *text) {
  while (text && *text && !(*text & 0x80))
    text++;
  return !text || !*text;
}

/* The model's file may hold a name as an escape, so the names are looked at too. */
static bool stays_ascii(const request *request) {
  const machine *machine = &request->model->machine;
  bool ascii = !(machine->variables.count || machine->tokens.count) ||
               is_ascii(request->model->source->text);
  for (size_t i = 0; i < machine->states.count; i++)
    ascii &= is_ascii(machine->states.items[i].name);
  for (size_t i = 0; i < machine->transitions.count; i++) {
    const transition *step = &machine->transitions.items[i];
    ascii &= is_ascii(step->action) && is_ascii(step->output) && is_ascii(step->edge);
  }
  for (size_t i = 0; request->kept && i < request->kept->tests.count; i++)
    ascii &= is_ascii(request->kept->tests.items[i].name);
  return ascii;
}

static cm_status list_headings(const sheet *rows, text_list *names) {
  for (size_t i = 0; i < rows->headings.count; i++)
    PUSH(rows->request->job->arena, *names, rows->headings.items[i].name);
  return CM_OK;
}

cm_status open_machine_separated(const request *request, const suite_shape *shape, char separator,
                                 encoder *out) {
  row_format *format;
  text_list names = {0};
  TRY(open_rows(request, shape, put_separated, out, &format));
  TRY(list_headings(&format->rows, &names));
  format->separator = separator;
  if (separator == ',' && !stays_ascii(request))
    buffer_text(&out->head, "\xEF\xBB\xBF");
  put_cells(format, &names, 0, &out->head);
  return format->rows.first_column == names.count ? make_endings(format) : CM_OK;
}

/* ---- table --------------------------------------------------------------------------------- */

/* What holds for a whole test stands only in its first row. */
static void put_aligned(const row_format *format, const text_list *cells, buffer *out) {
  const sheet *rows = &format->rows;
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

static cm_status put_table_rows(const row_format *format, const test *tour, arena *scratch,
                                buffer *out) {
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
  for (uint32_t step = 0; step < request->model->machine.transitions.count; step++) {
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
  TRY(open_rows(request, shape, put_table_rows, out, &format));
  TRY(list_headings(&format->rows, &names));
  ALLOC(request->job->arena, format->widths, names.count);
  for (size_t i = 0; i < names.count; i++)
    format->widths[i] = plain_width(names.items[i]);
  TRY(measure_columns(format, shape));
  put_aligned(format, &names, &out->head);
  return CM_OK;
}

/* ---- text ---------------------------------------------------------------------------------- */

/* Writes `line` after a label, and clears it. */
static cm_status put_item(buffer *out, const char *label, buffer *line) {
  NEED(buffer_string(line));
  buffer_format(out, "  %-7s ", label);
  put_plain(out, line->bytes);
  end_padded_line(out);
  line->size = 0;
  return CM_OK;
}

static cm_status put_opening(const request *request, const test *tour, buffer *line, buffer *out) {
  buffer_format(out, "Test %" PRIu64 "%s", tour->id, tour->name ? ": " : "");
  put_plain(out, tour->name ? tour->name : "");
  buffer_char(out, '\n');
  const char *label = "for";
  for (slice rest = slice_of(tour->purpose ? tour->purpose : ""), item;
       rest.size && slice_split(&rest, '\n', &item); label = "") {
    buffer_add(line, item.start, item.size);
    TRY(put_item(out, label, line));
  }
  label = "given";
  for (size_t i = 0; i < request->columns->count; i++) {
    const column *each = &request->columns->items[i];
    if (tour->cells[i] == CELL_NONE)
      continue;
    buffer_format(line, "%s = %s", each->name, column_text(each, tour->cells[i]));
    TRY(put_item(out, label, line));
    label = "";
  }
  return CM_OK;
}

static cm_status put_text(const row_format *format, const test *tour, arena *scratch, buffer *out) {
  const request *request = format->rows.request;
  const machine *machine = &request->model->machine;
  token_call_list calls = {0};
  buffer line = {.arena = scratch};
  TRY(machine_calls(scratch, machine, request->columns, tour, &calls));
  TRY(put_opening(request, tour, &line, out));
  for (size_t i = 0, made = 0; i < tour->step_count; i++) {
    const transition *step = &machine->transitions.items[tour->steps[i]];
    buffer_format(&line, "in %s, %s; expect ", machine->states.items[step->from].name,
                  *step->action ? step->action : "go on");
    if (step->output && *step->output)
      buffer_format(&line, "%s, then ", step->output);
    buffer_text(&line, machine->states.items[step->to].name);
    TRY(put_item(out, grouped(i + 1).text, &line));
    for (; made < calls.count && calls.items[made].step == i; made++) {
      buffer_text(&line, "  ");
      put_token_call(&line, machine, &calls.items[made]);
      TRY(put_item(out, "", &line));
    }
  }
  buffer_char(out, '\n');
  return CM_OK;
}

cm_status open_machine_text(const request *request, const suite_shape *shape, encoder *out) {
  return open_rows(request, shape, put_text, out, &(row_format *){NULL});
}
