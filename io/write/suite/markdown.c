/* A suite as a Markdown table. */
#include "io/write/suite/each.h"
#include "io/write/suite/sheet.h"

/* Markdown takes a backslash before any ASCII punctuation. */
static void put_cell(buffer *out, const char *text) {
  buffer_char(out, ' ');
  for (; *text; text++) {
    if (strchr("\\`*_[]<>|&~$", *text))
      buffer_char(out, '\\');
    if (*text == '\n' || *text == '\r')
      buffer_text(out, "<br>");
    else
      buffer_char(out, *text);
  }
  buffer_text(out, " |");
}

static void put_rows(buffer *out, const text_list *cells, size_t width) {
  for (size_t first = 0; first < cells->count; first += width) {
    buffer_char(out, '|');
    for (size_t i = first; i < first + width; i++)
      put_cell(out, cells->items[i]);
    buffer_char(out, '\n');
  }
}

static cm_status put_test(const void *context, const test *test, arena *scratch, buffer *out) {
  const suite_sheet *sheet = context;
  text_list cells;
  TRY(sheet_rows(sheet, scratch, test, &cells));
  put_rows(out, &cells, sheet->headings.count);
  return CM_OK;
}

cm_status open_markdown(const request *request, const suite_shape *shape, encoder *out) {
  arena *arena = request->job->arena;
  suite_sheet *sheet;
  text_list cells = {0};
  ALLOC(arena, sheet, 1);
  TRY(sheet_open(request, shape, sheet));
  for (size_t i = 0; i < 2 * sheet->headings.count; i++)
    PUSH(arena, cells, i < sheet->headings.count ? sheet->headings.items[i].name : "---");
  put_rows(&out->head, &cells, sheet->headings.count);
  return encode_each(request, put_test, sheet, out);
}
