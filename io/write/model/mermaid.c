/* A machine as a Mermaid state diagram that reads back, alone or in a block of Markdown. */
#include <inttypes.h>

#include "io/formats.h"
#include "io/write/model/fsm.h"

/* Mermaid's own marks, and those of our labels, become codes such as #59;. */
static void put_text(buffer *out, const char *text, const char *marks) {
  for (const char *at = text; *at; at++) {
    bool edge = *at == ' ' && (at == text || at[1] == ' ' || !at[1]);
    bool lists = strchr(marks, '|') && !strncasecmp(at, " or ", strlen(" or "));
    if (edge || lists || (unsigned char)*at < ' ' || strchr("#&;:%\"\\*`<>{}", *at) ||
        strchr(marks, *at))
      buffer_format(out, "#%d;", *at);
    else
      buffer_char(out, *at);
  }
}

static bool can_be_id(const char *name) {
  static const char *const keywords[] = {
      "state", "note", "class", "classdef", "style",    "direction", "scale",       "hide",
      "click", "href", "title", "default",  "accTitle", "accDescr",  "stateDiagram"};
  for (size_t i = 0; i < COUNT_OF(keywords); i++)
    if (slice_is_word(slice_of(name), keywords[i]))
      return false;
  return is_one_word(name) && *name != '_';
}

static void put_id(buffer *out, const machine *machine, uint32_t state) {
  if (can_be_id(machine->states.items[state].name))
    buffer_text(out, machine->states.items[state].name);
  else
    buffer_format(out, "_%" PRIu32, state + 1);
}

/* A label's names are single words, which a history's counter is not. */
static void put_leaf(buffer *out, const void *model, const term *leaf) {
  const machine *machine = model;
  if (leaf->op == TERM_COUNTER)
    for (const char *at = machine->counters.items[leaf->number].name; *at; at++)
      buffer_char(out, *at == ' ' ? '_' : *at);
  else if (leaf->text)
    buffer_text(out, leaf->text);
  else
    buffer_format(out, "%" PRId64, leaf->number);
}

static void put_formula(buffer *out, const machine *machine, const term *tree) {
  put_term(out, &(notation){FSM_OPERATORS, FSM_SUM, put_leaf}, machine, tree);
}

static void put_guard(buffer *out, const machine *machine, const transition *step) {
  bool both = step->guard && step->condition;
  buffer_text(out, both ? " [(" : " [");
  if (step->guard)
    put_formula(out, machine, step->guard);
  buffer_text(out, both ? ") and (" : "");
  if (step->condition)
    put_text(out, step->condition, "[]");
  buffer_text(out, both ? ")]" : "]");
}

static void put_transition(buffer *out, const machine *machine, const transition *step) {
  bool answers = step->output && *step->output, guarded = step->guard || step->condition;
  buffer_text(out, "    ");
  put_id(out, machine, step->from);
  buffer_text(out, " --> ");
  put_id(out, machine, step->to);
  buffer_text(out, !step->unnamed ? " : " : guarded || answers || step->commands.count ? " :" : "");
  put_text(out, step->unnamed ? "" : step->action, "/[](),|");
  if (guarded)
    put_guard(out, machine, step);
  for (size_t i = 0; i < step->commands.count; i++) {
    buffer_text(out, i ? ", " : " / ");
    put_leaf(out, machine, &(term){TERM_COUNTER, .number = step->commands.items[i].counter});
    buffer_text(out, " = ");
    put_formula(out, machine, step->commands.items[i].value);
  }
  if (answers) {
    buffer_text(out, step->commands.count ? ", " : " / ");
    put_text(out, step->output, "");
  }
  buffer_char(out, '\n');
}

static void put_start(buffer *out, const machine *machine) {
  buffer_text(out, "    [*] --> ");
  put_id(out, machine, machine->entry);
  for (uint32_t c = 0; c < machine->counters.count; c++) {
    const counter *each = &machine->counters.items[c];
    buffer_text(out, c ? ", " : " : / ");
    put_leaf(out, machine, &(term){TERM_COUNTER, .number = c});
    if (each->boolean)
      buffer_text(out, each->initial ? " = true" : " = false");
    else
      buffer_format(out, " = %" PRId64, each->initial);
  }
  buffer_char(out, '\n');
}

static cm_status cannot_hold(job *job, location where, const char *what) {
  return invalid(job, where, "Mermaid cannot hold %s; convert to .fsm or .xml", what);
}

static bool is_plain_name(const char *name) {
  for (slice rest = slice_of(name), word; rest.size;) {
    scanner text = {.rest = rest};
    if (scan_number(&(scanner){.rest = slice_of(name)}, &word) || !scan_word(&text, &word))
      return false;
    rest = text.rest;
    if (rest.size > 1 && *rest.start == '.')
      rest = (slice){rest.start + 1, rest.size - 1};
  }
  return *name && datum_of(name).text;
}

static cm_status check_fit(job *job, const machine *machine) {
  if (machine->entry == NO_INDEX)
    return invalid(job, NOWHERE, "Mermaid needs an entry state, and the machine has none");
  if (machine->blocked.source)
    return cannot_hold(job, machine->blocked, "a blocked element");
  if (machine->variables.count)
    return cannot_hold(job, machine->variables.items[0].where, "a variable");
  if (machine->requirements.count)
    return cannot_hold(job, machine->requirements.items[0].where, "a 'require' line");
  if (machine->tokens.count)
    return cannot_hold(job, machine->tokens.items[0].where, "a token");
  for (size_t c = 0; c < machine->counters.count; c++)
    if (!is_plain_name(machine->counters.items[c].name))
      return cannot_hold(job, machine->counters.items[c].where, "this counter's name");
  for (size_t t = 0; t < machine->transitions.count; t++) {
    const transition *step = &machine->transitions.items[t];
    if (step->weight != 1 || transition_has_tags(step) || !*step->action)
      return cannot_hold(job, step->where,
                         step->weight != 1 ? "a weight"
                         : *step->action   ? "requirement tags"
                                           : "an edge without a name");
  }
  return CM_OK;
}

cm_status write_mermaid(const request *request, buffer *out) {
  const machine *machine = &request->model->machine;
  TRY(check_fit(request->job, machine));
  buffer_text(out, "stateDiagram-v2\n");
  buffer_text(out, machine->mealy ? "    %% " LABEL_FORM "\n" : "");
  for (uint32_t s = 0; s < machine->states.count; s++)
    if (!can_be_id(machine->states.items[s].name)) {
      buffer_text(out, "    state \"");
      put_text(out, machine->states.items[s].name, "");
      buffer_format(out, "\" as _%" PRIu32 "\n", s + 1);
    }
  put_start(out, machine);
  for (size_t t = 0; t < machine->transitions.count; t++)
    put_transition(out, machine, &machine->transitions.items[t]);
  for (uint32_t s = 0; s < machine->states.count; s++)
    if (machine->states.items[s].exit) {
      buffer_text(out, "    ");
      put_id(out, machine, s);
      buffer_text(out, " --> [*]\n");
    }
  return buffer_status(out);
}

cm_status write_markdown_model(const request *request, buffer *out) {
  buffer_text(out, "```mermaid\n");
  TRY(write_mermaid(request, out));
  buffer_text(out, "```\n");
  return buffer_status(out);
}
