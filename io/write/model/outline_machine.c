/* A machine's outline. */
#include <inttypes.h>

#include "io/write/escape.h"
#include "io/write/model/fsm.h"
#include "io/write/model/outline.h"
#include "model/machine_text.h"

static json_t *names_json(const text_list *names, buffer *phrase) {
  put_fsm_names(phrase, names);
  return json_take(phrase);
}

static json_t *condition_json(const machine *machine, const term *condition, buffer *phrase) {
  if (condition)
    put_fsm_term(phrase, machine, condition);
  return json_take(phrase);
}

static json_t *states_json(const machine *machine, bool only_exits) {
  json_t *list = json_array();
  for (size_t i = 0; i < machine->states.count; i++)
    if (!only_exits || machine->states.items[i].exit)
      list = json_push(list, json_string(machine->states.items[i].name));
  return list;
}

static json_t *lines_json(const location *lines, size_t count) {
  json_t *list = json_array();
  for (size_t i = 0; i < count; i++)
    list = json_push(list, json_pack("{si}", "line", lines[i].line));
  return list;
}

static json_t *routines_json(const machine *machine, const routine *routines, size_t count,
                             buffer *phrase) {
  json_t *list = json_array();
  for (const routine *each = routines; count--; each++) {
    json_t *item = json_pack("{si ss so}", "line", each->where.line, "name", each->name,
                             "parameters", names_json(&each->parameters, phrase));
    put_fsm_calls(phrase, machine, each);
    list = json_push(list, json_put(item, "calls", json_take(phrase)));
  }
  return list;
}

static json_t *variable_json(const variable *each, buffer *phrase) {
  put_fsm_values(phrase, each);
  return json_pack("{si ss so so}", "line", each->where.line, "name", each->name, "values",
                   json_take(phrase), "choices",
                   each->range ? json_array() : json_texts(&each->values));
}

static json_t *requirement_json(const machine *machine, const requirement *each, buffer *phrase) {
  return json_pack("{si so}", "line", each->where.line, "condition",
                   condition_json(machine, each->condition, phrase));
}

static json_t *counter_json(const counter *each) {
  json_t *initial = each->boolean ? json_string(each->initial ? "true" : "false")
                                  : json_sprintf("%" PRId64, each->initial);
  return json_pack("{si ss so}", "line", each->where.line, "name", each->name, "initial", initial);
}

static json_t *calls_json(const machine_text *text) {
  json_t *list = json_array();
  for (size_t i = 0; i < text->calls.count; i++) {
    const written_call *each = &text->calls.items[i];
    list = json_push(list, json_pack("{ss si si si si so}", "name", each->callee.name, "line",
                                     each->callee.line, "column", each->callee.column, "nameEnd",
                                     each->callee.end_column, "endColumn", each->end_column,
                                     "arguments", json_texts(&each->arguments)));
  }
  return list;
}

json_t *outline_machine(const machine *machine, buffer *phrase) {
  json_t *variables = json_array(), *requirements = json_array(), *counters = json_array();
  for (size_t i = 0; i < machine->variables.count; i++)
    variables = json_push(variables, variable_json(&machine->variables.items[i], phrase));
  for (size_t i = 0; i < machine->requirements.count; i++)
    requirements =
        json_push(requirements, requirement_json(machine, &machine->requirements.items[i], phrase));
  for (size_t i = 0; i < machine->counters.count; i++)
    counters = json_push(counters, counter_json(&machine->counters.items[i]));
  json_t *outline = json_pack(
      "{ss so so ss so so so so so so so}", "kind", "machine", "states",
      states_json(machine, false), "exits", states_json(machine, true), "entry",
      machine->entry == NO_INDEX ? "" : machine->states.items[machine->entry].name,
      "entryStatements", lines_json(&machine->entry_where, machine->entry_where.line > 0),
      "exitStatements", lines_json(machine->exit_lines.items, machine->exit_lines.count), "tokens",
      routines_json(machine, machine->tokens.items, machine->tokens.count, phrase), "functions",
      routines_json(machine, machine->functions.items, machine->functions.count, phrase),
      "variables", variables, "requirements", requirements, "counters", counters);
  const machine_text *text = machine->text ? machine->text : &(machine_text){0};
  outline = json_put(outline, "uses", uses_json(&text->data_uses));
  return json_put(outline, "calls", calls_json(text));
}

/* ---- Transitions --------------------------------------------------------------------------- */

/* Empties `phrase`. */
static void put_phrase_after(buffer *out, const char *lead, buffer *phrase) {
  const char *text = buffer_string(phrase);
  out->failed |= !text;
  put_json_after(out, lead, text);
  phrase->size = 0;
}

static void put_transition(buffer *out, const machine *machine, transition_statement shown,
                           const char *edge, buffer *phrase) {
  const transition *step = shown.rest;
  buffer_format(out, "{\"line\": %" PRIu32, step->where.line);
  put_json_after(out, ", \"from\": ", shown.from);
  put_json_after(out, ", \"to\": ", shown.to);
  put_json_after(out, ", \"action\": ", step->action);
  put_json_after(out, ", \"output\": ", or_empty(step->output));
  put_json_after(out, ", \"edge\": ", or_empty(edge));
  if (step->guard)
    put_fsm_term(phrase, machine, step->guard);
  put_phrase_after(out, ", \"guard\": ", phrase);
  put_json_after(out, ", \"condition\": ", step->condition);
  put_fsm_commands(phrase, machine, step);
  put_phrase_after(out, ", \"commands\": ", phrase);
  if (step->weight != 1)
    put_fsm_weight(phrase, step->weight);
  put_phrase_after(out, ", \"weight\": ", phrase);
  buffer_char(out, '}');
}

static cm_status put_written(buffer *out, const machine *machine, buffer *phrase) {
  const machine_text *text = machine->text;
  buffer_text(out, ", \"written\": {\"transitions\": [");
  for (size_t i = 0; i < text->transitions.count; i++) {
    buffer_text(out, i ? ", " : "");
    put_transition(out, machine, text->transitions.items[i], NULL, phrase);
  }
  buffer_text(out, "], ");
  json_t *groups = json_array();
  for (size_t i = 0; i < text->groups.count; i++) {
    const written_group *each = &text->groups.items[i];
    groups = json_push(groups, json_pack("{si ss so}", "line", each->where.line, "name", each->name,
                                         "members", json_texts(&each->members)));
  }
  TRY(put_json_members(out, json_pack("{so ss so so}", "groups", groups, "entry",
                                      or_empty(text->entry), "exits", json_texts(&text->exits),
                                      "groupUses", uses_json(&text->group_uses))));
  buffer_char(out, '}');
  return CM_OK;
}

cm_status put_outline_transitions(buffer *out, const machine *machine, buffer *phrase) {
  const char **edges;
  TRY(machine_edges(phrase->arena, machine, &edges));
  buffer_text(out, ", \"transitions\": [");
  for (size_t i = 0; i < machine->transitions.count; i++) {
    const transition *step = &machine->transitions.items[i];
    transition_statement shown = {machine->states.items[step->from].name,
                                  machine->states.items[step->to].name, step};
    buffer_text(out, i ? ", " : "");
    put_transition(out, machine, shown, edges ? edges[i] : NULL, phrase);
  }
  buffer_char(out, ']');
  return machine->text && machine->text->groups.count ? put_written(out, machine, phrase) : CM_OK;
}
