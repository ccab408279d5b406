/* The decision-table format: a row for each cause and effect, and a column for each rule. */
#include "io/write/columns.h"
#include "io/write/escape.h"
#include "io/write/suite/remarks.h"
#include "io/write/suite/spans.h"

/* The rows above those of the model's columns. */
enum { ROW_RULE, ROW_VALIDITY, ROW_NAME, HEAD_ROWS };

typedef struct rule_columns {
  const request *request;
  const suite_shape *shape;
  const suite *tests;
  buffer spare;
  text_list compared;    /* comparisons that have rows of their own, below the inputs */
  size_t first_compared; /* the row of the first */
  size_t name_width, description_width, *widths, total_width;
} rule_columns;

static bool is_shown(const rule_columns *table, size_t row) {
  if (row == ROW_VALIDITY)
    return table->request->settings->all_rules;
  return row != ROW_NAME || table->shape->named;
}

static bool is_compared(const rule_columns *table, size_t row) {
  return row >= table->first_compared && row < table->first_compared + table->compared.count;
}

static size_t column_index(const rule_columns *table, size_t row) {
  return row - HEAD_ROWS - (row < table->first_compared ? 0 : table->compared.count);
}

static const column *column_of(const rule_columns *table, size_t row) {
  if (row < HEAD_ROWS || is_compared(table, row))
    return NULL;
  return &table->request->columns->items[column_index(table, row)];
}

static const char *row_name(const rule_columns *table, size_t row) {
  static const char *const heads[] = {"rule", "validity", "name"};
  if (is_compared(table, row))
    return table->compared.items[row - table->first_compared];
  return row < HEAD_ROWS ? heads[row] : column_of(table, row)->name;
}

static cm_status list_compared(rule_columns *table) {
  const test *first = table->tests->tests.items;
  table->first_compared = HEAD_ROWS + table->request->model->spec.first_effect;
  for (size_t i = 0; first && i < first->comparison_count && !first->comparisons[i].in_span; i++) {
    slice name = slice_of(first->comparisons[i].name);
    PUSH(table->spare.arena, table->compared,
         text_copy(table->spare.arena, (slice){name.start + 1, name.size - 2}));
    NEED(table->compared.items[i]);
  }
  return CM_OK;
}

static const char *row_description(const rule_columns *table, size_t row) {
  const column *shown = column_of(table, row);
  return shown && shown->description ? shown->description : "";
}

/* Valid until the next call. */
static const char *entry_text(rule_columns *table, size_t row, const test *rule) {
  const spec *spec = &table->request->model->spec;
  buffer *spare = &table->spare;
  spare->size = 0;
  if (row == ROW_VALIDITY)
    return remark_text(table->request, rule, REMARK_VALIDITY, spare);
  if (row == ROW_NAME)
    return rule->name ? rule->name : "";
  if (row == ROW_RULE && rule->rule)
    return rule->rule;
  if (row == ROW_RULE) {
    buffer_number(spare, rule->id);
  } else if (is_compared(table, row)) {
    buffer_char(spare, rule->comparisons[row - table->first_compared].entry);
  } else {
    size_t index = column_index(table, row);
    const input *ranged = rule->pattern ? spec_input_at(spec, index) : NULL;
    if (rule->any && rule->any[index])
      return "-";
    if (rule->spans && rule->spans[index])
      return rule->spans[index];
    if (!ranged)
      return test_text(table->request->columns, rule, index);
    put_span(spare, spec, ranged, rule);
  }
  return buffer_string(spare) ? spare->bytes : "";
}

static cm_status measure_columns(rule_columns *table, size_t rows) {
  size_t count = table->tests->tests.count;
  ALLOC(table->spare.arena, table->widths, count);
  for (size_t row = 0; row < rows; row++) {
    if (!is_shown(table, row))
      continue;
    table->name_width = MAX(table->name_width, plain_width(row_name(table, row)));
    size_t width = plain_width(row_description(table, row));
    table->description_width = MAX(table->description_width, width);
    for (size_t i = 0; i < count; i++) {
      width = plain_width(entry_text(table, row, &table->tests->tests.items[i]));
      table->widths[i] = MAX(table->widths[i], width);
    }
    TRY(job_poll(table->request->job));
  }
  table->name_width += table->description_width > 0 ? 2 : 0;
  table->total_width = table->name_width + table->description_width;
  for (size_t i = 0; i < count; i++)
    table->total_width += 2 + table->widths[i];
  return CM_OK;
}

static void put_row(rule_columns *table, size_t row, buffer *out) {
  put_padded(out, row_name(table, row), table->name_width);
  put_padded(out, row_description(table, row), table->description_width);
  for (size_t i = 0; i < table->tests->tests.count; i++) {
    buffer_text(out, "  ");
    put_padded(out, entry_text(table, row, &table->tests->tests.items[i]), table->widths[i]);
  }
  end_padded_line(out);
}

static void put_footnotes(rule_columns *table, buffer *out) {
  const char *gap = "\n";
  for (size_t i = 0; i < table->tests->tests.count; i++) {
    const test *rule = &table->tests->tests.items[i];
    if (rule->condition && !rule->comparisons) {
      buffer_format(out, "%srule %s holds where ", gap, entry_text(table, ROW_RULE, rule));
      put_plain(out, join_items(rule->condition, " and ", &table->spare));
      buffer_char(out, '\n');
      gap = "";
    }
    if (rule->purpose) {
      buffer_format(out, "%srule %s: ", gap, entry_text(table, ROW_RULE, rule));
      put_plain(out, remark_text(table->request, rule, REMARK_PURPOSE, &table->spare));
      buffer_char(out, '\n');
      gap = "";
    }
  }
}

cm_status write_decision_table(const request *request, const suite_shape *shape, const suite *tests,
                               buffer *out) {
  rule_columns table = {
      .request = request, .shape = shape, .tests = tests, .spare.arena = out->arena};
  TRY(list_compared(&table));
  size_t rows = HEAD_ROWS + request->columns->count + table.compared.count;
  TRY(measure_columns(&table, rows));
  for (size_t row = 0; row < rows; row++) {
    if (row == HEAD_ROWS || row == table.first_compared + table.compared.count) {
      buffer_repeat(out, '=', table.total_width);
      buffer_char(out, '\n');
    }
    if (is_shown(&table, row))
      put_row(&table, row, out);
    TRY(job_poll(request->job));
  }
  put_footnotes(&table, out);
  TRY(buffer_status(&table.spare));
  return buffer_status(out);
}
