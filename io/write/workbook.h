/* An Excel workbook in which every cell is text, a number or a date, and none a formula. */
#pragma once

#include "base/job.h"
#include "model/suite.h"

typedef struct workbook workbook;

typedef struct workbook_column {
  const char *heading;
  column_type type; /* a number or a date is stored as one, and shown as its text has it */
  bool expected;    /* its heading has another colour */
} workbook_column;

/* Adds sheets and their cells. */
typedef cm_status workbook_filler(workbook *book, const void *context);

cm_status write_workbook(job *job, workbook_filler *fill, const void *context, buffer *out);

/* Ends the sheet before. The columns must last until the next sheet, or the end. */
cm_status workbook_add_sheet(workbook *book, const char *name, const workbook_column *columns,
                             size_t count);

/* Whole rows, one after another. */
cm_status workbook_add_cells(workbook *book, const text_list *cells);
