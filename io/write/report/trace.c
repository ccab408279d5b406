#include "io/write/report/trace.h"

#include <assert.h>
#include <inttypes.h>

#include "base/bits.h"
#include "io/syntax/json.h"
#include "io/title.h"
#include "io/write/columns.h"
#include "io/write/escape.h"
#include "io/write/page.h"

static const workbook_column requirement_columns[] = {
    {.heading = "requirement"}, {.heading = "lines"}, {.heading = "tests"}, {.heading = "remark"}};
static const workbook_column condition_columns[] = {
    {.heading = "requirement"}, {.heading = "line"},     {.heading = "condition"},
    {.heading = "pair"},        {.heading = "fails in"}, {.heading = "holds in"},
    {.heading = "remark"}};

enum { REQUIREMENT_CELLS = COUNT_OF(requirement_columns), TESTS_CELL = 2 };
enum { CONDITION_CELLS = COUNT_OF(condition_columns), FAILS_IN_CELL = 4, HOLDS_IN_CELL = 5 };

static cm_status add_requirement_row(text_table *table, const traced_requirement *each) {
  buffer lines = {.arena = table->arena}, tests = lines;
  for (size_t i = 0; i < each->lines.count; i++)
    buffer_format(&lines, "%s%u", i ? ", " : "", each->lines.items[i]);
  for (size_t i = 0; i < each->tests.count; i++)
    buffer_format(&tests, "%s%" PRIu64, i ? ", " : "", each->tests.items[i]);
  NEED(buffer_string(&lines) && buffer_string(&tests));
  const char *cells[] = {each->label, lines.bytes, tests.bytes, each->remark ? each->remark : ""};
  for (size_t i = 0; i < COUNT_OF(cells); i++)
    PUSH(table->arena, table->cells, cells[i]);
  return CM_OK;
}

static cm_status add_condition_row(text_table *table, const traced_condition *each) {
  TRY(table_cell(table, "%s", each->label));
  TRY(table_cell(table, "%u", each->line));
  TRY(table_cell(table, "%s", each->text));
  TRY(table_cell(table, "%s", each->kind ? each->kind : "none"));
  TRY(table_cell(table, "%.0" PRIu64, each->fails_in));
  TRY(table_cell(table, "%.0" PRIu64, each->holds_in));
  return table_cell(table, "%s", each->remark ? each->remark : "");
}

/* Without headings. */
static cm_status tabulate(arena *arena, const trace_matrix *matrix, text_table *requirements,
                          text_table *conditions) {
  *requirements = (text_table){arena, .alignment = "llll"};
  *conditions = (text_table){arena, .alignment = "lrllrrl"};
  for (size_t i = 0; i < matrix->requirements.count; i++)
    TRY(add_requirement_row(requirements, &matrix->requirements.items[i]));
  for (size_t i = 0; i < matrix->conditions.count; i++)
    TRY(add_condition_row(conditions, &matrix->conditions.items[i]));
  return CM_OK;
}

/* A long list of tests would push every remark off the screen, so they share the last column. */
cm_status write_trace_table(const trace_report *report, buffer *out) {
  text_table rows, conditions, shown = {out->arena, .alignment = "lll"};
  TRY(tabulate(out->arena, report->matrix, &rows, &conditions));
  for (size_t i = 0; i <= TESTS_CELL; i++)
    PUSH(out->arena, shown.cells, requirement_columns[i].heading);
  for (size_t i = 0; i < rows.cells.count; i += REQUIREMENT_CELLS) {
    const char **row = rows.cells.items + i, *tests = row[TESTS_CELL],
               *remark = row[TESTS_CELL + 1];
    PUSH(out->arena, shown.cells, row[0]);
    PUSH(out->arena, shown.cells, row[1]);
    TRY(table_cell(&shown, "%s%s%s", *tests ? tests : "none", *remark ? ": " : "", remark));
  }
  TRY(put_table(out, &shown));
  if (!conditions.cells.count)
    return CM_OK;
  shown = (text_table){out->arena, .alignment = conditions.alignment};
  for (size_t i = 0; i < CONDITION_CELLS + conditions.cells.count; i++)
    PUSH(out->arena, shown.cells,
         i < CONDITION_CELLS ? condition_columns[i].heading
                             : conditions.cells.items[i - CONDITION_CELLS]);
  buffer_char(out, '\n');
  return put_table(out, &shown);
}

/* "age >= 18: unique-cause 3, 7; member: none" for each label. */
static cm_status join_pairs(arena *arena, const trace_matrix *matrix, buffer **joined) {
  map rows = {.arena = arena};
  ALLOC(arena, *joined, matrix->requirements.count);
  for (uint32_t i = 0; i < matrix->requirements.count; i++) {
    (*joined)[i].arena = arena;
    TRY(map_intern(&rows, slice_of(matrix->requirements.items[i].label), &(uint32_t){i}));
  }
  for (size_t i = 0; i < matrix->conditions.count; i++) {
    const traced_condition *each = &matrix->conditions.items[i];
    buffer *cell = &(*joined)[map_find(&rows, slice_of(each->label))];
    buffer_format(cell, "%s%s: %s", cell->size ? "; " : "", each->text,
                  each->kind ? each->kind : "none");
    if (each->kind)
      buffer_format(cell, " %" PRIu64 ", %" PRIu64, each->fails_in, each->holds_in);
    if (each->remark)
      buffer_format(cell, " (%s)", each->remark);
  }
  return CM_OK;
}

cm_status write_trace_csv(const trace_report *report, buffer *out) {
  text_table rows, conditions;
  buffer *pairs;
  TRY(tabulate(out->arena, report->matrix, &rows, &conditions));
  TRY(join_pairs(out->arena, report->matrix, &pairs));
  for (size_t i = 0; i < REQUIREMENT_CELLS; i++)
    buffer_format(out, "%s,", requirement_columns[i].heading);
  buffer_text(out, "pairs\n");
  for (size_t i = 0; i < rows.cells.count; i++) {
    put_csv(out, rows.cells.items[i]);
    buffer_char(out, ',');
    if ((i + 1) % REQUIREMENT_CELLS)
      continue;
    NEED(buffer_string(&pairs[i / REQUIREMENT_CELLS]));
    put_csv(out, pairs[i / REQUIREMENT_CELLS].bytes);
    buffer_char(out, '\n');
  }
  return buffer_status(out);
}

static json_t *requirement_json(const traced_requirement *each) {
  json_t *lines = json_array(), *tests = json_array();
  for (size_t i = 0; i < each->lines.count; i++)
    lines = json_push(lines, json_integer(each->lines.items[i]));
  for (size_t i = 0; i < each->tests.count; i++)
    tests = json_push(tests, json_integer((json_int_t)each->tests.items[i]));
  return json_pack("{ss so so sb ss?}", "label", each->label, "lines", lines, "tests", tests,
                   "lacking", lacks_tests(each), "remark", each->remark);
}

static json_t *condition_json(const traced_condition *each) {
  json_t *pair =
      !each->kind ? json_null()
                  : json_pack("{ss sI sI}", "kind", each->kind, "fails_in",
                              (json_int_t)each->fails_in, "holds_in", (json_int_t)each->holds_in);
  return json_pack("{ss sI ss so ss?}", "label", each->label, "line", (json_int_t)each->line,
                   "condition", each->text, "pair", pair, "remark", each->remark);
}

cm_status write_trace_json(const trace_report *report, buffer *out) {
  const trace_matrix *matrix = report->matrix;
  json_t *requirements = json_array(), *conditions = json_array();
  for (size_t i = 0; i < matrix->requirements.count; i++)
    requirements = json_push(requirements, requirement_json(&matrix->requirements.items[i]));
  for (size_t i = 0; i < matrix->conditions.count; i++)
    conditions = json_push(conditions, condition_json(&matrix->conditions.items[i]));
  return put_json_line(
      out, json_pack("{so so}", "requirements", requirements, "conditions", conditions));
}

static cm_status fill_workbook(workbook *book, const void *context) {
  const trace_report *report = context;
  text_table rows, conditions;
  TRY(tabulate(report->suite.request->job->arena, report->matrix, &rows, &conditions));
  TRY(workbook_add_sheet(book, "Requirements", requirement_columns, REQUIREMENT_CELLS));
  TRY(workbook_add_cells(book, &rows.cells));
  if (conditions.cells.count) {
    TRY(workbook_add_sheet(book, "Conditions", condition_columns, CONDITION_CELLS));
    TRY(workbook_add_cells(book, &conditions.cells));
  }
  return add_suite_sheet(book, &report->suite);
}

cm_status write_trace_xlsx(const trace_report *report, buffer *out) {
  return write_workbook(report->suite.request->job, fill_workbook, report, out);
}

static void put_test_links(buffer *out, const char *ids) {
  buffer_text(out, "<td>");
  for (slice rest = slice_of(ids), id; rest.size && slice_split(&rest, ',', &id);) {
    id = slice_trim(id);
    buffer_format(out, "<a href=\"#test-%.*s\">%.*s</a>%s", SLICE_ARGS(id), SLICE_ARGS(id),
                  rest.size ? ", " : "");
  }
  buffer_text(out, "</td>");
}

/* `linked` has a bit for each column of ids. A row without any is marked. */
static void put_section(buffer *out, const char *heading, const char *key,
                        const workbook_column *columns, const text_table *rows, unsigned linked) {
  size_t width = strlen(rows->alignment);
  assert(width);
  if (!rows->cells.count)
    return;
  buffer_format(out, "<h2>%s</h2>\n<p class=\"soft\">%s</p>\n<table>\n<thead><tr>", heading, key);
  for (size_t i = 0; i < width; i++)
    put_element(out, "th", columns[i].heading);
  buffer_text(out, "</tr></thead>\n<tbody>\n");
  for (size_t i = 0; i < rows->cells.count; i++) {
    if (i % width == 0)
      buffer_text(out,
                  *rows->cells.items[i + lowest_one(linked)] ? "<tr>" : "<tr class=\"expected\">");
    if (linked >> i % width & 1)
      put_test_links(out, rows->cells.items[i]);
    else
      put_element(out, "td", rows->cells.items[i]);
    buffer_text(out, (i + 1) % width ? "" : "</tr>\n");
  }
  buffer_text(out, "</tbody>\n</table>\n");
}

cm_status write_trace_html(const trace_report *report, buffer *out) {
  const model *model = report->suite.request->model;
  text_table rows, conditions;
  TRY(tabulate(out->arena, report->matrix, &rows, &conditions));
  TRY(begin_page(out, model_title(model), report->summary));
  put_section(
      out, "Requirements",
      model->kind == CM_SPEC
          ? "A test is listed where one of its results would change without the requirement."
          : "A test is listed where it passes an element with the requirement's tag.",
      requirement_columns, &rows, 1 << TESTS_CELL);
  put_section(
      out, "Conditions",
      "The decision fails in one test of a pair and holds in the other. In a unique-cause pair no "
      "other condition differs; in a short-circuit pair, none that both tests evaluate; in a "
      "masking "
      "pair, none that bears on the decision.",
      condition_columns, &conditions, 1 << FAILS_IN_CELL | 1 << HOLDS_IN_CELL);
  buffer_text(out, "<h2>Tests</h2>\n");
  TRY(put_suite_table(out, &report->suite, true));
  end_page(out);
  return buffer_status(out);
}
