#include "io/scaffold/stubs.h"

#include "io/write/model/elements.h"

/* Both leave a wide margin to what one Java class can hold. */
enum { LIMIT_STUBS = 10000, LIMIT_STUB_PARAMETERS = 200 };

enum { STATES_LISTED = 8 };

/* Does nothing if the stub is there. `name` and the texts of `added` may be NULL for lack of
 * memory. */
static cm_status add_stub(stub_set *stubs, const char *name, stub added) {
  job *job = stubs->request->job;
  uint32_t index = (uint32_t)stubs->list.count;
  NEED(name && added.key && added.help);
  TRY(map_intern(&stubs->by_key, slice_of(added.key), &index));
  if (index < stubs->list.count)
    return CM_OK;
  if (index == LIMIT_STUBS)
    return refuse(job, NOWHERE, "the adapter would have more than %s stubs; use 'casemill run'",
                  grouped(LIMIT_STUBS).text);
  NEED(added.identifier = identifier_for(job->arena, stubs->language, name));
  stubs->has_given |= added.takes_given;
  PUSH(job->arena, stubs->list, added);
  return CM_OK;
}

const char *stub_key(arena *arena, const char *kind, const char *name) {
  return name ? text_format(arena, "%s %s", kind, name) : NULL;
}

static stub_result result_of(const model *model, const column *result) {
  if (result->type == COLUMN_BOOLEAN)
    return strcmp(model->format, "dmn") == 0 ? RESULT_TRUTH : RESULT_FLAG;
  if (model->spec.sort == SPEC_PLAIN)
    return RESULT_TEXT;
  return result->type == COLUMN_NUMBER ? RESULT_NUMBER
         : result->type == COLUMN_DATE ? RESULT_DATE
                                       : RESULT_CHOICE;
}

static cm_status add_column_stubs(stub_set *stubs) {
  arena *arena = stubs->request->job->arena;
  const layout *columns = stubs->request->columns;
  bool expects = false, negative = false;
  for (size_t c = 0; c < columns->count; c++) {
    expects |= columns->items[c].expected;
    for (size_t e = 0; e < columns->items[c].entries.count; e++)
      negative |= columns->items[c].entries.items[e].negative;
  }
  TRY(add_stub(stubs, STUB_RUN,
               (stub){STUB_RUN, "Runs the system on the given inputs, and keeps what it does.",
                      .takes_given = true}));
  if (negative) {
    stub invalid = {STUB_RUN_INVALID,
                    "Runs the system on the given inputs, of which it must reject the one named.",
                    .takes_given = true};
    PUSH(arena, invalid.parameters, "culprit");
    TRY(add_stub(stubs, STUB_RUN_INVALID, invalid));
  }
  if (negative || !expects)
    TRY(add_stub(stubs, STUB_PASSED,
                 (stub){STUB_PASSED,
                        negative ? "Whether the system worked in run, or rejected the culprit in "
                                   "run_invalid."
                                 : "Whether the system worked in the run.",
                        .result = RESULT_FLAG}));
  for (size_t c = 0; c < columns->count; c++) {
    const column *result = &columns->items[c];
    if (!result->expected)
      continue;
    bool flag = result->type == COLUMN_BOOLEAN;
    const char *help = flag ? text_format(arena, "Whether this holds after the run: %s",
                                          result->description ? result->description : result->name)
                            : text_format(arena, "The value of %s after the run.", result->name);
    TRY(add_stub(stubs, result->name,
                 (stub){stub_key(arena, "result", result->name), help,
                        .result = result_of(stubs->request->model, result)}));
  }
  return CM_OK;
}

static cm_status add_token_stub(stub_set *stubs, const routine *token) {
  job *job = stubs->request->job;
  stub added = {stub_key(job->arena, "token", token->name),
                text_format(job->arena, "The token %s.", token->name), .result = RESULT_NONE};
  if (token->parameters.count > LIMIT_STUB_PARAMETERS)
    return refuse(job, token->where, "a stub takes at most %d parameters; split '%s'",
                  LIMIT_STUB_PARAMETERS, token->name);
  for (size_t i = 0; i < token->parameters.count; i++) {
    char *name = text_copy(job->arena, slice_of(token->parameters.items[i]));
    NEED(name);
    for (char *at = name; *at && stubs->language->lower_parameters; at++)
      *at = (char)(*at >= 'A' && *at <= 'Z' ? *at - 'A' + 'a' : *at);
    NEED(name = identifier_for(job->arena, stubs->language, name));
    PUSH(job->arena, added.parameters, name);
  }
  TRY(resolve_clashes(job->arena, added.parameters.items, token->parameters.items,
                      added.parameters.count));
  return add_stub(stubs, token->name, added);
}

static bool makes_calls(const transition *step) {
  for (size_t c = 0; c < step->commands.count; c++)
    if (!step->commands.items[c].value)
      return true;
  return false;
}

static bool passes_variable(const transition *step, int64_t variable) {
  for (size_t c = 0; c < step->commands.count; c++) {
    const call *made = &step->commands.items[c].call;
    for (size_t a = 0; a < made->arguments.count; a++)
      if (made->arguments.items[a].op == TERM_VARIABLE &&
          made->arguments.items[a].number == variable)
        return true;
  }
  return false;
}

static bool reads_unpassed(const transition *step, const term *tree) {
  if (tree && tree->op == TERM_VARIABLE)
    return !passes_variable(step, tree->number);
  return tree && (reads_unpassed(step, tree->left) || reads_unpassed(step, tree->right));
}

/* Whether the step depends on a value that none of its calls gives to the system. */
static bool reads_data(const transition *step) {
  bool reads = reads_unpassed(step, step->guard);
  for (size_t c = 0; c < step->commands.count; c++)
    reads |= reads_unpassed(step, step->commands.items[c].value);
  return reads;
}

const char *element_name(const stub_set *stubs, arena *arena, const element *known) {
  return stubs->several_models ? text_format(arena, "%s.%s", known->model, known->name)
                               : known->name;
}

bool has_action(const transition *step) {
  return !makes_calls(step) && (step->self ? *step->self->name != '\0' : !step->source);
}

const char *action_name(const stub_set *stubs, arena *arena, const transition *step) {
  return step->self ? element_name(stubs, arena, step->self) : step->action;
}

static cm_status add_vertex_stub(stub_set *stubs, const element *vertex) {
  arena *arena = stubs->request->job->arena;
  if (!vertex || !*vertex->name)
    return CM_OK;
  const char *name = element_name(stubs, arena, vertex);
  NEED(name);
  return add_stub(stubs, name,
                  (stub){stub_key(arena, "vertex", name),
                         text_format(arena, "Fails unless the system is in %s.", name),
                         .result = RESULT_NONE});
}

static cm_status add_step_stubs(stub_set *stubs, const transition *step) {
  arena *arena = stubs->request->job->arena;
  TRY(add_vertex_stub(stubs, step->source));
  if (has_action(step)) {
    const char *name = action_name(stubs, arena, step), *key = stub_key(arena, "action", name);
    NEED(key);
    if (!has_stub(stubs, key))
      TRY(add_stub(stubs, name,
                   (stub){key,
                          text_format(arena, "Performs %s%s.", name,
                                      step->output ? ", and returns the system's output" : ""),
                          .result = step->output ? RESULT_TEXT : RESULT_NONE}));
  } else if (step->output) {
    TRY(add_stub(stubs, STUB_LAST_OUTPUT,
                 (stub){STUB_LAST_OUTPUT, "The system's output in the step just taken.",
                        .result = RESULT_TEXT}));
  }
  return add_vertex_stub(stubs, step->target);
}

static cm_status add_state_stub(stub_set *stubs) {
  const machine *m = &stubs->request->model->machine;
  buffer help = {.arena = stubs->request->job->arena};
  buffer_text(&help, "The system's state:");
  for (size_t s = 0; s < MIN(m->states.count, STATES_LISTED + 1); s++)
    buffer_format(&help, " %s,", s == STATES_LISTED ? "..." : m->states.items[s].name);
  buffer_text(&help, " or \"" STATE_UNSEEN "\" to leave all checks to the other stubs.");
  return add_stub(stubs, STUB_STATE,
                  (stub){STUB_STATE, buffer_string(&help), .result = RESULT_STATE});
}

static cm_status add_stub_of_text(stub_set *stubs, stub added, const char *parameter) {
  PUSH(stubs->request->job->arena, added.parameters, parameter);
  return add_stub(stubs, added.key, added);
}

/* A step without an output shows nothing but its state. */
static bool needs_state(const machine *m) {
  for (size_t t = 0; t < machine_step_count(m); t++)
    if (!m->transitions.items[t].output || !*m->transitions.items[t].output)
      return true;
  return false;
}

static cm_status add_machine_stubs(stub_set *stubs) {
  const machine *m = &stubs->request->model->machine;
  stubs->several_models = has_several_models(m);
  for (size_t t = 0; t < machine_step_count(m); t++)
    if (reads_data(&m->transitions.items[t]))
      TRY(add_stub(stubs, STUB_PREPARE,
                   (stub){STUB_PREPARE,
                          "Sets the system up with the given data, before the first step.",
                          .takes_given = true}));
  for (size_t t = 0; t < m->tokens.count; t++)
    TRY(add_token_stub(stubs, &m->tokens.items[t]));
  TRY(add_vertex_stub(stubs, m->start_vertex));
  for (size_t t = 0; t < m->transitions.count; t++)
    TRY(add_step_stubs(stubs, &m->transitions.items[t]));
  if (machine_has_conditions(m))
    TRY(add_stub_of_text(stubs,
                         (stub){STUB_BRING_ABOUT, "Makes the condition hold for the next action.",
                                .result = RESULT_NONE},
                         "condition"));
  if (m->has_refusals)
    TRY(add_stub_of_text(
        stubs,
        (stub){STUB_REFUSES,
               "Tries the action of this name, and returns whether the system refused it.",
               .result = RESULT_FLAG},
        "action"));
  return needs_state(m) ? add_state_stub(stubs) : CM_OK;
}

static cm_status settle_identifiers(stub_set *stubs) {
  arena *arena = stubs->request->job->arena;
  const char **identifiers, **keys;
  ALLOC(arena, identifiers, stubs->list.count);
  ALLOC(arena, keys, stubs->list.count);
  for (size_t s = 0; s < stubs->list.count; s++) {
    identifiers[s] = stubs->list.items[s].identifier;
    keys[s] = stubs->list.items[s].key;
  }
  TRY(resolve_clashes(arena, identifiers, keys, stubs->list.count));
  for (size_t s = 0; s < stubs->list.count; s++)
    stubs->list.items[s].identifier = identifiers[s];
  return CM_OK;
}

cm_status find_stubs(const request *request, const language *language, stub_set *stubs) {
  *stubs = (stub_set){request, language, .by_key.arena = request->job->arena};
  TRY(request->model->kind == CM_MACHINE ? add_machine_stubs(stubs) : add_column_stubs(stubs));
  return settle_identifiers(stubs);
}
