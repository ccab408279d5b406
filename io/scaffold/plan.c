#include "io/scaffold/plan.h"

#include "io/write/elements.h"
#include "io/write/sheet.h"

/* Both leave a wide margin to what one Java class can hold. */
enum { LIMIT_STUBS = 10000, LIMIT_STUB_PARAMETERS = 200 };
enum { INPUTS_LISTED = 50, VALUES_LISTED = 8 };

/* The stubs that stand for nothing in the model. Their keys are their identifiers. */
#define RUN "run"
#define RUN_INVALID "run_invalid"
#define PREPARE "prepare"
#define LAST_OUTPUT "last_output"

/* ---- Stubs --------------------------------------------------------------------------------- */

/* Does nothing if the stub is there. `name` and the texts of `added` may be NULL for lack of
 * memory. */
static cm_status add_stub(plan *p, const char *name, stub added) {
  job *job = p->request->job;
  uint32_t index = (uint32_t)p->stubs.count;
  NEED(name && added.key && added.help);
  TRY(map_intern(&p->by_key, slice_of(added.key), &index));
  if (index < p->stubs.count)
    return CM_OK;
  if (index == LIMIT_STUBS)
    return refuse(job, NOWHERE, "the adapter would have more than %s stubs; use 'casemill run'",
                  grouped(LIMIT_STUBS).text);
  NEED(added.identifier = identifier_for(job->arena, p->language, name));
  p->has_given |= added.takes_given;
  PUSH(job->arena, p->stubs, added);
  return CM_OK;
}

static const char *key_of(arena *arena, const char *kind, const char *name) {
  return name ? text_format(arena, "%s %s", kind, name) : NULL;
}

static cm_status add_column_stubs(plan *p) {
  arena *arena = p->request->job->arena;
  const layout *columns = p->request->columns;
  bool expects = false, negative = false;
  for (size_t c = 0; c < columns->count; c++) {
    expects |= columns->items[c].expected;
    for (size_t e = 0; e < columns->items[c].entries.count; e++)
      negative |= columns->items[c].entries.items[e].negative;
  }
  TRY(add_stub(p, RUN,
               (stub){RUN,
                      expects ? "Runs the system on the given inputs, and keeps what it does."
                              : "Runs the system on the given inputs, and fails unless it works.",
                      .takes_given = true}));
  if (negative) {
    stub invalid = {
        RUN_INVALID,
        "Runs the system on the given inputs, and fails unless it rejects the one named.",
        .takes_given = true};
    PUSH(arena, invalid.parameters, "culprit");
    TRY(add_stub(p, RUN_INVALID, invalid));
  }
  for (size_t c = 0; c < columns->count; c++) {
    const column *result = &columns->items[c];
    if (!result->expected)
      continue;
    bool flag = result->type == COLUMN_BOOLEAN;
    const char *help = flag ? text_format(arena, "Whether this holds after the run: %s",
                                          result->description ? result->description : result->name)
                            : text_format(arena, "The value of %s after the run.", result->name);
    TRY(add_stub(p, result->name,
                 (stub){key_of(arena, "result", result->name), help,
                        .result = flag ? RESULT_FLAG : RESULT_TEXT}));
  }
  return CM_OK;
}

static cm_status add_token_stub(plan *p, const routine *token) {
  job *job = p->request->job;
  stub added = {key_of(job->arena, "token", token->name),
                text_format(job->arena, "The token %s.", token->name), .result = RESULT_NONE};
  if (token->parameters.count > LIMIT_STUB_PARAMETERS)
    return refuse(job, token->where, "a stub takes at most %d parameters; split '%s'",
                  LIMIT_STUB_PARAMETERS, token->name);
  for (size_t i = 0; i < token->parameters.count; i++) {
    char *name = text_copy(job->arena, slice_of(token->parameters.items[i]));
    NEED(name);
    for (char *at = name; *at && p->language->lower_parameters; at++)
      *at = (char)(*at >= 'A' && *at <= 'Z' ? *at - 'A' + 'a' : *at);
    NEED(name = identifier_for(job->arena, p->language, name));
    PUSH(job->arena, added.parameters, name);
  }
  TRY(resolve_clashes(job->arena, added.parameters.items, token->parameters.items,
                      added.parameters.count));
  return add_stub(p, token->name, added);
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

static const char *element_name(const plan *p, arena *arena, const element *known) {
  return p->several_models ? text_format(arena, "%s.%s", known->model, known->name) : known->name;
}

/* GraphWalker calls nothing for an edge without a name, nor for a jump between shared vertices. */
static bool has_action(const transition *step) {
  return !makes_calls(step) && (step->self ? *step->self->name != '\0' : !step->source);
}

static const char *action_name(const plan *p, arena *arena, const transition *step) {
  return step->self ? element_name(p, arena, step->self) : step->action;
}

static cm_status add_vertex_stub(plan *p, const element *vertex) {
  arena *arena = p->request->job->arena;
  if (!vertex || !*vertex->name)
    return CM_OK;
  const char *name = element_name(p, arena, vertex);
  NEED(name);
  return add_stub(p, name,
                  (stub){key_of(arena, "vertex", name),
                         text_format(arena, "Fails unless the system is in %s.", name),
                         .result = RESULT_NONE});
}

static cm_status add_step_stubs(plan *p, const transition *step) {
  arena *arena = p->request->job->arena;
  TRY(add_vertex_stub(p, step->source));
  if (has_action(step)) {
    const char *name = action_name(p, arena, step), *key = key_of(arena, "action", name);
    NEED(key);
    if (map_find(&p->by_key, slice_of(key)) == NO_INDEX)
      TRY(add_stub(p, name,
                   (stub){key,
                          text_format(arena, "Performs %s%s.", name,
                                      step->output ? ", and returns the system's output" : ""),
                          .result = step->output ? RESULT_TEXT : RESULT_NONE}));
  } else if (step->output) {
    TRY(add_stub(
        p, LAST_OUTPUT,
        (stub){LAST_OUTPUT, "The system's output in the step just taken.", .result = RESULT_TEXT}));
  }
  return add_vertex_stub(p, step->target);
}

static cm_status add_machine_stubs(plan *p) {
  const machine *m = &p->request->model->machine;
  p->several_models = has_several_models(m);
  for (size_t t = 0; t < m->transitions.count; t++)
    if (reads_data(&m->transitions.items[t]))
      TRY(add_stub(p, PREPARE,
                   (stub){PREPARE, "Sets the system up with the given data, before the first step.",
                          .takes_given = true}));
  for (size_t t = 0; t < m->tokens.count; t++)
    TRY(add_token_stub(p, &m->tokens.items[t]));
  for (size_t t = 0; t < m->transitions.count; t++)
    TRY(add_step_stubs(p, &m->transitions.items[t]));
  return CM_OK;
}

static cm_status settle_identifiers(plan *p) {
  arena *arena = p->request->job->arena;
  const char **identifiers, **keys;
  ALLOC(arena, identifiers, p->stubs.count);
  ALLOC(arena, keys, p->stubs.count);
  for (size_t s = 0; s < p->stubs.count; s++) {
    identifiers[s] = p->stubs.items[s].identifier;
    keys[s] = p->stubs.items[s].key;
  }
  TRY(resolve_clashes(arena, identifiers, keys, p->stubs.count));
  for (size_t s = 0; s < p->stubs.count; s++)
    p->stubs.items[s].identifier = identifiers[s];
  return CM_OK;
}

cm_status plan_open(const request *request, const language *language, plan *opened) {
  arena *arena = request->job->arena;
  const char *title = text_copy(arena, model_title(request->model));
  NEED(title);
  *opened = (plan){request, language, .by_key.arena = arena};
  NEED(opened->title = identifier_for(arena, &(struct language){"", .ascii = true},
                                      strcmp(title, "-") ? title : "model"));
  TRY(request->model->kind == CM_MACHINE ? add_machine_stubs(opened) : add_column_stubs(opened));
  return settle_identifiers(opened);
}

/* ---- Tests --------------------------------------------------------------------------------- */

typedef struct draft {
  const plan *plan;
  arena *arena;
  statement_list *body;
} draft;

/* Does nothing if the plan has no such stub. */
static cm_status add_call(draft *d, const char *key, const char *const *arguments,
                          const char *expected) {
  NEED(key);
  uint32_t index = map_find(&d->plan->by_key, slice_of(key));
  if (index != NO_INDEX)
    PUSH(d->arena, *d->body, (statement){&d->plan->stubs.items[index], arguments, expected});
  return CM_OK;
}

static cm_status draft_row(draft *d, const test *row) {
  const layout *columns = d->plan->request->columns;
  const char *const *culprit = NULL;
  for (size_t c = 0; c < columns->count; c++)
    if (row->cells[c] != CELL_NONE && columns->items[c].entries.items[row->cells[c]].negative)
      culprit = &columns->items[c].name;
  TRY(add_call(d, culprit ? RUN_INVALID : RUN, culprit, NULL));
  for (size_t c = 0; c < columns->count; c++)
    if (columns->items[c].expected && row->cells[c] != CELL_NONE)
      TRY(add_call(d, key_of(d->arena, "result", columns->items[c].name), NULL,
                   column_text(&columns->items[c], row->cells[c])));
  return CM_OK;
}

static cm_status check_vertex(draft *d, const element *vertex) {
  return vertex ? add_call(d, key_of(d->arena, "vertex", element_name(d->plan, d->arena, vertex)),
                           NULL, NULL)
                : CM_OK;
}

static cm_status draft_tour(draft *d, const test *tour) {
  const machine *m = &d->plan->request->model->machine;
  token_call_list calls = {0};
  TRY(machine_calls(d->arena, m, d->plan->request->columns, tour, &calls));
  TRY(add_call(d, PREPARE, NULL, NULL));
  for (size_t i = 0, next = 0; i < tour->step_count; i++) {
    const transition *step = &m->transitions.items[tour->steps[i]];
    const char *comment = transition_text(d->arena, m, tour->steps[i]);
    NEED(comment);
    PUSH(d->arena, *d->body, (statement){.text = comment});
    if (i == 0 || !same_element(step->source, m->transitions.items[tour->steps[i - 1]].target))
      TRY(check_vertex(d, step->source));
    for (; next < calls.count && calls.items[next].step == i; next++)
      TRY(add_call(d, key_of(d->arena, "token", m->tokens.items[calls.items[next].token].name),
                   calls.items[next].arguments, NULL));
    if (has_action(step))
      TRY(add_call(d, key_of(d->arena, "action", action_name(d->plan, d->arena, step)), NULL,
                   step->output));
    else if (step->output)
      TRY(add_call(d, LAST_OUTPUT, NULL, step->output));
    TRY(check_vertex(d, step->target));
  }
  return CM_OK;
}

cm_status plan_test(const plan *plan, const test *test, arena *scratch, statement_list *body) {
  draft d = {plan, scratch, body};
  *body = (statement_list){0};
  TRY(job_poll(plan->request->job));
  return plan->request->model->kind == CM_MACHINE ? draft_tour(&d, test) : draft_row(&d, test);
}

const char *test_identifier(const plan *plan, const test *test, arena *scratch) {
  const char *name = text_format(scratch, "test %llu %s", (unsigned long long)test->id,
                                 test->name ? test->name : "");
  return name ? identifier_for(scratch, plan->language, name) : NULL;
}

const char *given_text(const plan *plan, const test *test, size_t column) {
  const char *text = column_text(&plan->request->columns->items[column], test->cells[column]);
  const model *model = plan->request->model;
  cell value = column_value(&plan->request->columns->items[column], test->cells[column]);
  bool absent =
      value == CELL_NONE || (model->kind == CM_PARAMS &&
                             model->params.parameters.items[column].values.items[value].absent);
  return absent ? NULL : text;
}

void put_arguments(buffer *out, const statement *call, const char *first,
                   const language *language) {
  buffer_text(out, first);
  if (call->callee->takes_given)
    buffer_text(out, *first ? ", given" : "given");
  for (size_t i = 0; i < call->callee->parameters.count; i++) {
    buffer_text(out, i > 0 || *first || call->callee->takes_given ? ", " : "");
    put_string(out, language, slice_of(call->arguments[i]));
  }
}

static void describe_values(buffer *line, const column *input) {
  const entry *entries = input->entries.items;
  if (input->type == COLUMN_BOOLEAN)
    buffer_text(line, input->description ? input->description : "true or false");
  else if (input->type == COLUMN_NUMBER)
    buffer_format(line, "%s to %s", entries[0].text, entries[input->value_count - 1].text);
  for (size_t v = 0; input->type == COLUMN_TEXT && v <= MIN(input->value_count - 1, VALUES_LISTED);
       v++)
    buffer_format(line, "%s%s", v ? ", " : "",
                  v == VALUES_LISTED ? "..."
                  : *entries[v].text ? entries[v].text
                                     : "or none");
}

void put_input_list(buffer *out, const plan *plan, const char *lead) {
  const layout *columns = plan->request->columns;
  buffer line = {.arena = out->arena};
  for (size_t c = 0, listed = 0; c < columns->count && listed <= INPUTS_LISTED; c++) {
    if (columns->items[c].expected)
      continue;
    line.size = 0;
    buffer_format(&line, "%s: ", columns->items[c].name);
    describe_values(&line, &columns->items[c]);
    out->failed |= !buffer_string(&line);
    buffer_text(out, lead);
    put_comment(out, plan->language, listed++ == INPUTS_LISTED || line.failed ? "..." : line.bytes);
  }
}
