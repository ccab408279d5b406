#include "io/read/suite/suite.h"

#include <inttypes.h>

#include "base/limits.h"
#include "io/read/suite/cell.h"
#include "io/read/suite/header.h"
#include "io/read/suite/ids.h"
#include "io/read/suite/json.h"
#include "io/read/suite/rows.h"
#include "io/read/suite/tours.h"
#include "io/read/suite/value_columns.h"
#include "io/syntax/workbook/workbook.h"

typedef struct suite_reader {
  const request *request;
  const source *file;
  suite_use use;
  coverage *found;
  suite_header header;
  cell_reader cells;
  map names; /* of the columns, and then of a spec's causes */
  size_t longest_name;
  id_register ids;
  size_t unknown_values;
  suite *tests;
} suite_reader;

static const char *skip_blanks(const char *text) { return text + strspn(text, " \t\n"); }

const char *suite_file_format(const source *file) {
  if (holds_json_tests(file))
    return is_document(file) ? "xml" : "jsonl";
  return is_tab_separated(file) ? "tsv" : "csv";
}

cm_status read_suite_file(const request *request, const source *file, grid *rows) {
  job *job = request->job;
  const char *start = skip_blanks(file->text);
  TRY(require_one_sheet(job, file));
  if (*start == '[' && *skip_blanks(start + 1) == '{')
    return invalid(job, ((location){.source = file}),
                   "this is a JSON array; write a test to a line, as jq -c '.[]' does");
  if (request->settings->as_pict && request->model->kind != CM_MACHINE)
    return read_plain_grid(job->arena, file, rows);
  return holds_json_tests(file) ? read_json_grid(job, job->arena, file, rows)
                                : read_suite_grid(request, file, rows);
}

/* Sets `*fits` if the test can stay. Only the first few get a hint, which is slow to find. */
static cm_status report_value(suite_reader *in, const test *test, const column *column,
                              const char *text, bool *fits) {
  job *job = in->request->job;
  location where = {in->file, test->line, 0};
  *fits = in->use == SUITE_TO_KEEP;
  if (*fits && column->expected)
    return CM_OK;
  bool early = ++in->unknown_values <= LIMIT_ERRORS;
  const char *hint = early ? cell_hint(job->arena, column, text) : "";
  if (*fits) {
    const char *reason, *id;
    NEED(reason = text_format(job->arena, "'%s' is no value of %s", text, column->name));
    NEED(id = text_format(job->arena, "%" PRIu64, test->id));
    warn_about(job, "corrected-test", where, ABOUT({"test", id, reason}),
               "%s, so test %s gets another%s", reason, id, hint);
    return CM_OK;
  }
  if (!in->found)
    return invalid(job, where, "'%s' is no value of %s%s", text, column->name, hint);
  return coverage_add(in->found, FINDING_INVALID,
                      "test %" PRIu64 " (line %u): '%s' is no value of %s%s", test->id, test->line,
                      text, column->name, hint);
}

/* Takes off the longest run of words that is a name, or else one word. */
static uint32_t take_name(const suite_reader *in, slice *rest) {
  const char *start = rest->start;
  uint32_t found = NO_INDEX;
  slice ahead = *rest, word;
  slice_split(rest, ' ', &word);
  while (slice_split(&ahead, ' ', &word) && (size_t)(word.start - start) < in->longest_name) {
    uint32_t index = map_find(&in->names, (slice){start, (size_t)(word.start - start) + word.size});
    if (index != NO_INDEX) {
      found = index;
      *rest = ahead;
    }
  }
  return found;
}

/* Takes a comparison of a spec that is not plain off the front, where it stands in brackets. */
static bool take_bracketed(slice *rest, slice *name) {
  size_t depth = 0, size = 0;
  for (; size < rest->size && (depth || (!size && *rest->start == '(')); size++)
    depth += (size_t)((rest->start[size] == '(') - (rest->start[size] == ')'));
  if (!size || depth)
    return false;
  *name = (slice){rest->start, size};
  *rest = (slice){rest->start + size, rest->size - size};
  return true;
}

static cm_status read_free_values(const suite_reader *in, const char *text, test *test) {
  arena *arena = in->tests->arena;
  LIST(compared_entry) named = {0};
  for (slice rest = slice_of(text), name; rest.start;) {
    slice ahead = rest;
    uint32_t index = take_name(in, &ahead);
    if (index != NO_INDEX)
      test->any[index] = true;
    if (index != NO_INDEX || !take_bracketed(&rest, &name)) {
      rest = ahead;
      continue;
    }
    PUSH(arena, named, (compared_entry){text_copy(arena, name), '-', true});
    NEED(named.items[named.count - 1].name);
  }
  test->comparisons = named.items;
  test->comparison_count = named.count;
  return CM_OK;
}

/* The names of free columns and comparisons, between spaces; a name may hold spaces too. */
static cm_status read_any(const suite_reader *in, const char *text, test *test) {
  const spec *spec = &in->request->model->spec;
  size_t width = in->tests->width;
  char *pattern = NULL;
  ALLOC(in->tests->arena, test->any, width);
  if (spec->sort != SPEC_PLAIN)
    return read_free_values(in, text, test);
  if (spec->inputs.count > 0)
    ALLOC(in->tests->arena, pattern, spec->causes.count + 1);
  for (slice rest = slice_of(text); rest.start;) {
    uint32_t index = take_name(in, &rest);
    if (index < width)
      test->any[index] = true;
    else if (index != NO_INDEX && pattern)
      pattern[index - width] = '-';
  }
  for (size_t i = 0; pattern && i < spec->causes.count; i++) {
    const cause *each = &spec->causes.items[i];
    cell value = column_value(&in->cells.columns->items[each->column], test->cells[each->column]);
    if (pattern[i] || test->any[each->column] || value == CELL_NONE)
      pattern[i] = '-';
    else if (each->input == NO_INDEX)
      pattern[i] = value ? '1' : '0';
    else
      pattern[i] =
          comparison_holds(each->compare, spec->inputs.items[each->input].samples.items[value],
                           each->constant)
              ? '1'
              : '0';
  }
  test->pattern = pattern;
  return CM_OK;
}

static cm_status index_names(suite_reader *in) {
  const layout *columns = in->request->columns;
  const spec *spec = &in->request->model->spec;
  for (uint32_t i = 0; i < columns->count + spec->causes.count; i++) {
    slice name = slice_of(i < columns->count ? columns->items[i].name
                                             : spec->causes.items[i - columns->count].name);
    in->longest_name = MAX(in->longest_name, name.size);
    TRY(map_intern(&in->names, name, &(uint32_t){i}));
  }
  return CM_OK;
}

static bool names_exclusion(const dataflow *flow, const char *validity) {
  for (size_t i = 0; i < flow->constraints.count; i++)
    if (!strcmp(validity, flow->constraints.items[i].label))
      return true;
  return !strncmp(validity, "input ", 6) || !strncmp(validity, "values of ", 10) ||
         !strcmp(validity, excluded_by_hazard(HAZARD_CONFLICT)) ||
         !strcmp(validity, excluded_by_hazard(HAZARD_DIVISION));
}

/* Whether --all-rules marks a rule so when it is absorbed or excluded. Any other text is from
   someone's own column of that name. */
static bool marks_no_test(const spec *spec, const char *validity) {
  if (!strcmp(validity, "1"))
    return false;
  if (spec->sort != SPEC_PLAIN && names_exclusion(spec->flow, validity))
    return true;
  for (size_t i = 0; *validity && i < spec->constraints.count; i++)
    if (!strcmp(validity, spec->constraints.items[i].label))
      return true;
  /* Version 0.1 numbered a decision table's constraints too. */
  return !strcmp(validity, "H") || (spec->constraints.count > 0 && !strncmp(validity, "Y[", 2));
}

/* Whether an empty cell is left for the strategy to fill, rather than read as an empty value. A
   kept parameter that did not apply may do so now. */
static bool empty_is_open(const suite_reader *in, size_t column) {
  const model *model = in->request->model;
  return in->request->settings->as_pict || (in->use == SUITE_TO_KEEP && model->kind == CM_PARAMS &&
                                            model->params.parameters.items[column].when);
}

static cm_status read_test(suite_reader *in, const grid_row *row) {
  const layout *columns = in->cells.columns;
  bool fits = true, blank = true;
  for (size_t i = 0; i < columns->count; i++)
    blank &= !*grid_cell(row, in->header.columns[i]);
  /* A remark below the tests, or a rule that --all-rules listed as excluded or absorbed. */
  if ((blank && !read_id(grid_cell(row, in->header.id))) ||
      marks_no_test(&in->request->model->spec, grid_cell(row, in->header.validity)))
    return CM_OK;
  test *test;
  TRY(suite_add(in->tests, &test));
  test->line = row->line;
  if (in->request->settings->other_columns) {
    text_list *others;
    ALLOC(in->tests->arena, others, 1);
    TRY(add_other_cells(in->tests->arena, &in->header.others, row, others));
    test->other_cells = others;
  }
  TRY(read_identity(in->tests->arena, grid_cell(row, in->header.id),
                    grid_cell(row, in->header.name), test));
  TRY(settle_id(&in->ids, test));
  for (size_t i = 0; i < columns->count && fits; i++) {
    const char *text = grid_cell(row, in->header.columns[i]);
    bool known = true;
    if (in->header.columns[i] != NO_INDEX && (*text || !empty_is_open(in, i)))
      TRY(read_cell(&in->cells, in->tests->arena, i, text, test, &known));
    if (!known)
      TRY(report_value(in, test, &columns->items[i], text, &fits));
  }
  if (fits && in->header.any != NO_INDEX)
    TRY(read_any(in, grid_cell(row, in->header.any), test));
  in->tests->tests.count -= !fits;
  return job_poll(in->request->job);
}

static cm_status read_tests(suite_reader *in, const grid *rows) {
  const grid_row *header = &rows->items[in->header.row], *end = rows->items + rows->count;
  for (const grid_row *row = header + 1; row < end; row++)
    in->ids.last = MAX(in->ids.last, read_id(grid_cell(row, in->header.id)));
  /* Joined shards repeat the header. */
  for (const grid_row *row = header + 1; row < end; row++)
    if (in->header.id == NO_INDEX || !grid_rows_equal(row, header))
      TRY(read_test(in, row));
  if (!in->request->settings->as_pict)
    warn_of_long_row(in->request->job, in->file, header, end);
  return CM_OK;
}

cm_status read_suite_rows(request *request, const source *file, const grid *rows, suite_use use,
                          coverage *found, suite *tests) {
  job *job = request->job;
  *tests = (suite){.arena = job->arena, .width = request->columns->count};
  if (request->model->kind == CM_MACHINE)
    return read_tours(request, file, rows, tests);
  suite_reader in = {request,
                     file,
                     use,
                     found,
                     .names.arena = job->arena,
                     .ids = {job, file, .lines.arena = job->arena},
                     .tests = tests};
  if (!rows->count) {
    warn(job, "empty-suite", (location){.source = file}, "the file holds no tests");
    return CM_OK;
  }
  TRY(join_value_columns(request, rows));
  TRY(find_header(request, file, rows, use == SUITE_AS_IT_IS ? HEADER_OF_TESTS : HEADER_OF_PART,
                  &in.header));
  TRY(cell_reader_open(request, job->arena, use == SUITE_TO_KEEP ? CELLS_TO_KEEP : CELLS_OF_TESTS,
                       &in.cells));
  TRY(index_names(&in));
  TRY(read_tests(&in, rows));
  request->columns = in.cells.columns;
  tests->other_columns = in.header.others.headings;
  return CM_OK;
}

cm_status read_suite(request *request, const source *file, suite_use use, coverage *found,
                     suite *tests) {
  /* A tour's steps do not fit into a row of cells. */
  if (request->model->kind == CM_MACHINE && holds_json_tests(file))
    return read_suite_rows(request, file, NULL, use, found, tests);
  grid rows;
  TRY(read_suite_file(request, file, &rows));
  return read_suite_rows(request, file, &rows, use, found, tests);
}
