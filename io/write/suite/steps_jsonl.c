/* Tours as jsonl. A step's text is made once, beforehand, and the steps that a tour shares with the
   one before it are copied from that one's line in a single move. */
#include "io/write/escape.h"
#include "io/write/suite/remarks.h"
#include "io/write/suite/steps.h"

/* A step's piece is its text with ", " after it. */
static const char ID[] = "{\"id\": ", STEPS[] = ", \"steps\": [", END[] = "]}\n";
enum { GAP = 2, LONGEST_ID = 20 };

typedef struct json_format {
  const request *request;
  const char **edges;
  slice *pieces; /* for each transition; empty if its calls vary from test to test */
  size_t longest;
} json_format;

/* Takes the calls of this step off the front of the list. */
static void put_step(const json_format *format, uint32_t index, uint32_t position,
                     token_call_list *calls, buffer *out) {
  const machine *machine = &format->request->model->machine;
  const transition *step = &machine->transitions.items[index];
  put_json_after(out, "{\"from\": ", machine->states.items[step->from].name);
  put_json_after(out, ", \"action\": ", step->action);
  put_json_after(out, ", \"to\": ", machine->states.items[step->to].name);
  buffer_text(out, step->refused ? ", \"refused\": true" : "");
  put_json_after(out, ", \"condition\": ", step->condition);
  put_json_after(out, ", \"output\": ", step->refused ? NULL : step->output);
  put_json_after(out, ", \"edge\": ", format->edges ? format->edges[index] : NULL);
  buffer_text(out, machine->tokens.count ? ", \"calls\": [" : "");
  for (size_t made = 0; calls->count && calls->items->step == position;
       calls->items++, calls->count--) {
    const routine *token = &machine->tokens.items[calls->items->token];
    put_json_after(out, made++ ? ", {\"token\": " : "{\"token\": ", token->name);
    buffer_text(out, ", \"args\": [");
    for (size_t i = 0; i < token->parameters.count; i++)
      put_json_after(out, i ? ", " : "", calls->items->arguments[i]);
    buffer_text(out, "]}");
  }
  buffer_text(out, machine->tokens.count ? "]}, " : "}, ");
}

static void put_data(const layout *columns, const test *tour, buffer *out) {
  buffer_text(out, ", \"data\": {");
  for (size_t i = 0, listed = 0; i < columns->count; i++)
    if (tour->cells[i] != CELL_NONE) {
      put_json_after(out, listed++ ? ", " : "", columns->items[i].name);
      put_json_after(out, ": ", column_text(&columns->items[i], tour->cells[i]));
    }
  buffer_char(out, '}');
}

static cm_status put_any_tour(const json_format *format, const test *tour, uint64_t id,
                              arena *scratch, buffer *out) {
  const request *request = format->request;
  token_call_list calls = {0};
  arena_clear(scratch);
  TRY(machine_calls(scratch, &request->model->machine, request->columns, tour, &calls));
  buffer_text(out, ID);
  buffer_number(out, id);
  put_json_after(out, ", \"name\": ", tour->name);
  if (tour->purpose)
    put_json_purpose(tour->purpose, &(buffer){.arena = scratch}, out);
  if (request->columns->count)
    put_data(request->columns, tour, out);
  buffer_text(out, STEPS);
  for (uint32_t i = 0; i < tour->step_count; i++) {
    slice piece = format->pieces[tour->steps[i]];
    if (!piece.size) {
      put_step(format, tour->steps[i], i, &calls, out);
      continue;
    }
    buffer_add(out, piece.start, piece.size);
    for (; calls.count && calls.items->step == i; calls.count--)
      calls.items++;
  }
  TRY(buffer_status(out));
  out->size -= tour->step_count ? GAP : 0;
  buffer_text(out, END);
  return CM_OK;
}

/* The start of a line, with an id that counts up in place. */
typedef struct line_start {
  char text[sizeof ID + LONGEST_ID + sizeof STEPS];
  size_t size;
  uint64_t id;
} line_start;

static void set_id(line_start *start, uint64_t id) {
  bool follows = start->size && id == start->id + 1;
  start->id = id;
  for (size_t at = start->size - sizeof STEPS; follows && at >= sizeof ID - 1; at--) {
    if (start->text[at]++ != '9')
      return;
    start->text[at] = '0';
  }
  char digits[LONGEST_ID], *first = digits + LONGEST_ID;
  do
    *--first = (char)('0' + id % 10);
  while (id /= 10);
  char *end = mempcpy(start->text, ID, sizeof ID - 1);
  end = mempcpy(end, first, (size_t)(digits + LONGEST_ID - first));
  start->size = (size_t)((char *)mempcpy(end, STEPS, sizeof STEPS - 1) - start->text);
}

/* The last tour that was written from pieces alone. */
typedef struct last_line {
  line_start start;
  const uint32_t *steps;
  uint32_t shareable; /* all its steps but the last, whose gap is gone */
  size_t offset;      /* of its first step, in the output */
} last_line;

/* False, with nothing written, if a step has no piece or there is no room. */
static bool put_plain_tour(const json_format *format, const test *tour, uint64_t id,
                           last_line *last, buffer *out) {
  const uint32_t *steps = tour->steps;
  uint32_t count = tour->step_count, shared = 0, most = MIN(count, last->shareable);
  size_t shared_size = 0, room = sizeof last->start.text + count * format->longest + sizeof END;
  if (room > out->capacity - out->size && !buffer_room(out, room))
    return false;
  for (; shared < most && steps[shared] == last->steps[shared]; shared++)
    shared_size += format->pieces[steps[shared]].size;
  set_id(&last->start, id);
  char *line = out->bytes + out->size, *first = line + last->start.size;
  memcpy(line, last->start.text, sizeof last->start.text);
  char *end = mempcpy(first, out->bytes + last->offset, shared_size);
  for (uint32_t i = shared; i < count; i++) {
    slice piece = format->pieces[steps[i]];
    if (!piece.size)
      return false;
    end = mempcpy(end, piece.start, piece.size);
  }
  end = mempcpy(end - GAP, END, sizeof END - 1);
  last->steps = steps;
  last->shareable = count - 1;
  last->offset = (size_t)(first - out->bytes);
  out->size = (size_t)(end - out->bytes);
  return true;
}

static cm_status encode(const void *context, const batch *batch, arena *scratch, buffer *out) {
  const json_format *format = context;
  bool dataless = !format->request->columns->count;
  last_line last = {0};
  arena *brief = arena_child(scratch);
  NEED(brief);
  for (size_t i = 0; i < batch->count; i++) {
    const test *tour = &batch->tests[i];
    uint64_t id = tour->id ? tour->id : batch->first_id + i;
    bool plain = dataless && tour->step_count && !tour->name && !tour->purpose;
    if (!plain || !put_plain_tour(format, tour, id, &last, out))
      TRY(put_any_tour(format, tour, id, brief, out));
  }
  return buffer_status(out);
}

static bool is_constant(const machine *machine, const call *made) {
  for (size_t i = 0; i < made->arguments.count; i++)
    if (made->arguments.items[i].op == TERM_COUNTER || made->arguments.items[i].op == TERM_VARIABLE)
      return false;
  for (size_t i = 0; made->function && i < machine->functions.items[made->callee].calls.count; i++)
    if (!is_constant(machine, &machine->functions.items[made->callee].calls.items[i]))
      return false;
  return true;
}

static cm_status make_piece(json_format *format, uint32_t index, arena *scratch) {
  const request *request = format->request;
  const machine *machine = &request->model->machine;
  const transition *step = &machine->transitions.items[index];
  for (size_t i = 0; i < step->commands.count; i++)
    if (!is_constant(machine, &step->commands.items[i].call))
      return CM_OK;
  test alone = {.steps = &index, .step_count = 1};
  token_call_list calls = {0};
  buffer text = {.arena = scratch};
  ALLOC(scratch, alone.cells, request->columns->count);
  TRY(machine_calls(scratch, machine, request->columns, &alone, &calls));
  put_step(format, index, 0, &calls, &text);
  TRY(buffer_status(&text));
  format->longest = MAX(format->longest, text.size);
  format->pieces[index].size = text.size;
  NEED(format->pieces[index].start = arena_copy(request->job->arena, text.bytes, text.size, 1));
  return CM_OK;
}

cm_status open_machine_jsonl(const request *request, const suite_shape *shape, encoder *out) {
  (void)shape;
  const machine *machine = &request->model->machine;
  arena *lasting = request->job->arena, *scratch = arena_child(lasting);
  NEED(scratch);
  json_format *format;
  ALLOC(lasting, format, 1);
  format->request = request;
  TRY(machine_edges(lasting, machine, &format->edges));
  ALLOC(lasting, format->pieces, machine_step_count(machine));
  for (uint32_t i = 0; i < machine_step_count(machine); i++) {
    arena_clear(scratch);
    TRY(make_piece(format, i, scratch));
  }
  arena_free(scratch);
  out->context = format;
  out->encode = encode;
  return CM_OK;
}
