/* The layout of a decision table in a spreadsheet, whose rules may be its rows or its columns. */
#pragma once

#include "io/read/grid.h"
#include "io/read/spec/rules/headings.h"

/* A strip is a row or a column that runs across the rules. Its first cells head it, and from
   `first_rule` on it has one for each rule. */
typedef struct table_sheet {
  rule_table *table;
  grid rows;
  bool rules_are_columns;
  bool mirrored; /* it ran from right to left, and `rows` no longer do */
  size_t margin; /* the empty columns at its left, which `rows` lack */
  size_t strips, length;
  size_t first_rule;
  size_t labels; /* the strip that labels the rules, or `strips` */
} table_sheet;

/* The name of the table that this row starts, or NULL. */
const char *table_started_by(const grid_row *row);

/* Leaves out titles and footnotes, and finds the layout and the hit policy. */
cm_status read_sheet(rule_table *table, grid rows, table_sheet *found);

/* The line or the column, from 1, that a strip or a place along the strips has in the file. */
uint32_t strip_in_file(const table_sheet *cells, size_t strip);
uint32_t place_in_file(const table_sheet *cells, size_t place);

static inline const char *sheet_cell(const table_sheet *cells, size_t strip, size_t place) {
  return cells->rules_are_columns ? grid_cell(&cells->rows.items[strip], place)
                                  : grid_cell(&cells->rows.items[place], strip);
}

static inline uint32_t sheet_line(const table_sheet *cells, size_t strip, size_t place) {
  return cells->rows.items[cells->rules_are_columns ? strip : place].line;
}
