#include "io/read/suite.h"

#include <inttypes.h>

#include "io/read/document.h"
#include "io/read/suite_cell.h"
#include "io/read/suite_header.h"
#include "io/read/suite_json.h"
#include "io/read/tours.h"

typedef struct reading {
  const request *request;
  const source *file;
  suite_use use;
  coverage *found;
  suite_header header;
  cell_reader cells;
  map names; /* of the columns */
  map ids;
  suite *tests;
} reading;

static bool has_quotes(const layout *columns) {
  for (size_t i = 0; i < columns->count; i++)
    for (size_t k = 0; k < columns->items[i].entries.count; k++)
      if (strspn(columns->items[i].entries.items[k].text, "\"'"))
        return true;
  return false;
}

static cm_status read_rows(const request *request, const source *file, grid *rows) {
  job *job = request->job;
  const char *start = file->text + strspn(file->text, " \t\n");
  if (*start == '{' && !request->settings->as_pict)
    return read_json_grid(job, job->arena, file, rows);
  /* Our own TSV holds text as it was typed, where a spreadsheet's would quote it. */
  bool tabs = start[strcspn(start, "\t\n")] == '\t';
  if (request->settings->as_pict || (tabs && has_quotes(request->columns)))
    return read_plain_grid(job->arena, file, rows);
  return read_grid(job, job->arena, file, rows);
}

/* Sets `*fits` if the test can stay. */
static cm_status report_value(const reading *in, const test *test, const column *column,
                              const char *text, bool *fits) {
  job *job = in->request->job;
  location where = {in->file, test->line, 0};
  nearest guess = {.wanted = slice_of(text)};
  for (size_t k = 0; k < column->entries.count && column->type == COLUMN_TEXT; k++)
    nearest_offer(&guess, column->entries.items[k].text);
  const char *hint =
      column->type == COLUMN_BOOLEAN ? "; write 1 or 0" : nearest_hint(job->arena, &guess);
  *fits = in->use == SUITE_TO_KEEP;
  if (*fits && !column->expected)
    warn(job, "changed-test", where, "'%s' is no value of %s, so test %" PRIu64 " gets another%s",
         text, column->name, test->id, hint);
  if (*fits)
    return CM_OK;
  if (!in->found)
    return invalid(job, where, "'%s' is no value of %s%s", text, column->name, hint);
  return coverage_add(in->found, FINDING_INVALID,
                      "test %" PRIu64 " (line %u): '%s' is no value of %s%s", test->id, test->line,
                      text, column->name, hint);
}

/* The names of free causes, between spaces; a name may hold spaces too. */
static cm_status read_any(const reading *in, const char *text, test *test) {
  ALLOC(in->tests->arena, test->any, in->tests->width);
  const char *start = text;
  for (slice rest = slice_of(text), word; slice_split(&rest, ' ', &word);) {
    uint32_t column =
        map_find(&in->names, (slice){start, (size_t)(word.start - start) + word.size});
    if (column != NO_INDEX) {
      test->any[column] = true;
      start = rest.start;
    }
  }
  return CM_OK;
}

static bool read_id(const char *text, uint64_t *id) {
  double number;
  if (!slice_to_real(slice_of(text), &number) || !(number >= 1 && number < 1e15))
    return false;
  *id = (uint64_t)number;
  return (double)*id == number;
}

/* An id such as "TC-07" becomes the test's name. */
static cm_status identify(reading *in, const grid_row *row, uint64_t *last_id, test *test) {
  const char *id = grid_cell(row, in->header.id), *name = grid_cell(row, in->header.name);
  bool numbered = read_id(id, &test->id);
  test->name = *name ? name : *id && !numbered ? id : NULL;
  uint32_t first = row->line;
  if (numbered)
    TRY(map_intern(&in->ids, (slice){(const char *)&test->id, sizeof test->id}, &first));
  if (!numbered || first != row->line)
    test->id = ++*last_id;
  if (first != row->line)
    warn(in->request->job, "repeated-id", (location){in->file, row->line, 0},
         "line %u has the id %s too; this test becomes %" PRIu64, first, id, test->id);
  return CM_OK;
}

static cm_status read_test(reading *in, const grid_row *row, uint64_t *last_id) {
  const layout *columns = in->cells.columns;
  const char *validity = grid_cell(row, in->header.validity);
  bool fits = true, blank = true;
  for (size_t i = 0; i < columns->count; i++)
    blank &= !*grid_cell(row, in->header.columns[i]);
  /* A remark below the tests, or a rule that --all-rules listed as excluded or absorbed. */
  if ((blank && !read_id(grid_cell(row, in->header.id), &(uint64_t){0})) ||
      (*validity && strcmp(validity, "1") != 0))
    return CM_OK;
  test *test;
  TRY(suite_add(in->tests, &test));
  test->line = row->line;
  TRY(identify(in, row, last_id, test));
  for (size_t i = 0; i < columns->count && fits; i++) {
    const char *text = grid_cell(row, in->header.columns[i]);
    bool known = true;
    if (in->header.columns[i] != NO_INDEX && (*text || !in->request->settings->as_pict))
      TRY(read_cell(&in->cells, i, text, &test->cells[i], &known));
    if (!known)
      TRY(report_value(in, test, &columns->items[i], text, &fits));
  }
  if (fits && in->header.any != NO_INDEX)
    TRY(read_any(in, grid_cell(row, in->header.any), test));
  in->tests->tests.count -= !fits;
  return job_poll(in->request->job);
}

static bool repeats(const grid_row *row, const grid_row *header) {
  for (size_t i = 0; i < header->cells.count; i++)
    if (strcmp(grid_cell(row, i), header->cells.items[i]) != 0)
      return false;
  return true;
}

static cm_status read_tests(reading *in, const grid *rows) {
  const grid_row *header = &rows->items[in->header.row], *end = rows->items + rows->count;
  uint64_t last_id = 0, id;
  for (const grid_row *row = header + 1; row < end; row++)
    if (read_id(grid_cell(row, in->header.id), &id))
      last_id = MAX(last_id, id);
  /* Joined shards repeat the header. */
  for (const grid_row *row = header + 1; row < end; row++)
    if (in->header.id == NO_INDEX || !repeats(row, header))
      TRY(read_test(in, row, &last_id));
  return CM_OK;
}

cm_status read_suite(request *request, const source *file, suite_use use, coverage *found,
                     suite *tests) {
  job *job = request->job;
  *tests = (suite){.arena = job->arena, .width = request->columns->count};
  if (strstr(file->text, "<casemill ") && file->text[strspn(file->text, " \t\n")] == '<')
    TRY(document_tests(job, file, &file));
  if (request->model->kind == CM_MACHINE)
    return read_tours(request, file, tests);
  reading in = {request,       file, use, found, .names.arena = job->arena, .ids.arena = job->arena,
                .tests = tests};
  grid rows;
  TRY(read_rows(request, file, &rows));
  if (!rows.count) {
    warn(job, "empty-suite", (location){.source = file}, "the file holds no tests");
    return CM_OK;
  }
  TRY(find_header(request, file, &rows, use == SUITE_AS_IT_IS, &in.header));
  TRY(cell_reader_open(request, &in.cells));
  for (uint32_t i = 0; i < tests->width; i++)
    TRY(map_intern(&in.names, slice_of(request->columns->items[i].name), &(uint32_t){i}));
  TRY(read_tests(&in, &rows));
  request->columns = in.cells.columns;
  return CM_OK;
}
