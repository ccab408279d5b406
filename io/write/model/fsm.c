#include "io/write/model/fsm.h"

#include <inttypes.h>
#include <math.h>

#include "io/formats.h"

static void put_leaf(buffer *out, const void *model, const term *leaf) {
  const machine *machine = model;
  if (leaf->op == TERM_COUNTER)
    put_fsm_name(out, machine->counters.items[leaf->number].name);
  else if (leaf->op == TERM_VARIABLE)
    put_fsm_name(out, machine->variables.items[leaf->number].name);
  else if (leaf->op == TERM_TEXT)
    put_enclosed(out, &FSM_QUOTES, leaf->text);
  else if (leaf->text)
    buffer_text(out, leaf->text);
  else
    buffer_format(out, "%" PRId64, leaf->number);
}

void put_fsm_term(buffer *out, const machine *machine, const term *tree) {
  put_term(out, &(notation){FSM_OPERATORS, FSM_SUM, put_leaf}, machine, tree);
}

static void put_call(buffer *out, const machine *machine, const call *made, const routine *caller) {
  const routine *callees = made->function ? machine->functions.items : machine->tokens.items;
  put_fsm_name(out, callees[made->callee].name);
  buffer_char(out, '(');
  for (size_t i = 0; i < made->arguments.count; i++) {
    const term *argument = &made->arguments.items[i];
    buffer_text(out, i ? ", " : "");
    if (caller && argument->op == TERM_PARAMETER)
      put_fsm_name(out, caller->parameters.items[argument->number]);
    else
      put_leaf(out, machine, argument);
  }
  buffer_char(out, ')');
}

void put_fsm_calls(buffer *out, const machine *machine, const routine *function) {
  for (size_t i = 0; i < function->calls.count; i++) {
    buffer_text(out, i ? ", " : "");
    put_call(out, machine, &function->calls.items[i], function);
  }
}

void put_fsm_commands(buffer *out, const machine *machine, const transition *step) {
  for (size_t i = 0; i < step->commands.count; i++) {
    const command *next = &step->commands.items[i];
    buffer_text(out, i ? ", " : "");
    if (!next->value) {
      put_call(out, machine, &next->call, NULL);
      continue;
    }
    put_fsm_name(out, machine->counters.items[next->counter].name);
    buffer_text(out, " = ");
    put_fsm_term(out, machine, next->value);
  }
}

void put_fsm_names(buffer *out, const text_list *names) {
  for (size_t i = 0; i < names->count; i++) {
    buffer_text(out, i ? ", " : "");
    put_fsm_name(out, names->items[i]);
  }
}

void put_fsm_values(buffer *out, const variable *data) {
  if (data->range)
    buffer_format(out, "%s..%s", data->values.items[0], data->values.items[data->values.count - 1]);
  else
    put_fsm_names(out, &data->values);
}

static void put_head(buffer *out, const char *keyword, const char *name, const char *after) {
  buffer_format(out, "%s ", keyword);
  put_fsm_name(out, name);
  buffer_text(out, after);
}

static void put_declarations(buffer *out, const machine *machine) {
  for (size_t i = 0; i < machine->variables.count; i++) {
    put_head(out, "variable", machine->variables.items[i].name, ": ");
    put_fsm_values(out, &machine->variables.items[i]);
    buffer_char(out, '\n');
  }
  for (size_t i = 0; i < machine->requirements.count; i++) {
    buffer_text(out, "require ");
    put_fsm_term(out, machine, machine->requirements.items[i].condition);
    buffer_char(out, '\n');
  }
  for (size_t i = 0; i < machine->counters.count; i++) {
    const counter *count = &machine->counters.items[i];
    put_head(out, "counter", count->name, " = ");
    if (count->boolean)
      buffer_text(out, count->initial ? "true\n" : "false\n");
    else
      buffer_format(out, "%" PRId64 "\n", count->initial);
  }
  for (size_t i = 0; i < machine->tokens.count; i++) {
    put_head(out, "token", machine->tokens.items[i].name, "(");
    put_fsm_names(out, &machine->tokens.items[i].parameters);
    buffer_text(out, ")\n");
  }
  for (size_t i = 0; i < machine->functions.count; i++) {
    put_head(out, "function", machine->functions.items[i].name, "(");
    put_fsm_names(out, &machine->functions.items[i].parameters);
    buffer_text(out, "): ");
    put_fsm_calls(out, machine, &machine->functions.items[i]);
    buffer_char(out, '\n');
  }
  put_head(out, "entry", machine->states.items[machine->entry].name, "\n");
  for (size_t i = 0; i < machine->states.count; i++)
    if (machine->states.items[i].exit)
      put_head(out, "exit", machine->states.items[i].name, "\n");
}

/* To nine places, and without printf, whose decimal point follows the locale. */
void put_fsm_weight(buffer *out, double weight) {
  uint64_t unit = 1000000000, rest = (uint64_t)llround(MIN(weight, 1e9) * (double)unit);
  buffer_format(out, "%" PRIu64 "%s", rest / unit, rest % unit ? "." : "");
  while (rest %= unit) {
    unit /= 10;
    buffer_number(out, rest / unit);
  }
}

static void put_transition(buffer *out, const machine *machine, const transition *step) {
  put_fsm_name(out, machine->states.items[step->from].name);
  put_head(out, " ->", machine->states.items[step->to].name, ": ");
  put_fsm_name(out, step->action);
  if (step->output)
    put_head(out, " =>", step->output, "");
  if (step->guard) {
    buffer_text(out, " [");
    put_fsm_term(out, machine, step->guard);
    buffer_char(out, ']');
  }
  if (step->condition)
    put_head(out, " when", step->condition, "");
  buffer_text(out, step->commands.count ? " / " : "");
  put_fsm_commands(out, machine, step);
  if (step->weight != 1) {
    buffer_text(out, " @");
    put_fsm_weight(out, step->weight);
  }
}

#define WITHOUT_TAGS "convert to GraphWalker's JSON, or add --allow dropped-tags"

static cm_status require_expressible(job *job, const machine *machine) {
  bool *used;
  ALLOC(job->arena, used, machine->states.count);
  if (machine->entry == NO_INDEX)
    return invalid(job, NOWHERE, ".fsm needs an entry state; set a start element, or use --start");
  bool keeps_tags = !job_allows(job, "dropped-tags");
  if (keeps_tags && machine->blocked.source)
    return invalid_about(job, "dropped-tags", machine->blocked, NO_SUBJECTS,
                         ".fsm cannot hold a blocked element, nor requirement tags; " WITHOUT_TAGS);
  used[machine->entry] = true;
  for (uint32_t i = 0; i < machine->transitions.count; i++) {
    const transition *step = &machine->transitions.items[i];
    used[step->from] = used[step->to] = true;
    if (keeps_tags && transition_has_tags(step))
      return invalid_about(job, "dropped-tags", step->where, NO_SUBJECTS,
                           ".fsm cannot hold the requirement tags here; " WITHOUT_TAGS);
  }
  for (size_t i = 0; i < machine->states.count; i++) {
    const state *lone = &machine->states.items[i];
    if (!used[i] && !lone->exit)
      return invalid(job, lone->where,
                     ".fsm cannot hold the state '%s', which has no transition; connect or "
                     "remove it",
                     lone->name);
  }
  return CM_OK;
}

/* A line break within a name shows as a line that ends inside quotes. */
static cm_status require_whole_lines(job *job, slice text) {
  bool quoted = false;
  for (size_t at = 0, start = 0; at < text.size; at++) {
    char next = text.start[at];
    if (quoted && (next == '\n' || next == '\r'))
      return invalid(job, NOWHERE,
                     ".fsm cannot hold the line break in the name that starts %.*s; remove it",
                     (int)(at - start), text.start + start);
    at += next == '\\';
    quoted ^= next == '"';
    start = next == '"' ? at : start;
  }
  return CM_OK;
}

cm_status write_fsm(const request *request, buffer *out) {
  const model *model = request->model;
  const machine *machine = &model->machine;
  TRY(require_expressible(request->job, machine));
  size_t start = out->size;
  put_declarations(out, machine);
  buffer_char(out, '\n');
  for (size_t i = 0; i < machine->transitions.count; i++) {
    put_transition(out, machine, &machine->transitions.items[i]);
    buffer_char(out, '\n');
  }
  TRY(buffer_status(out));
  return require_whole_lines(request->job, (slice){out->bytes + start, out->size - start});
}
