#include "io/write/suite/lines.h"

#include <assert.h>

#include "io/write/suite/packed.h"

char *copy_cells(const line_format *format, const cell *cells, size_t first, size_t end, char *to) {
  for (size_t i = first; i < end; i++)
    to = copy_piece(to, cell_piece(format, i, cells[i]));
  return to;
}

void put_cells(const line_format *format, const test *test, size_t first, size_t end, buffer *out) {
  assert(first <= end && end <= format->request->columns->count);
  const layout *columns = format->request->columns;
  if (test->texts || format->request->model->spec.sort != SPEC_PLAIN) {
    for (size_t i = first; i < end; i++) {
      slice piece = cell_piece(format, i, test->cells[i]);
      if (test->cells[i] == CELL_NULL || own_text(test, i))
        format->put_cell(format, i, test->cells[i], test_text(columns, test, i), out);
      else
        buffer_add(out, piece.start, piece.size);
    }
    return;
  }
  char *to = buffer_room(out, format->longest + COPY_BLOCK);
  if (to)
    out->size += (size_t)(copy_cells(format, test->cells, first, end, to) - to);
}

static cm_status make_pieces(arena *arena, line_format *format) {
  const layout *columns = format->request->columns;
  buffer text = {.arena = arena};
  ALLOC(arena, format->pieces, columns->count);
  ALLOC(arena, format->widest, columns->count);
  for (size_t i = 0; i < columns->count; i++) {
    size_t entries = columns->items[i].entries.count, longest = 0;
    ALLOC(arena, format->pieces[i], entries + 1);
    for (size_t k = 0; k <= entries; k++) {
      size_t start = text.size;
      cell shown = k < entries ? (cell)k : CELL_NONE;
      format->put_cell(format, i, shown, column_text(&columns->items[i], shown), &text);
      format->pieces[i][k].size = text.size - start;
      longest = MAX(longest, text.size - start);
    }
    format->widest[i] = longest;
    format->longest += longest;
  }
  NEED(buffer_room(&text, COPY_BLOCK));
  const char *next = text.bytes;
  for (size_t i = 0; i < columns->count; i++)
    for (size_t k = 0; k <= columns->items[i].entries.count; k++) {
      format->pieces[i][k].start = next;
      next += format->pieces[i][k].size;
    }
  return CM_OK;
}

typedef struct line_writer {
  const line_format *format;
  buffer spare, *out;
} line_writer;

static cm_status put_test(void *context, const test *test) {
  line_writer *writer = context;
  return writer->format->put_line(writer->format, test, &writer->spare, writer->out);
}

static cm_status encode(const void *context, const batch *batch, arena *scratch, buffer *bytes) {
  const line_format *format = context;
  if (batch->rules && format->rules)
    return encode_rules(format, batch, scratch, bytes);
  if (batch->rows && format->lead)
    return encode_rows(format, batch, scratch, bytes);
  return batch_visit(batch, format->request->columns, scratch, put_test,
                     &(line_writer){format, {.arena = scratch}, bytes});
}

cm_status open_lines(const line_format *format, encoder *out) {
  arena *arena = format->request->job->arena;
  line_format *own;
  NEED(own = arena_copy(arena, format, 1, sizeof *format));
  TRY(make_pieces(arena, own));
  if (own->lead && own->shape.numbered)
    TRY(prepare_rules(arena, own));
  out->context = own;
  out->encode = encode;
  return buffer_status(&out->head);
}
