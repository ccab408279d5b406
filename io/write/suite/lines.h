/* Formats with a line for each test of a spec or a parameter model. Every entry's text is made
   once, beforehand, so that writing a line is only copying, but for a test's own values. */
#pragma once

#include "io/write/suite/remarks.h"

/* Pieces are copied in whole blocks: each has this much readable after it, and may scribble this
   far past its end. */
enum { COPY_BLOCK = 32 };

typedef struct line_format line_format;

/* Appends a cell, along with whatever stands before it. */
typedef void cell_writer(const line_format *format, size_t column, cell shown, const char *text,
                         buffer *out);

struct line_format {
  const request *request;
  suite_shape shape;
  const void *style; /* the format's own */
  cell_writer *put_cell;
  /* Appends a whole line, by way of `put_cells`. `spare` is for `remark_text`. */
  cm_status (*put_line)(const line_format *format, const test *test, buffer *spare, buffer *out);
  remark remarks[REMARKS];
  size_t remark_count;

  /* Set these if a test of a packed batch is just: lead, id, cells, end. Packed batches are then
     written without `put_line`. With `after_rule`, the rule's number and that text follow. */
  const char *lead, *end, *after_rule;

  slice **pieces; /* for each column and entry; CELL_NONE's comes last */
  size_t *widest; /* each column's longest piece */
  size_t longest; /* all cells of a line */
  const struct rule_pieces *rules;
};

/* Makes the pieces, and sets `out` to encode with a copy of the format. */
cm_status open_lines(const line_format *format, encoder *out);

static inline slice cell_piece(const line_format *format, size_t column, cell shown) {
  return format->pieces[column][MIN(shown, format->request->columns->items[column].entries.count)];
}

/* Copies the cells of columns `first` to `end` - 1; returns where they end. */
char *copy_cells(const line_format *format, const cell *cells, size_t first, size_t end, char *to);
void put_cells(const line_format *format, const test *test, size_t first, size_t end, buffer *out);

static inline char *copy_piece(char *to, slice piece) {
  size_t done = 0;
  do
    memcpy(to + done, piece.start + done, COPY_BLOCK);
  while ((done += COPY_BLOCK) < piece.size);
  return to + piece.size;
}
