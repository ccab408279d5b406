/* A suite as a Cucumber feature: a scenario for each test. */
#include <inttypes.h>

#include "io/title.h"
#include "io/write/escape.h"
#include "io/write/suite/each.h"

/* The first step under a keyword has it; the following ones say "And". */
static void begin_step(buffer *out, const char **last, const char *keyword) {
  buffer_format(out, "    %s ", strcmp(*last, keyword) ? keyword : "And");
  *last = keyword;
}

static void put_step(buffer *out, const char **last, const char *keyword, const char *words,
                     const char *value) {
  begin_step(out, last, keyword);
  put_plain(out, words);
  if (value) {
    buffer_text(out, " is ");
    put_json(out, value);
  }
  buffer_char(out, '\n');
}

/* What holds comes before what does not. Returns whether a value is negative. */
static bool put_columns(const request *request, const test *test, bool expected, const char **last,
                        buffer *out) {
  const char *keyword = expected ? "Then" : "Given";
  bool negative = false;
  for (int denied = 0; denied < 2; denied++)
    for (size_t i = 0; i < request->columns->count; i++) {
      const column *each = &request->columns->items[i];
      cell shown = test->cells[i];
      bool boolean = each->type == COLUMN_BOOLEAN && shown != CELL_NULL;
      if (each->expected != expected || shown == CELL_NONE || denied != (boolean && !shown))
        continue;
      negative |= column_negative(each, shown);
      if (shown == CELL_NULL) {
        begin_step(out, last, keyword);
        put_plain(out, each->name);
        buffer_text(out, " is empty\n");
        continue;
      }
      if (!boolean) {
        put_step(out, last, keyword, each->name, test_text(request->columns, test, i));
        continue;
      }
      begin_step(out, last, keyword);
      buffer_text(out, denied ? "not: " : "");
      put_plain(out, each->description && *each->description ? each->description : each->name);
      buffer_char(out, '\n');
    }
  return negative;
}

static void put_tour(const machine *machine, const test *test, const char **last, buffer *out) {
  for (size_t i = 0; i < test->step_count; i++) {
    const transition *step = &machine->transitions.items[test->steps[i]];
    if (!i)
      put_step(out, last, "Given", "the state", machine->states.items[step->from].name);
    if (step->condition)
      put_step(out, last, "When", "the condition", step->condition);
    put_step(out, last, "When", "the action", step->action);
    if (step->refused)
      put_step(out, last, "Then", "the action is refused", NULL);
    else if (step->output)
      put_step(out, last, "Then", "the output", step->output);
    put_step(out, last, "Then", "the new state", machine->states.items[step->to].name);
  }
}

static cm_status put_scenario(const void *context, const test *test, arena *scratch, buffer *out) {
  (void)scratch;
  const request *request = context;
  const char *last = "";
  buffer_format(out, "\n  Scenario: Test %" PRIu64 "%s", test->id, test->name ? ", " : "");
  put_plain(out, test->name ? test->name : "");
  buffer_char(out, '\n');
  bool negative = put_columns(request, test, false, &last, out);
  if (request->model->kind == CM_PARAMS)
    put_step(out, &last, "Then", negative ? "the input is rejected" : "the input is accepted",
             NULL);
  put_columns(request, test, true, &last, out);
  put_tour(&request->model->machine, test, &last, out);
  return CM_OK;
}

cm_status open_gherkin(const request *request, const suite_shape *shape, encoder *out) {
  (void)shape;
  const char *title;
  NEED(title = text_copy(request->job->arena, model_title(request->model)));
  buffer_text(&out->head, "Feature: ");
  put_plain(&out->head, title);
  buffer_char(&out->head, '\n');
  return encode_each(request, put_scenario, request, out);
}
