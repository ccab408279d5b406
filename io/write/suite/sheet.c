#include "io/write/suite/sheet.h"

#include <assert.h>
#include <inttypes.h>

#include "io/write/model/fsm.h"

static slice id_key(const test *test) { return (slice){(const char *)&test->id, sizeof test->id}; }

static cm_status open_other_columns(suite_sheet *sheet) {
  const request *request = sheet->request;
  const text_list *others = carried_columns(request);
  arena *arena = sheet->kept_ids.arena = request->job->arena;
  for (size_t i = 0; others && i < others->count; i++)
    PUSH(arena, sheet->headings, (sheet_heading){.name = others->items[i]});
  for (uint32_t i = 0; others && i < request->kept->tests.count; i++)
    TRY(map_intern(&sheet->kept_ids, id_key(&request->kept->tests.items[i]), &(uint32_t){i}));
  return CM_OK;
}

cm_status sheet_open(const request *request, const suite_shape *shape, suite_sheet *opened) {
  static const char *const step_headings[] = {"step", "from", "action", "to"};
  arena *arena = request->job->arena;
  const machine *machine = &request->model->machine;
  bool tours = request->model->kind == CM_MACHINE;
  *opened = (suite_sheet){.request = request};
  PUSH(arena, opened->headings, (sheet_heading){.name = "id"});
  for (size_t i = 0; tours && i < COUNT_OF(step_headings); i++)
    PUSH(arena, opened->headings, (sheet_heading){step_headings[i], .expected = i == 3});
  if (machine->mealy)
    PUSH(arena, opened->headings, (sheet_heading){"output", .expected = true});
  TRY(machine_edges(arena, machine, &opened->edges));
  if (opened->edges)
    PUSH(arena, opened->headings, (sheet_heading){.name = "edge"});
  if ((opened->conditions = machine_has_conditions(machine)))
    PUSH(arena, opened->headings, (sheet_heading){.name = "condition"});
  if (machine->has_refusals)
    PUSH(arena, opened->headings, (sheet_heading){"refused", .expected = true});
  opened->first_column = opened->headings.count;
  for (size_t i = 0; i < request->columns->count; i++) {
    const column *each = &request->columns->items[i];
    PUSH(arena, opened->headings, (sheet_heading){each->name, each->description, each->expected});
  }
  if (machine->tokens.count)
    PUSH(arena, opened->headings, (sheet_heading){.name = "calls"});
  opened->remark_count = list_remarks(request, shape, false, opened->remarks);
  if (tours && request->settings->explain)
    opened->remarks[opened->remark_count++] = REMARK_PURPOSE;
  for (size_t i = 0; i < opened->remark_count; i++)
    PUSH(arena, opened->headings, (sheet_heading){.name = remark_heading(opened->remarks[i])});
  return open_other_columns(opened);
}

void put_token_call(buffer *out, const machine *machine, const token_call *made) {
  const routine *token = &machine->tokens.items[made->token];
  buffer_format(out, "%s(", token->name);
  for (size_t i = 0; i < token->parameters.count; i++) {
    buffer_text(out, i ? ", " : "");
    put_fsm_name(out, made->arguments[i]);
  }
  buffer_char(out, ')');
}

/* Takes the calls of this step off the front of the list. */
static const char *calls_text(arena *scratch, const machine *machine, size_t step,
                              token_call_list *calls) {
  buffer text = {.arena = scratch};
  for (; calls->count && calls->items->step == step; calls->items++, calls->count--) {
    buffer_text(&text, text.size ? ", " : "");
    put_token_call(&text, machine, calls->items);
  }
  return buffer_string(&text);
}

static cm_status add(arena *scratch, text_list *cells, const char *text) {
  NEED(text);
  PUSH(scratch, *cells, text);
  return CM_OK;
}

static cm_status add_step(arena *scratch, const suite_sheet *sheet, const test *test, size_t index,
                          text_list *cells) {
  const machine *machine = &sheet->request->model->machine;
  if (!test->step_count) {
    for (size_t i = 1; i < sheet->first_column; i++)
      TRY(add(scratch, cells, ""));
    return CM_OK;
  }
  const transition *step = &machine->transitions.items[test->steps[index]];
  TRY(add(scratch, cells, text_format(scratch, "%zu", index + 1)));
  TRY(add(scratch, cells, machine->states.items[step->from].name));
  TRY(add(scratch, cells, step->action));
  TRY(add(scratch, cells, machine->states.items[step->to].name));
  if (machine->mealy)
    TRY(add(scratch, cells, step->output));
  const char *edge = sheet->edges ? sheet->edges[test->steps[index]] : NULL;
  if (sheet->edges)
    TRY(add(scratch, cells, edge ? edge : ""));
  if (sheet->conditions)
    TRY(add(scratch, cells, step->condition ? step->condition : ""));
  return machine->has_refusals ? add(scratch, cells, step->refused ? "yes" : "") : CM_OK;
}

static cm_status add_others(arena *scratch, const suite_sheet *sheet, const test *test, size_t row,
                            text_list *cells) {
  const text_list *others = carried_columns(sheet->request);
  if (!others)
    return CM_OK;
  uint32_t place = map_find(&sheet->kept_ids, id_key(test));
  const text_list *own =
      place == NO_INDEX ? NULL : sheet->request->kept->tests.items[place].other_cells;
  for (size_t i = row * others->count; i < (row + 1) * others->count; i++)
    TRY(add(scratch, cells, own && i < own->count ? own->items[i] : ""));
  return CM_OK;
}

cm_status sheet_rows(const suite_sheet *sheet, arena *scratch, const test *test, text_list *cells) {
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
      TRY(add_step(scratch, sheet, test, row, cells));
    for (size_t i = 0; i < request->columns->count; i++)
      TRY(add(scratch, cells, test_text(request->columns, test, i)));
    if (machine->tokens.count)
      TRY(add(scratch, cells, calls_text(scratch, machine, row, &calls)));
    for (size_t i = 0; i < sheet->remark_count; i++) {
      buffer spare = {.arena = scratch};
      TRY(add(scratch, cells, row ? "" : remark_text(request, test, sheet->remarks[i], &spare)));
      TRY(buffer_status(&spare));
    }
    TRY(add_others(scratch, sheet, test, row, cells));
  }
  assert(cells->count % sheet->headings.count == 0);
  return CM_OK;
}
