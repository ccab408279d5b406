#include "io/scaffold/code.h"

#include "io/write/model/elements.h"
#include "model/test_values.h"

enum { INPUTS_LISTED = 50, VALUES_LISTED = 8 };

void put_filled_template(buffer *out, const char *template, const char *const *texts) {
  for (const char *hole; (hole = strchr(template, '$')); template = hole + strlen("$1")) {
    const char *text = texts[hole[1] - '1'];
    buffer_add(out, template, (size_t)(hole - template));
    buffer_text(out, text ? text : "");
    out->failed |= !text;
  }
  buffer_text(out, template);
}

/* Starts the next item of a list with commas. */
static void put_item(buffer *list, const char *text) {
  buffer_format(list, "%s%s", list->size > 0 ? ", " : "", text);
}

static const char *template_for(const char *const templates[RESULT_KINDS], stub_result result) {
  return templates[templates[result] ? result : RESULT_TEXT];
}

/* ---- The adapter --------------------------------------------------------------------------- */

const char *stub_signature(const scaffold *s, const stub *stub) {
  const framework *spelling = s->framework;
  buffer parameters = {.arena = s->scratch}, signature = {.arena = s->scratch};
  put_item(&parameters, spelling->self_parameter);
  if (stub->takes_given)
    put_item(&parameters, spelling->given_parameter);
  for (size_t i = 0; i < stub->parameters.count; i++) {
    put_item(&parameters, spelling->text_type);
    buffer_text(&parameters, stub->parameters.items[i]);
  }
  put_template(&signature, template_for(spelling->signatures, stub->result), stub->identifier,
               buffer_string(&parameters));
  return buffer_string(&signature);
}

void put_stubs(const scaffold *s, const char *template, buffer *out) {
  for (size_t i = 0; i < s->stubs->list.count; i++) {
    const stub *stub = &s->stubs->list.items[i];
    buffer help = {.arena = s->scratch};
    put_comment(&help, s->stubs->language, stub->help);
    put_template(out, template, stub_signature(s, stub), stub->identifier, buffer_string(&help));
  }
}

static void describe_values(buffer *line, const column *input) {
  const entry *entries = input->entries.items;
  const value_domain *range = input->domain;
  if (input->type == COLUMN_BOOLEAN)
    buffer_text(line, input->description ? input->description : "true or false");
  else if (range && range->type != TYPE_TEXT) {
    put_value(line, NULL, range->type, range, domain_value(range, range->low));
    buffer_text(line, " to ");
    put_value(line, NULL, range->type, range, domain_value(range, range->high));
    return;
  }
  for (size_t v = 0; input->type == COLUMN_TEXT && v < MIN(input->value_count, VALUES_LISTED + 1);
       v++)
    buffer_format(line, "%s%s", v ? ", " : "",
                  v == VALUES_LISTED ? "..."
                  : *entries[v].text ? entries[v].text
                                     : "or none");
}

void put_input_list(const scaffold *s, const char *heading, const char *lead, buffer *out) {
  const layout *columns = s->stubs->request->columns;
  buffer line = {.arena = s->scratch};
  if (!s->stubs->has_given)
    return;
  buffer_text(out, heading);
  for (size_t c = 0, listed = 0; c < columns->count && listed <= INPUTS_LISTED; c++) {
    if (columns->items[c].expected)
      continue;
    line.size = 0;
    buffer_format(&line, "%s: ", columns->items[c].name);
    describe_values(&line, &columns->items[c]);
    out->failed |= !buffer_string(&line);
    buffer_text(out, lead);
    put_comment(out, s->stubs->language,
                listed++ == INPUTS_LISTED || line.failed ? "..." : line.bytes);
  }
}

/* ---- Tests --------------------------------------------------------------------------------- */

typedef struct body_writer {
  const framework *framework;
  const stub_set *stubs;
  arena *arena;
  buffer *out;
  bool has_calls;
} body_writer;

/* NULL when out of memory. */
static const char *string_literal(const body_writer *w, const char *text) {
  buffer literal = {.arena = w->arena};
  put_string(&literal, w->stubs->language, slice_of(text));
  return buffer_string(&literal);
}

const char *cell_literal(const scaffold *s, const test *test, size_t index) {
  const model *model = s->stubs->request->model;
  const layout *columns = s->stubs->request->columns;
  cell value = column_value(&columns->items[index], test->cells[index]);
  if (value == CELL_NONE || value == CELL_NULL ||
      (model->kind == CM_PARAMS &&
       model->params.parameters.items[index].values.items[value].absent))
    return s->framework->null;
  buffer literal = {.arena = s->scratch};
  if (s->framework->put_typed)
    s->framework->put_typed(&literal, columns->items[index].type, test_text(columns, test, index));
  else
    put_string(&literal, s->stubs->language, slice_of(test_text(columns, test, index)));
  return buffer_string(&literal);
}

const column *negative_column(const layout *columns, const test *row) {
  for (size_t c = 0; c < columns->count; c++)
    if (column_negative(&columns->items[c], row->cells[c]))
      return &columns->items[c];
  return NULL;
}

static void put_given(const scaffold *s, const body_writer *w, const test *test) {
  const layout *columns = w->stubs->request->columns;
  buffer_text(w->out, w->framework->given_start);
  for (size_t c = 0; c < columns->count; c++)
    if (!columns->items[c].expected)
      put_template(w->out, w->framework->given_input, string_literal(w, columns->items[c].name),
                   cell_literal(s, test, c));
  buffer_text(w->out, w->framework->given_end);
}

/* Does nothing if there is no such stub. A flag is expected as "0" or "1", and null as NULL. */
static cm_status put_call(body_writer *w, const char *key, const char *const *arguments,
                          const char *expected) {
  NEED(key);
  uint32_t index = map_find(&w->stubs->by_key, slice_of(key));
  if (index == NO_INDEX)
    return CM_OK;
  const stub *callee = &w->stubs->list.items[index];
  buffer list = {.arena = w->arena};
  put_item(&list, w->framework->self_argument);
  if (callee->takes_given)
    put_item(&list, "given");
  for (size_t i = 0; arguments && i < callee->parameters.count; i++) {
    put_item(&list, "");
    put_string(&list, w->stubs->language, slice_of(arguments[i]));
  }
  if (!expected && callee->result == RESULT_FLAG)
    expected = "0";
  if (expected)
    expected = callee->result == RESULT_FLAG ? w->framework->flags[*expected == '1']
                                             : string_literal(w, expected);
  else
    expected = w->framework->null;
  put_template(w->out, template_for(w->framework->calls, callee->result), callee->identifier,
               buffer_string(&list), expected);
  w->has_calls = true;
  return CM_OK;
}

static cm_status put_row(body_writer *w, const test *row) {
  const layout *columns = w->stubs->request->columns;
  const column *culprit = negative_column(columns, row);
  TRY(put_call(w, culprit ? STUB_RUN_INVALID : STUB_RUN, culprit ? &culprit->name : NULL, NULL));
  bool has_results = false;
  for (size_t c = 0; c < columns->count; c++) {
    if (!columns->items[c].expected || row->cells[c] == CELL_NONE)
      continue;
    has_results = true;
    TRY(put_call(w, stub_key(w->arena, "result", columns->items[c].name), NULL,
                 row->cells[c] == CELL_NULL ? NULL : test_text(columns, row, c)));
  }
  return culprit || !has_results ? put_call(w, STUB_PASSED, NULL, "1") : CM_OK;
}

static cm_status put_vertex(body_writer *w, const element *vertex) {
  if (!vertex)
    return CM_OK;
  const char *name = element_name(w->stubs, w->arena, vertex);
  return put_call(w, stub_key(w->arena, "vertex", name), NULL, NULL);
}

/* Takes the calls of the step, which is the tour's at `place`, off the front of the list. */
static cm_status put_action(body_writer *w, const transition *step, size_t place,
                            token_call_list *calls) {
  const machine *m = &w->stubs->request->model->machine;
  if (step->condition)
    TRY(put_call(w, STUB_BRING_ABOUT, &step->condition, NULL));
  if (step->refused)
    return put_call(w, STUB_REFUSES, &step->action, "1");
  for (; calls->count && calls->items->step == place; calls->items++, calls->count--)
    TRY(put_call(w, stub_key(w->arena, "token", m->tokens.items[calls->items->token].name),
                 calls->items->arguments, NULL));
  if (has_action(step))
    return put_call(w, stub_key(w->arena, "action", action_name(w->stubs, w->arena, step)), NULL,
                    step->output);
  return step->output ? put_call(w, STUB_LAST_OUTPUT, NULL, step->output) : CM_OK;
}

static cm_status put_tour(body_writer *w, const test *tour) {
  const machine *m = &w->stubs->request->model->machine;
  const element *at = NULL; /* the last vertex that was checked */
  token_call_list calls = {0};
  TRY(machine_calls(w->arena, m, w->stubs->request->columns, tour, &calls));
  TRY(put_call(w, STUB_PREPARE, NULL, NULL));
  for (size_t i = 0; i < tour->step_count; i++) {
    const transition *step = &m->transitions.items[tour->steps[i]];
    const char *comment = transition_text(w->arena, m, tour->steps[i]);
    NEED(comment);
    buffer_text(w->out, w->framework->comment_lead);
    put_comment(w->out, w->stubs->language, comment);
    if (i == 0)
      TRY(put_vertex(w, at = start_before(m, step)));
    if (!same_element(step->source, at))
      TRY(put_vertex(w, step->source));
    TRY(put_action(w, step, i, &calls));
    TRY(put_vertex(w, at = step->refused ? at : step->target));
    TRY(put_call(w, STUB_STATE, NULL, m->states.items[step->to].name));
  }
  return CM_OK;
}

cm_status put_test_body(const scaffold *s, const test *test, buffer *out) {
  body_writer w = {s->framework, s->stubs, s->scratch, .out = out};
  if (s->stubs->has_given)
    put_given(s, &w, test);
  TRY(s->stubs->request->model->kind == CM_MACHINE ? put_tour(&w, test) : put_row(&w, test));
  buffer_text(out, w.has_calls ? "" : s->framework->no_calls);
  TRY(buffer_status(out));
  return job_poll(s->stubs->request->job);
}

const char *test_identifier(const scaffold *s, const test *test) {
  const char *name = text_format(s->scratch, "test %llu %s", (unsigned long long)test->id,
                                 test->name ? test->name : "");
  return name ? identifier_for(s->scratch, s->stubs->language, name) : NULL;
}
