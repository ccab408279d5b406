#include "io/read/suite/records.h"

#include "base/limits.h"
#include "io/read/suite/cell.h"
#include "io/read/suite/header.h"
#include "io/read/suite/ids.h"

typedef struct record_reader {
  const request *request;
  const source *file;
  suite_header header;
  cell_reader cells;
  record_set *records;
} record_reader;

static cm_status report_record(record_reader *in, const grid_row *row, const column *column,
                               const char *text) {
  job *job = in->request->job;
  const char *id = grid_cell(row, in->header.id);
  bool is_shown = in->records->left_out.count < LIMIT_ALIKE;
  PUSH(job->arena, in->records->left_out, (uint32_t)in->records->tests.tests.count);
  const char *fault = *text
                          ? text_format(job->arena, "'%s' is no value of %s%s", text, column->name,
                                        is_shown ? cell_hint(job->arena, column, text) : "")
                          : text_format(job->arena, "%s has no value", column->name);
  NEED(fault);
  location where = {in->file, row->line, 0};
  if (job_allows(job, "invalid-record"))
    warn(job, "invalid-record", where, "record%s%s is left out: %s", *id ? " " : "", id, fault);
  else
    send_error_of_kind(job, "invalid-record", where, "%s%s%s%s", *id ? "record " : "", id,
                       *id ? ": " : "", fault);
  return job->errors < LIMIT_ERRORS ? CM_OK : CM_INVALID;
}

static cm_status read_record(record_reader *in, const grid_row *row) {
  suite *tests = &in->records->tests;
  const layout *columns = in->request->columns;
  test *record;
  TRY(suite_add(tests, &record));
  record->line = row->line;
  TRY(read_identity(tests->arena, grid_cell(row, in->header.id), grid_cell(row, in->header.name),
                    record));
  in->records->named |= record->name != NULL;
  for (size_t i = 0; i < columns->count; i++) {
    const char *text = grid_cell(row, in->header.columns[i]);
    bool known;
    if (columns->items[i].expected)
      continue;
    TRY(read_cell(&in->cells, tests->arena, i, text, record, &known));
    if (!known || record->cells[i] == CELL_NONE) {
      tests->tests.count--;
      return report_record(in, row, &columns->items[i], known ? "" : text);
    }
  }
  return CM_OK;
}

cm_status read_records(const request *request, const source *file, const grid *rows,
                       record_set *records) {
  job *job = request->job;
  *records = (record_set){.tests = {job->arena, .width = request->columns->count}};
  if (!rows->count)
    return CM_OK;
  record_reader in = {request, file, .records = records};
  TRY(find_header(request, file, rows, HEADER_OF_RECORDS, &in.header));
  TRY(cell_reader_open(request, job->arena, CELLS_OF_RECORDS, &in.cells));
  const grid_row *header = &rows->items[in.header.row], *end = rows->items + rows->count;
  records->header_lines = header + 1 < end ? header[1].line - 1 : UINT32_MAX;
  records->named = in.header.name != NO_INDEX;
  RESERVE(job->arena, records->tests.tests, rows->count);
  /* Files that are joined repeat the header. */
  for (const grid_row *row = header + 1; row < end; row++)
    if (!grid_rows_equal(row, header))
      TRY(read_record(&in, row));
  warn_of_long_row(job, file, header, end);
  if (!job->errors)
    return CM_OK;
  note(job, "invalid-record", NOWHERE, "to leave such records out, add --allow invalid-record");
  return CM_INVALID;
}
