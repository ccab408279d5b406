#include "io/read/grid.h"

#include <csv.h>

#include "io/syntax/csv.h"

enum { LINES_SAMPLED = 50 };

/* The separator that cuts the most lines into the same number of cells. */
static char find_separator(slice text) {
  static const char candidates[] = "\t;,|";
  char best = ',';
  size_t best_score = 0;
  for (const char *separator = candidates; *separator; separator++) {
    size_t counts[LINES_SAMPLED] = {0}, lines = 0;
    bool quoted = false, at_start = true;
    for (size_t i = 0; i < text.size && lines < LINES_SAMPLED; i++) {
      char byte = text.start[i];
      /* A quote opens only at the start of a cell; a doubled one closes and opens again. */
      if (byte == '"' && (quoted || at_start))
        quoted = !quoted;
      counts[lines] += !quoted && byte == *separator;
      lines += !quoted && byte == '\n';
      at_start = !quoted && strchr("\t;,|\n \"", byte);
    }
    for (size_t i = 0; i < lines; i++) {
      size_t alike = 0;
      for (size_t j = 0; j < lines; j++)
        alike += counts[j] == counts[i];
      if (counts[i] && alike > best_score) {
        best = *separator;
        best_score = alike;
      }
    }
  }
  return best;
}

typedef struct grid_builder {
  arena *arena;
  grid *rows;
  char *spare; /* room for the texts of the cells to come, which the file's size bounds */
  grid_row row;
  bool has_text;
  uint32_t line;
  cm_status status;
} grid_builder;

static cm_status add_cell(grid_builder *table, slice text) {
  const char *copy = "";
  if (slice_trim(text).size) {
    copy = memcpy(table->spare, text.start, text.size);
    table->spare += text.size + 1;
    table->has_text = true;
  }
  PUSH(table->arena, table->row.cells, copy);
  return CM_OK;
}

/* The cells are gathered in one list, so that each row takes no more room than it needs. */
static cm_status add_row(grid_builder *table) {
  grid_row row = table->row;
  table->row.line = table->line + 1;
  table->row.cells.count = 0;
  if (!table->has_text)
    return CM_OK;
  table->has_text = false;
  row.cells.capacity = row.cells.count;
  NEED(row.cells.items =
           arena_copy(table->arena, row.cells.items, row.cells.count, sizeof *row.cells.items));
  PUSH(table->arena, *table->rows, row);
  return CM_OK;
}

static void on_cell(void *bytes, size_t size, void *context) {
  grid_builder *table = context;
  slice text = {bytes, size};
  if (size > 1 && *text.start == '\'' && is_formula((slice){text.start + 1, size - 1}))
    text = (slice){text.start + 1, size - 1};
  if (table->status == CM_OK)
    table->status = add_cell(table, text);
}

static void on_row_end(int terminator, void *context) {
  (void)terminator;
  grid_builder *table = context;
  if (table->status == CM_OK)
    table->status = add_row(table);
}

static int is_space(unsigned char byte) { return byte == ' '; }

cm_status read_grid(job *job, arena *arena, const source *file, grid *rows) {
  *rows = (grid){0};
  grid_builder table = {arena, rows, .row.line = 1};
  ALLOC(arena, table.spare, file->size + 1);
  slice rest = {file->text, file->size}, line;
  char separator = find_separator(rest);
  /* Excel's way of naming the separator. */
  if (rest.size > 5 && slice_is_word((slice){rest.start, 4}, "sep=") && rest.start[5] == '\n') {
    separator = rest.start[4];
    slice_split(&rest, '\n', &line);
    table.row.line = ++table.line + 1;
  }
  struct csv_parser parser;
  csv_init(&parser, CSV_REPALL_NL);
  csv_set_delim(&parser, (unsigned char)separator);
  csv_set_space_func(&parser, is_space);
  csv_set_blk_size(&parser, 1 << 16);
  while (table.status == CM_OK && rest.size && slice_split(&rest, '\n', &line)) {
    table.line++;
    table.status = job_poll(job);
    if (csv_parse(&parser, line.start, line.size + 1, on_cell, on_row_end, &table) <= line.size)
      table.status = CM_NO_MEMORY;
  }
  csv_free(&parser);
  TRY(table.status);
  if (table.row.line <= table.line)
    return invalid(job, ((location){file, table.row.line, 0}),
                   "a quote in this row is never closed; write a quote within a cell as \"\"");
  return CM_OK;
}

cm_status read_plain_grid(arena *arena, const source *file, grid *rows) {
  *rows = (grid){0};
  grid_builder table = {arena, rows, .row.line = 1};
  ALLOC(arena, table.spare, file->size + 1);
  for (slice rest = {file->text, file->size}, line; slice_split(&rest, '\n', &line);) {
    table.line++;
    for (slice text; slice_split(&line, '\t', &text);)
      TRY(add_cell(&table, slice_trim(text)));
    TRY(add_row(&table));
  }
  return CM_OK;
}

bool grid_rows_equal(const grid_row *a, const grid_row *b) {
  for (size_t i = 0; i < MAX(a->cells.count, b->cells.count); i++)
    if (strcmp(grid_cell(a, i), grid_cell(b, i)) != 0)
      return false;
  return true;
}

cm_status find_other_columns(arena *arena, const grid_row *header, const bool *used,
                             other_columns *found) {
  *found = (other_columns){0};
  for (uint32_t at = 0; at < header->cells.count; at++)
    if (!used[at] && *header->cells.items[at]) {
      PUSH(arena, found->headings, header->cells.items[at]);
      PUSH(arena, found->places, at);
    }
  return CM_OK;
}

cm_status add_other_cells(arena *arena, const other_columns *others, const grid_row *row,
                          text_list *cells) {
  for (size_t i = 0; i < others->places.count; i++)
    PUSH(arena, *cells, grid_cell(row, others->places.items[i]));
  return CM_OK;
}

bool read_boolean(slice text, bool *value) {
  static const char *const spellings[][2] = {
      {"0", "1"},       {"false", "true"}, {"no", "yes"},          {"n", "y"},   {"f", "t"},
      {"0.0", "1.0"},   {"0,0", "1,0"},    {"0.00", "1.00"},       {"×", "√"},   {"✗", "✓"},
      {"✘", "✔"},       {"否", "是"},      {"假", "真"},           {"０", "１"}, {"falsch", "wahr"},
      {"faux", "vrai"}, {"nein", "ja"},    {"falso", "verdadero"}, {"☐", "☑"},   {"❌", "✅"}};
  text = slice_trim(text);
  for (size_t i = 0; i < COUNT_OF(spellings); i++)
    for (int truth = 0; truth < 2; truth++)
      if (slice_is_word(text, spellings[i][truth])) {
        *value = truth;
        return true;
      }
  return false;
}
