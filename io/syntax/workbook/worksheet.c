#include "io/syntax/workbook/worksheet.h"

#include "base/limits.h"
#include "io/syntax/csv.h"

enum { LAST_ROW = 1 << 20, LAST_COLUMN = 1 << 14, LIMIT_WORKSHEET_CELLS = 20000000 };

/* Both count from 1. */
typedef struct cell_address {
  size_t row, column;
} cell_address;

typedef struct filled_cell {
  cell_address at;
  const char *text;
} filled_cell;

typedef struct worksheet_reader {
  const workbook_tables *tables;
  LIST(filled_cell) filled;
  cell_address size;
  const char **texts; /* row by row; NULL where a cell is empty */
  uint32_t *row_counts;
  uint64_t merged_cells;
} worksheet_reader;

/* "AB12". */
static bool read_address(slice text, cell_address *at) {
  int64_t row;
  *at = (cell_address){0};
  for (; text.size > 0 && *text.start >= 'A' && *text.start <= 'Z' && at->column <= LAST_COLUMN;
       text.size--)
    at->column = at->column * 26 + (size_t)(*text.start++ - 'A' + 1);
  if (!slice_to_integer(text, &row) || row < 1 || row > LAST_ROW)
    return false;
  at->row = (size_t)row;
  return at->column >= 1 && at->column <= LAST_COLUMN;
}

/* A row or a cell without an address follows the one before. */
static cm_status read_row(worksheet_reader *reader, const xmlNode *row, cell_address *at) {
  const office_package *package = reader->tables->package;
  const char *number = xml_attribute(row, "r");
  int64_t given;
  bool numbered = number && slice_to_integer(slice_of(number), &given) && given > 0;
  *at = (cell_address){numbered ? (size_t)given : at->row + 1, 0};
  for (const xmlNode *cell = xml_child(row, "c"); cell; cell = xml_next(cell, "c")) {
    const char *address = xml_attribute(cell, "r"), *text;
    at->column++;
    if ((address && !read_address(slice_of(address), at)) || at->row > LAST_ROW)
      return package_damaged(package, "a cell has no proper address");
    TRY(read_cell_text(reader->tables, cell, &text));
    if (!*text)
      continue;
    PUSH(package->arena, reader->filled, (filled_cell){*at, text});
    reader->size =
        (cell_address){MAX(reader->size.row, at->row), MAX(reader->size.column, at->column)};
  }
  return job_poll(package->job);
}

static const char **text_at(const worksheet_reader *reader, cell_address at) {
  return &reader->texts[(at.row - 1) * reader->size.column + at.column - 1];
}

static cm_status lay_out(worksheet_reader *reader) {
  const office_package *package = reader->tables->package;
  if (saturating_multiply(reader->size.row, reader->size.column) > LIMIT_WORKSHEET_CELLS)
    return refuse(package->job, NOWHERE,
                  "the sheet of %s spans more than the limit of %s cells; clear what lies far from "
                  "its table",
                  package->name, grouped(LIMIT_WORKSHEET_CELLS).text);
  ALLOC(package->arena, reader->texts, reader->size.row * reader->size.column);
  ALLOC(package->arena, reader->row_counts, reader->size.row + 1);
  for (size_t i = 0; i < reader->filled.count; i++) {
    *text_at(reader, reader->filled.items[i].at) = reader->filled.items[i].text;
    reader->row_counts[reader->filled.items[i].at.row]++;
  }
  return CM_OK;
}

static cm_status fill_merged(worksheet_reader *reader, const char *range) {
  slice rest = slice_of(range ? range : ""), corner;
  cell_address first, last;
  if (!slice_split(&rest, ':', &corner) || !read_address(corner, &first) || !rest.start ||
      !read_address(rest, &last) || first.row > reader->size.row ||
      first.column > reader->size.column)
    return CM_OK;
  const char *text = *text_at(reader, first);
  if (!text || (reader->row_counts[first.row] == 1 && first.column < last.column))
    return CM_OK;
  for (size_t row = first.row; row <= MIN(last.row, reader->size.row); row++) {
    for (size_t column = first.column; column <= MIN(last.column, reader->size.column); column++) {
      *text_at(reader, (cell_address){row, column}) = text;
      if (++reader->merged_cells > LIMIT_WORKSHEET_CELLS)
        return package_damaged(reader->tables->package, "its merged cells overlap");
    }
  }
  return CM_OK;
}

static cm_status put_cells(const worksheet_reader *reader, buffer *csv) {
  const office_package *package = reader->tables->package;
  for (size_t i = 0; i < reader->size.row * reader->size.column; i++) {
    put_csv(csv, reader->texts[i] ? reader->texts[i] : "");
    /* Every line has a comma, so that no other separator is found even in one column. */
    buffer_text(csv, reader->size.column == 1 ? ",\n" : (i + 1) % reader->size.column ? "," : "\n");
    if (csv->size > LIMIT_FILE_BYTES)
      return refuse(package->job, NOWHERE,
                    "the sheet of %s holds more than the limit of %s of text", package->name,
                    byte_size(LIMIT_FILE_BYTES).text);
  }
  return buffer_status(csv);
}

cm_status put_worksheet(const workbook_tables *tables, const xmlNode *sheet, buffer *csv) {
  worksheet_reader reader = {.tables = tables};
  const xmlNode *data = xml_child(sheet, "sheetData"), *merged = xml_child(sheet, "mergeCells");
  cell_address at = {0};
  for (const xmlNode *row = data ? xml_child(data, "row") : NULL; row; row = xml_next(row, "row"))
    TRY(read_row(&reader, row, &at));
  TRY(lay_out(&reader));
  for (const xmlNode *range = merged ? xml_child(merged, "mergeCell") : NULL; range;
       range = xml_next(range, "mergeCell"))
    TRY(fill_merged(&reader, xml_attribute(range, "ref")));
  return put_cells(&reader, csv);
}
