#include "io/write/sheet.h"

#include <inttypes.h>

#include "io/write/fsm.h"

slice model_title(const model *model) {
  const char *name = model->source->name, *slash = strrchr(name, '/');
  name = slash ? slash + 1 : name;
  const char *dot = strrchr(name, '.');
  return (slice){name, dot && dot > name ? (size_t)(dot - name) : strlen(name)};
}

cm_status sheet_open(const request *request, const suite_shape *shape, sheet *opened) {
  static const char *const step_headings[] = {"step", "from", "action", "to"};
  arena *arena = request->job->arena;
  const machine *machine = &request->model->machine;
  bool tours = request->model->kind == CM_MACHINE;
  *opened = (sheet){.request = request};
  PUSH(arena, opened->headings, (heading){.name = "id"});
  for (size_t i = 0; tours && i < COUNT_OF(step_headings); i++)
    PUSH(arena, opened->headings, (heading){step_headings[i], .expected = i == 3});
  if (machine->mealy)
    PUSH(arena, opened->headings, (heading){"output", .expected = true});
  for (size_t i = 0; i < request->columns->count; i++) {
    const column *each = &request->columns->items[i];
    PUSH(arena, opened->headings, (heading){each->name, each->description, each->expected});
  }
  if (machine->tokens.count)
    PUSH(arena, opened->headings, (heading){.name = "calls"});
  opened->remark_count = list_remarks(request, shape, false, opened->remarks);
  for (size_t i = 0; i < opened->remark_count; i++)
    PUSH(arena, opened->headings, (heading){.name = remark_heading(opened->remarks[i])});
  return CM_OK;
}

/* Takes the calls of this step off the front of the list. */
static const char *calls_text(arena *scratch, const machine *machine, size_t step,
                              token_call_list *calls) {
  buffer text = {.arena = scratch};
  for (; calls->count && calls->items->step == step; calls->items++, calls->count--) {
    const routine *token = &machine->tokens.items[calls->items->token];
    buffer_format(&text, "%s%s(", text.size ? ", " : "", token->name);
    for (size_t i = 0; i < token->parameters.count; i++) {
      buffer_text(&text, i ? ", " : "");
      put_fsm_name(&text, calls->items->arguments[i]);
    }
    buffer_char(&text, ')');
  }
  return buffer_string(&text);
}

static cm_status add(arena *scratch, text_list *cells, const char *text) {
  NEED(text);
  PUSH(scratch, *cells, text);
  return CM_OK;
}

static cm_status add_step(arena *scratch, const machine *machine, const test *test, size_t index,
                          text_list *cells) {
  if (!test->step_count) {
    for (int i = 0; i < 4 + machine->mealy; i++)
      TRY(add(scratch, cells, ""));
    return CM_OK;
  }
  const transition *step = &machine->transitions.items[test->steps[index]];
  TRY(add(scratch, cells, text_format(scratch, "%zu", index + 1)));
  TRY(add(scratch, cells, machine->states.items[step->from].name));
  TRY(add(scratch, cells, step->action));
  TRY(add(scratch, cells, machine->states.items[step->to].name));
  return machine->mealy ? add(scratch, cells, step->output ? step->output : "") : CM_OK;
}

cm_status sheet_rows(const sheet *sheet, arena *scratch, const test *test, text_list *cells) {
  const request *request = sheet->request;
  const machine *machine = &request->model->machine;
  const char *id = text_format(scratch, "%" PRIu64, test->id);
  token_call_list calls = {0};
  *cells = (text_list){0};
  if (machine->tokens.count)
    TRY(machine_calls(scratch, machine, request->columns, test, &calls));
  for (size_t row = 0; row < MAX(test->step_count, 1); row++) {
    TRY(add(scratch, cells, id));
    if (request->model->kind == CM_MACHINE)
      TRY(add_step(scratch, machine, test, row, cells));
    for (size_t i = 0; i < request->columns->count; i++)
      TRY(add(scratch, cells, column_text(&request->columns->items[i], test->cells[i])));
    if (machine->tokens.count)
      TRY(add(scratch, cells, calls_text(scratch, machine, row, &calls)));
    for (size_t i = 0; i < sheet->remark_count; i++) {
      buffer spare = {.arena = scratch};
      TRY(add(scratch, cells, remark_text(request, test, sheet->remarks[i], &spare)));
      TRY(buffer_status(&spare));
    }
  }
  return CM_OK;
}
