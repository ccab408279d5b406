#include "io/write/columns.h"

#include <assert.h>

#include "io/write/escape.h"

cm_status table_cell(text_table *table, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const char *text = text_vformat(table->arena, format, arguments);
  va_end(arguments);
  NEED(text);
  PUSH(table->arena, table->cells, text);
  return CM_OK;
}

void end_padded_line(buffer *out) {
  while (out->size && out->bytes[out->size - 1] == ' ')
    out->size--;
  buffer_char(out, '\n');
}

cm_status put_table(buffer *out, const text_table *table) {
  size_t columns = strlen(table->alignment), *widths;
  assert(table->cells.count % columns == 0);
  ALLOC(table->arena, widths, columns);
  for (size_t i = 0; i < table->cells.count; i++)
    widths[i % columns] = MAX(widths[i % columns], plain_width(table->cells.items[i]));
  for (size_t i = 0; i < table->cells.count; i++) {
    size_t column = i % columns, spare = widths[column] - plain_width(table->cells.items[i]);
    bool right = table->alignment[column] == 'r';
    buffer_repeat(out, ' ', right ? spare : 0);
    put_plain(out, table->cells.items[i]);
    buffer_repeat(out, ' ', right ? 2 : spare + 2);
    if (column + 1 == columns)
      end_padded_line(out);
  }
  return buffer_status(out);
}
