/* A suite as an Excel workbook. */
#include "io/write/suite/sheet.h"

cm_status add_suite_sheet(workbook *book, const void *context) {
  const sheet_source *from = context;
  const layout *own = from->request->columns;
  job *job = from->request->job;
  suite_sheet sheet;
  workbook_column *columns;
  arena *scratch;
  NEED(scratch = arena_child(job->arena));
  TRY(sheet_open(from->request, from->shape, &sheet));
  ALLOC(job->arena, columns, sheet.headings.count);
  for (size_t i = 0; i < sheet.headings.count; i++) {
    size_t column = i - sheet.first_column;
    columns[i] = (workbook_column){sheet.headings.items[i].name,
                                   column < own->count ? own->items[column].type : COLUMN_TEXT,
                                   sheet.headings.items[i].expected};
  }
  TRY(workbook_add_sheet(book, "Tests", columns, sheet.headings.count));
  for (size_t t = 0; t < from->tests->tests.count; t++) {
    text_list cells;
    TRY(progress(job, "writing", (double)t / (double)from->tests->tests.count));
    arena_clear(scratch);
    TRY(sheet_rows(&sheet, scratch, &from->tests->tests.items[t], &cells));
    TRY(workbook_add_cells(book, &cells));
  }
  return CM_OK;
}

cm_status write_xlsx(const request *request, const suite_shape *shape, const suite *tests,
                     buffer *out) {
  return write_workbook(request->job, add_suite_sheet, &(sheet_source){request, shape, tests}, out);
}
