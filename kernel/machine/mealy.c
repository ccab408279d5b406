#include "kernel/machine/mealy.h"

#include "base/limits.h"

enum { INPUTS_NAMED = 5 };

cm_status word_close(arena *arena, word_list *words) {
  PUSH(arena, words->ends, (uint32_t)words->inputs.count);
  return CM_OK;
}

cm_status word_add(arena *arena, word_list *words, word added) {
  for (size_t i = 0; i < added.length; i++)
    PUSH(arena, words->inputs, added.inputs[i]);
  return word_close(arena, words);
}

cm_status add_access(arena *arena, const mealy *m, uint32_t state, index_list *inputs) {
  RESERVE(arena, *inputs, inputs->count + m->depth[state]);
  inputs->count += m->depth[state];
  for (size_t i = inputs->count; state > 0; state = move_source(m, m->arrival[state]))
    inputs->items[--i] = move_input(m, m->arrival[state]);
  return CM_OK;
}

typedef struct mealy_builder {
  const request *request;
  const machine *machine;
  arena *arena;
  const graph *states;
  uint32_t *input_of; /* each transition */
  text_list input_names;
  size_t errors;
} mealy_builder;

static cm_status number_inputs(mealy_builder *s) {
  map inputs = {.arena = s->arena};
  for (size_t i = 0; i < s->states->by_depth.count; i++)
    FOR_ARCS_FROM(out, s->states, s->states->by_depth.items[i]) {
      const transition *step = &s->machine->transitions.items[out->transition];
      uint32_t *input = &s->input_of[out->transition];
      if (step->guard)
        return invalid_about(
            s->request->job, "", step->where, ABOUT({"transition", step->action, NULL}),
            "%s needs a machine without guards, but '%s' has one in state '%s'; make "
            "what it reads a part of the states, or use --strategy transitions",
            s->request->strategy, step->action, s->machine->states.items[step->from].name);
      *input = (uint32_t)s->input_names.count;
      TRY(map_intern(&inputs, slice_of(step->action), input));
      if (*input == s->input_names.count)
        PUSH(s->arena, s->input_names, step->action);
    }
  return CM_OK;
}

static cm_status report_missing(mealy_builder *s, const state *lacking, const uint32_t *row) {
  buffer names = {.arena = s->arena};
  size_t missing = 0;
  for (size_t input = 0; input < s->input_names.count; input++)
    if (row[input] == NO_INDEX && missing++ < INPUTS_NAMED)
      buffer_format(&names, "%s'%s'", missing > 1 ? ", " : "", s->input_names.items[input]);
  if (missing > INPUTS_NAMED)
    buffer_format(&names, " and %zu more", missing - INPUTS_NAMED);
  NEED(buffer_string(&names));
  if (missing && s->errors++ < LIMIT_ERRORS)
    send_error_about(
        s->request->job, "", lacking->where, ABOUT({"state", lacking->name, NULL}),
        "state '%s' has no transition for %s; %s needs each input in each state, if only as "
        "a loop",
        lacking->name, names.bytes, s->request->strategy);
  return CM_OK;
}

/* Sets `row` to the state's transition for each input. A transition may be stated twice. */
static cm_status read_row(mealy_builder *s, uint32_t from, uint32_t *row) {
  const machine *m = s->machine;
  memset(row, 0xff, s->input_names.count * sizeof *row);
  FOR_ARCS_FROM(out, s->states, from) {
    uint32_t *entry = &row[s->input_of[out->transition]];
    *entry = MIN(*entry, out->transition);
    const transition *step = &m->transitions.items[out->transition],
                     *first = &m->transitions.items[*entry];
    bool agree = step->to == first->to && strcmp(step->output, first->output) == 0;
    if (!agree && s->errors++ < LIMIT_ERRORS)
      send_error_about(
          s->request->job, "", step->where,
          ABOUT({"transition", step->action, m->states.items[step->from].name}),
          "state '%s' answers '%s' in two ways, with '%s' to '%s' and with '%s' to '%s'; %s "
          "needs a deterministic machine",
          m->states.items[from].name, step->action, first->output, m->states.items[first->to].name,
          step->output, m->states.items[step->to].name, s->request->strategy);
  }
  return report_missing(s, &m->states.items[from], row);
}

static cm_status allocate(arena *arena, mealy *table) {
  ALLOC(arena, table->moves, move_count(table));
  ALLOC(arena, table->transition, move_count(table));
  ALLOC(arena, table->origin, table->states);
  ALLOC(arena, table->arrival, table->states);
  ALLOC(arena, table->depth, table->states);
  return CM_OK;
}

static void find_access_sequences(mealy *table) {
  for (uint32_t state = 0; state < table->states; state++) {
    for (uint32_t input = 0; input < table->inputs; input++) {
      uint32_t index = move_index(table, state, input), next = table->moves[index].next;
      if (next != 0 && table->depth[next] == 0) {
        table->arrival[next] = index;
        table->depth[next] = table->depth[state] + 1;
      }
    }
  }
}

static cm_status tabulate(mealy_builder *s, mealy *table) {
  map outputs = {.arena = s->arena};
  const index_list *reached = &s->states->by_depth;
  uint32_t *row, *number;
  ALLOC(s->arena, row, s->input_names.count);
  ALLOC(s->arena, number, s->states->nodes.count);
  for (uint32_t i = 0; i < reached->count && s->errors < LIMIT_ERRORS; i++) {
    number[reached->items[i]] = i;
    TRY(read_row(s, reached->items[i], row));
  }
  if (s->errors)
    return CM_INVALID;

  *table = (mealy){.states = (uint32_t)reached->count, .inputs = (uint32_t)s->input_names.count};
  TRY(allocate(s->arena, table));
  for (uint32_t state = 0; state < table->states; state++) {
    table->origin[state] = reached->items[state];
    TRY(read_row(s, table->origin[state], row));
    for (uint32_t input = 0; input < table->inputs; input++) {
      const transition *step = &s->machine->transitions.items[row[input]];
      uint32_t index = move_index(table, state, input);
      table->transition[index] = row[input];
      table->moves[index] = (move){number[step->to], (uint32_t)outputs.count};
      TRY(map_intern(&outputs, slice_of(step->output), &table->moves[index].output));
    }
  }
  find_access_sequences(table);
  return CM_OK;
}

cm_status mealy_open(const request *request, arena *arena, const graph *states, mealy *table,
                     uint32_t **input_of) {
  mealy_builder s = {request, &request->model->machine, arena, .states = states};
  location file = {.source = request->model->source};
  if (!s.machine->mealy)
    return invalid(request->job, file,
                   "%s tells states apart by their outputs, and this machine has none; add them, "
                   "or use --strategy transitions",
                   request->strategy);
  ALLOC(arena, s.input_of, s.machine->transitions.count);
  *input_of = s.input_of;
  TRY(number_inputs(&s));
  if (s.input_names.count == 0)
    return invalid(request->job, file, "no transition leaves '%s', where the tests start",
                   s.machine->states.items[states->root].name);
  return tabulate(&s, table);
}

cm_status mealy_quotient(arena *arena, const mealy *whole, const uint32_t *class_of,
                         uint32_t classes, mealy *merged) {
  *merged = (mealy){.states = classes, .inputs = whole->inputs};
  TRY(allocate(arena, merged));
  for (uint32_t state = whole->states; state-- > 0;) {
    merged->origin[class_of[state]] = whole->origin[state];
    for (uint32_t input = 0; input < whole->inputs; input++) {
      uint32_t from = move_index(whole, state, input);
      uint32_t to = move_index(merged, class_of[state], input);
      merged->moves[to] = (move){class_of[whole->moves[from].next], whole->moves[from].output};
      merged->transition[to] = whole->transition[from];
    }
  }
  find_access_sequences(merged);
  return CM_OK;
}
