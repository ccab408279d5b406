/* A suite as the job matrix of a GitHub Actions workflow, on one line for $GITHUB_OUTPUT. */
#include <inttypes.h>

#include "io/formats.h"
#include "io/write/escape.h"

/* GitHub ignores the letter case of keys, so ours give way to the model's. */
static bool has_column(const layout *columns, const char *key) {
  for (size_t i = 0; i < columns->count; i++)
    if (slice_is_word(slice_of(columns->items[i].name), key))
      return true;
  return false;
}

static void put_job(const request *request, const test *test, buffer *out) {
  const layout *columns = request->columns;
  buffer_format(out, "{\"%s\": %" PRIu64, has_column(columns, "id") ? "casemill_id" : "id",
                test->id);
  for (size_t i = 0; i < columns->count; i++) {
    const column *each = &columns->items[i];
    buffer_text(out, ", ");
    put_json(out, each->name);
    buffer_text(out, ": ");
    if (each->type == COLUMN_BOOLEAN)
      buffer_text(out, test->cells[i] ? "true" : "false");
    else
      put_json(out, column_text(each, test->cells[i]));
  }
  if (request->model->kind == CM_MACHINE) {
    buffer_format(out, ", \"%s\": [",
                  has_column(columns, "actions") ? "casemill_actions" : "actions");
    for (size_t i = 0; i < test->step_count; i++) {
      buffer_text(out, i ? ", " : "");
      put_json(out, request->model->machine.transitions.items[test->steps[i]].action);
    }
    buffer_char(out, ']');
  }
  buffer_char(out, '}');
}

cm_status write_github_matrix(const request *request, const suite_shape *shape, const suite *tests,
                              buffer *out) {
  (void)shape;
  buffer_text(out, "{\"include\": [");
  for (size_t i = 0; i < tests->tests.count; i++) {
    buffer_text(out, i ? ", " : "");
    put_job(request, &tests->tests.items[i], out);
  }
  buffer_text(out, "]}\n");
  return buffer_status(out);
}
