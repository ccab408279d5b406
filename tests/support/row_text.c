#include "tests/support/row_text.h"

#include "tests/support/random_params.h"

const char *row_text(harness *bench) {
  const layout *columns = &bench->model->columns;
  suite rows = every_row(bench->arena, &bench->model->params);
  buffer text = {.arena = bench->arena};
  for (size_t r = 0; r < rows.tests.count; r++)
    for (size_t c = 0; c < columns->count; c++) {
      cell shown = rows.tests.items[r].cells[c];
      bool negative = shown != CELL_NONE && columns->items[c].entries.items[shown].negative;
      buffer_format(&text, "%s%s%s",
                    c   ? ","
                    : r ? " "
                        : "",
                    negative ? "~" : "", column_text(&columns->items[c], shown));
    }
  return buffer_string(&text);
}

const char *rows_of(harness *bench, const char *name, const char *text) {
  if (harness_load(bench, name, text) != CM_OK)
    fail_msg("%s\n%s", text, harness_messages(bench));
  return row_text(bench);
}

const char *errors_of(harness *bench, const char *name, const char *text) {
  assert_int_equal(harness_load(bench, name, text), CM_INVALID);
  return harness_messages(bench);
}
