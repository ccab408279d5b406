/* The text of a worksheet's cell, from its saved value and the workbook's strings and styles. */
#pragma once

#include "io/syntax/workbook/number_format.h"
#include "io/syntax/workbook/package.h"

typedef struct workbook_tables {
  office_package *package;
  text_list strings;
  LIST(number_format) formats; /* for each style */
  bool from_1904;
} workbook_tables;

/* `path` and `book` are the workbook's own part. */
cm_status read_workbook_tables(office_package *package, const char *path, const xmlNode *book,
                               workbook_tables *tables);

/* A formula gives the value that was saved with it. */
cm_status read_cell_text(const workbook_tables *tables, const xmlNode *cell, const char **text);
