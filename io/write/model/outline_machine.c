/* A machine's outline. */
#include <inttypes.h>

#include "io/write/model/fsm.h"
#include "io/write/model/outline.h"

static void put_names(outline *json, const char *key, const text_list *names) {
  put_fsm_names(&json->phrase, names);
  outline_phrase(json, key);
}

static void put_condition(outline *json, const char *key, const machine *machine,
                          const term *condition) {
  if (condition)
    put_fsm_term(&json->phrase, machine, condition);
  outline_phrase(json, key);
}

static void put_states(outline *json, const char *key, const machine *machine, bool only_exits) {
  outline_open(json, key, '[');
  for (size_t i = 0; i < machine->states.count; i++)
    if (!only_exits || machine->states.items[i].exit)
      outline_text(json, NULL, machine->states.items[i].name);
  outline_close(json, ']');
}

static void put_lines(outline *json, const char *key, const location *lines, size_t count) {
  outline_open(json, key, '[');
  for (size_t i = 0; i < count; i++) {
    outline_statement(json, lines[i]);
    outline_close(json, '}');
  }
  outline_close(json, ']');
}

static void put_transition(outline *json, const machine *machine, const transition *step,
                           const char *edge) {
  outline_statement(json, step->where);
  outline_text(json, "from", machine->states.items[step->from].name);
  outline_text(json, "to", machine->states.items[step->to].name);
  outline_text(json, "action", step->action);
  outline_text(json, "output", step->output);
  outline_text(json, "edge", edge);
  put_condition(json, "guard", machine, step->guard);
  put_fsm_commands(&json->phrase, machine, step);
  outline_phrase(json, "commands");
  if (step->weight != 1)
    put_fsm_weight(&json->phrase, step->weight);
  outline_phrase(json, "weight");
  outline_close(json, '}');
}

static void put_routines(outline *json, const char *key, const machine *machine,
                         const routine *routines, size_t count) {
  outline_open(json, key, '[');
  for (const routine *each = routines; count--; each++) {
    outline_statement(json, each->where);
    outline_text(json, "name", each->name);
    put_names(json, "parameters", &each->parameters);
    put_fsm_calls(&json->phrase, machine, each);
    outline_phrase(json, "calls");
    outline_close(json, '}');
  }
  outline_close(json, ']');
}

static void put_variables(outline *json, const machine *machine) {
  outline_open(json, "variables", '[');
  for (size_t i = 0; i < machine->variables.count; i++) {
    const variable *each = &machine->variables.items[i];
    outline_statement(json, each->where);
    outline_text(json, "name", each->name);
    put_names(json, "values", &each->values);
    outline_close(json, '}');
  }
  outline_close(json, ']');
  outline_open(json, "requirements", '[');
  for (size_t i = 0; i < machine->requirements.count; i++) {
    outline_statement(json, machine->requirements.items[i].where);
    put_condition(json, "condition", machine, machine->requirements.items[i].condition);
    outline_close(json, '}');
  }
  outline_close(json, ']');
}

static void put_counters(outline *json, const machine *machine) {
  outline_open(json, "counters", '[');
  for (size_t i = 0; i < machine->counters.count; i++) {
    const counter *each = &machine->counters.items[i];
    outline_statement(json, each->where);
    outline_text(json, "name", each->name);
    if (each->boolean)
      buffer_text(&json->phrase, each->initial ? "true" : "false");
    else
      buffer_format(&json->phrase, "%" PRId64, each->initial);
    outline_phrase(json, "initial");
    outline_close(json, '}');
  }
  outline_close(json, ']');
}

cm_status outline_machine(outline *json, arena *scratch, const machine *machine) {
  const char **edges;
  TRY(machine_edges(scratch, machine, &edges));
  outline_text(json, "kind", "machine");
  put_states(json, "states", machine, false);
  put_states(json, "exits", machine, true);
  outline_text(json, "entry",
               machine->entry == NO_INDEX ? NULL : machine->states.items[machine->entry].name);
  put_lines(json, "entryStatements", &machine->entry_where, machine->entry_where.line > 0);
  put_lines(json, "exitStatements", machine->exit_lines.items, machine->exit_lines.count);
  outline_open(json, "transitions", '[');
  for (size_t i = 0; i < machine->transitions.count; i++)
    put_transition(json, machine, &machine->transitions.items[i], edges ? edges[i] : NULL);
  outline_close(json, ']');
  put_routines(json, "tokens", machine, machine->tokens.items, machine->tokens.count);
  put_routines(json, "functions", machine, machine->functions.items, machine->functions.count);
  put_variables(json, machine);
  put_counters(json, machine);
  return CM_OK;
}
