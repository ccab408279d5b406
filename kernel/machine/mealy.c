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

/* The model's transitions, by the states that the start reaches. */
typedef struct mealy_builder {
  const request *request;
  const machine *machine;
  arena *arena;
  uint32_t *first_out, *next_out; /* lists of transitions, in the model's order */
  uint32_t *number;               /* of each of the model's states, or NO_INDEX */
  index_list reached;
  uint32_t *input_of; /* each transition */
  text_list input_names;
  size_t errors;
} mealy_builder;

static cm_status link_transitions(mealy_builder *s) {
  const machine *m = s->machine;
  ALLOC(s->arena, s->first_out, m->states.count);
  ALLOC(s->arena, s->next_out, m->transitions.count);
  memset(s->first_out, 0xff, m->states.count * sizeof *s->first_out);
  for (uint32_t t = (uint32_t)m->transitions.count; t-- > 0;) {
    s->next_out[t] = s->first_out[m->transitions.items[t].from];
    s->first_out[m->transitions.items[t].from] = t;
  }
  return CM_OK;
}

static cm_status explore(mealy_builder *s, uint32_t start) {
  const machine *m = s->machine;
  map inputs = {.arena = s->arena};
  ALLOC(s->arena, s->number, m->states.count);
  ALLOC(s->arena, s->input_of, m->transitions.count);
  memset(s->number, 0xff, m->states.count * sizeof *s->number);
  s->number[start] = 0;
  PUSH(s->arena, s->reached, start);
  for (size_t i = 0; i < s->reached.count; i++) {
    for (uint32_t t = s->first_out[s->reached.items[i]]; t != NO_INDEX; t = s->next_out[t]) {
      const transition *step = &m->transitions.items[t];
      if (step->guard)
        return invalid(s->request->job, step->where,
                       "%s needs a machine without guards, but '%s' has one in state '%s'; make "
                       "what it reads a part of the states, or use --strategy transitions",
                       s->request->strategy, step->action, m->states.items[step->from].name);
      s->input_of[t] = (uint32_t)s->input_names.count;
      TRY(map_intern(&inputs, slice_of(step->action), &s->input_of[t]));
      if (s->input_of[t] == s->input_names.count)
        PUSH(s->arena, s->input_names, step->action);
      if (s->number[step->to] == NO_INDEX) {
        s->number[step->to] = (uint32_t)s->reached.count;
        PUSH(s->arena, s->reached, step->to);
      }
    }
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
    send_error(s->request->job, lacking->where,
               "state '%s' has no transition for %s; %s needs each input in each state, if only as "
               "a loop",
               lacking->name, names.bytes, s->request->strategy);
  return CM_OK;
}

/* Sets `row` to the state's transition for each input. A transition may be stated twice. */
static cm_status read_row(mealy_builder *s, uint32_t from, uint32_t *row) {
  const machine *m = s->machine;
  memset(row, 0xff, s->input_names.count * sizeof *row);
  for (uint32_t t = s->first_out[from]; t != NO_INDEX; t = s->next_out[t]) {
    if (row[s->input_of[t]] == NO_INDEX)
      row[s->input_of[t]] = t;
    const transition *step = &m->transitions.items[t];
    const transition *first = &m->transitions.items[row[s->input_of[t]]];
    bool agree = step->to == first->to && strcmp(step->output, first->output) == 0;
    if (!agree && s->errors++ < LIMIT_ERRORS)
      send_error(s->request->job, step->where,
                 "state '%s' answers '%s' in two ways, with '%s' to '%s' and with '%s' to '%s'; %s "
                 "needs a deterministic machine",
                 m->states.items[from].name, step->action, first->output,
                 m->states.items[first->to].name, step->output, m->states.items[step->to].name,
                 s->request->strategy);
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
  uint32_t *row;
  ALLOC(s->arena, row, s->input_names.count);
  for (size_t i = 0; i < s->reached.count && s->errors < LIMIT_ERRORS; i++)
    TRY(read_row(s, s->reached.items[i], row));
  if (s->errors)
    return CM_INVALID;

  *table = (mealy){.states = (uint32_t)s->reached.count, .inputs = (uint32_t)s->input_names.count};
  TRY(allocate(s->arena, table));
  for (uint32_t state = 0; state < table->states; state++) {
    table->origin[state] = s->reached.items[state];
    TRY(read_row(s, table->origin[state], row));
    for (uint32_t input = 0; input < table->inputs; input++) {
      const transition *step = &s->machine->transitions.items[row[input]];
      uint32_t index = move_index(table, state, input);
      table->transition[index] = row[input];
      table->moves[index] = (move){s->number[step->to], (uint32_t)outputs.count};
      TRY(map_intern(&outputs, slice_of(step->output), &table->moves[index].output));
    }
  }
  find_access_sequences(table);
  return CM_OK;
}

cm_status mealy_open(const request *request, arena *arena, mealy *table) {
  mealy_builder s = {.request = request, .machine = &request->model->machine, .arena = arena};
  location file = {.source = request->model->source};
  if (!s.machine->mealy)
    return invalid(request->job, file,
                   "%s tells states apart by their outputs, and this machine has none; add them, "
                   "or use --strategy transitions",
                   request->strategy);
  uint32_t start;
  TRY(machine_start(request->job, s.machine, request->settings->start, &start));
  TRY(link_transitions(&s));
  TRY(explore(&s, start));
  if (s.input_names.count == 0)
    return invalid(request->job, file, "no transition leaves '%s', where the tests start",
                   s.machine->states.items[start].name);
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
