#include "io/scaffold/plan.h"

#include "io/write/model/elements.h"

enum { INPUTS_LISTED = 50, VALUES_LISTED = 8 };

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
  TRY(add_call(d, culprit ? STUB_RUN_INVALID : STUB_RUN, culprit, NULL));
  for (size_t c = 0; c < columns->count; c++)
    if (columns->items[c].expected && row->cells[c] != CELL_NONE)
      TRY(add_call(d, stub_key(d->arena, "result", columns->items[c].name), NULL,
                   column_text(&columns->items[c], row->cells[c])));
  return CM_OK;
}

static cm_status check_vertex(draft *d, const element *vertex) {
  return vertex ? add_call(d, stub_key(d->arena, "vertex", element_name(d->plan, d->arena, vertex)),
                           NULL, NULL)
                : CM_OK;
}

static cm_status draft_tour(draft *d, const test *tour) {
  const machine *m = &d->plan->request->model->machine;
  token_call_list calls = {0};
  TRY(machine_calls(d->arena, m, d->plan->request->columns, tour, &calls));
  TRY(add_call(d, STUB_PREPARE, NULL, NULL));
  for (size_t i = 0, next = 0; i < tour->step_count; i++) {
    const transition *step = &m->transitions.items[tour->steps[i]];
    const char *comment = transition_text(d->arena, m, tour->steps[i]);
    NEED(comment);
    PUSH(d->arena, *d->body, (statement){.text = comment});
    if (i == 0)
      TRY(check_vertex(d, start_before(m, step)));
    if (i == 0 || !same_element(step->source, m->transitions.items[tour->steps[i - 1]].target))
      TRY(check_vertex(d, step->source));
    for (; next < calls.count && calls.items[next].step == i; next++)
      TRY(add_call(d, stub_key(d->arena, "token", m->tokens.items[calls.items[next].token].name),
                   calls.items[next].arguments, NULL));
    if (has_action(step))
      TRY(add_call(d, stub_key(d->arena, "action", action_name(d->plan, d->arena, step)), NULL,
                   step->output));
    else if (step->output)
      TRY(add_call(d, STUB_LAST_OUTPUT, NULL, step->output));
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

bool put_statements(buffer *out, const statement_list *body, const language *language,
                    const char *comment_lead, call_writer *put_call) {
  bool calls = false;
  for (size_t i = 0; i < body->count; i++) {
    if (body->items[i].callee) {
      put_call(&body->items[i], out);
      calls = true;
    } else {
      buffer_text(out, comment_lead);
      put_comment(out, language, body->items[i].text);
    }
  }
  return calls;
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
