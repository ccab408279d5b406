/* casemill's XML document: the model, a line to an element, and its tests. docs/casemill.xsd is
   its schema. */
#include <inttypes.h>
#include <libxml/parser.h>
#include <libxml/xmlwriter.h>
#include <math.h>

#include "io/formats.h"
#include "io/title.h"
#include "io/write/model/pict.h"
#include "io/write/suite/sheet.h"

static const char style[] =
    "casemill{display:block;font:15px/1.5 "
    "system-ui,sans-serif;margin:2rem;color:#1c2430;background:#fff}\n"
    "model{display:block;font-family:ui-monospace,monospace;margin-bottom:2rem}\n"
    "model>*{display:block;white-space:pre-wrap;min-height:1.5em;padding-left:.8rem;border-left:"
    "3px solid #d9dee6}\n"
    "model::before,suite::before{font:600 1.3rem/2.2 system-ui,sans-serif;white-space:nowrap}\n"
    "model::before{content:attr(name)}\n"
    "suite::before{content:'Tests by ' attr(strategy);display:table-caption}\n"
    "comment{color:#5b6675}cause,input,parameter,variable{border-color:#0072b2}\n"
    "effect,node{border-color:#009e73}relation,transition,group{border-color:#e69f00}\n"
    "constraint{border-color:#d55e00}handTest{border-color:#cc79a7}\n"
    "suite{display:table;border-collapse:collapse}columns,test{display:table-row}\n"
    "column,value,steps,columns::before,test::before{display:table-cell;padding:.3rem .7rem;"
    "border-bottom:1px solid #d9dee6;white-space:pre-wrap}\n"
    "columns{font-weight:600}columns::before{content:'id'}column::before{content:attr(name);"
    "display:block}\n"
    "column{white-space:normal}column>description{display:block;font-weight:400;font-size:.85em;"
    "color:#5b6675}\n"
    "test::before{content:attr(id) ' ' attr(name);color:#5b6675}\n"
    "[expected]{background:#f3f6fa}[any]{color:#8a94a2}[negative]{color:#b3261e}\n"
    "step{display:block}steps{white-space:normal}\n"
    "step::before{content:attr(from) ' \\2192  ' attr(to) ': ' attr(action)}\n"
    "step[output]::after{content:' / ' attr(output)}\n"
    "step[condition]::before{content:attr(from) ' \\2192  ' attr(to) ': ' attr(action) ' [' "
    "attr(condition) ']'}\n"
    "step[refused]::after{content:', refused'}\n";

/* Once a call fails, the rest do nothing. */
typedef struct document {
  const request *request;
  xmlTextWriter *writer;
  cm_status status;
} document;

static bool can_hold(document *to, const char *text) {
  for (slice rest = slice_of(text); rest.size && to->status == CM_OK;) {
    int32_t character = slice_next(&rest);
    if ((character < ' ' && !strchr("\t\n\r", character)) || character == 0xFFFE ||
        character == 0xFFFF)
      to->status = invalid(to->request->job, NOWHERE,
                           "XML cannot hold the character U+%04X in '%s'; remove it",
                           (unsigned)character, text);
  }
  return to->status == CM_OK;
}

static void check(document *to, int result) {
  if (result < 0 && to->status == CM_OK)
    to->status = CM_NO_MEMORY;
}

static void open_element(document *to, const char *name) {
  check(to, xmlTextWriterStartElement(to->writer, BAD_CAST name));
}

static void put_attribute(document *to, const char *name, const char *value) {
  if (value && can_hold(to, value))
    check(to, xmlTextWriterWriteAttribute(to->writer, BAD_CAST name, BAD_CAST value));
}

static void put_flag(document *to, const char *name, bool set) {
  put_attribute(to, name, set ? "true" : NULL);
}

static void close_element(document *to, const char *text) {
  if (text && *text && can_hold(to, text))
    check(to, xmlTextWriterWriteString(to->writer, BAD_CAST text));
  check(to, xmlTextWriterEndElement(to->writer));
}

#define MARK(roles, list, role)             \
  for (size_t i = 0; i < (list).count; i++) \
  (roles)[MIN((list).items[i].where.line, lines)] = (role)

/* Names the lines on which the model's parts start. `roles` has `lines` + 1 places. */
static void mark_roles(const model *model, const char **roles, size_t lines) {
  const dataflow *flow =
      model->spec.sort == SPEC_PLAIN || strcmp(model->format, "ceg") != 0 ? NULL : model->spec.flow;
  for (size_t i = 0; flow && i < flow->inputs.count; i++) {
    const operation *given = &flow->nodes.items[flow->inputs.items[i].node];
    roles[MIN(given->where.line, lines)] = given->type == TYPE_BOOLEAN ? "cause" : "input";
  }
  for (size_t i = 0; flow && i < flow->results.count; i++)
    roles[MIN(flow->nodes.items[flow->results.items[i].node].where.line, lines)] = "effect";
  MARK(roles, model->spec.definitions, "node");
  MARK(roles, model->spec.causes, "cause");
  MARK(roles, model->spec.constraints, "constraint");
  MARK(roles, model->spec.inputs, "input");
  MARK(roles, model->spec.effects, "effect");
  MARK(roles, model->spec.nodes, "node");
  MARK(roles, model->spec.relations, "relation");
  MARK(roles, model->spec.masks, "constraint");
  MARK(roles, model->spec.hand_tests, "handTest");
  MARK(roles, model->params.constraints, "constraint");
  MARK(roles, model->params.parameters, "parameter");
  MARK(roles, model->params.groups, "group");
  MARK(roles, model->machine.variables, "variable");
  MARK(roles, model->machine.counters, "variable");
  MARK(roles, model->machine.requirements, "constraint");
  MARK(roles, model->machine.transitions, "transition");
}

static cm_status put_lines(document *to, const char *text, bool as_read) {
  arena *arena = to->request->job->arena;
  size_t lines = as_read ? to->request->model->source->line_starts.count + 1 : 0, number = 0;
  const char **roles;
  ALLOC(arena, roles, lines + 1);
  if (as_read)
    mark_roles(to->request->model, roles, lines);
  for (slice rest = slice_of(text), line; rest.size && slice_split(&rest, '\n', &line);) {
    const char *role = ++number < lines ? roles[number] : NULL, *copy;
    NEED(copy = text_copy(arena, line));
    open_element(to, role ? role : copy[strspn(copy, " \t")] == '#' ? "comment" : "line");
    close_element(to, copy);
  }
  return CM_OK;
}

static void put_option(document *to, const char *name, const char *value, const char *usual) {
  put_attribute(to, name, strcmp(value, usual) ? value : NULL);
}

/* The model stays in the language that it was written in, so nothing of it can be lost. */
static cm_status put_model(document *to) {
  const model *model = to->request->model;
  arena *arena = to->request->job->arena;
  buffer translated = {.arena = arena};
  bool casa = !strcmp(model->format, "casa");
  bool as_read = !casa && strcmp(model->format, FORMAT_IN_MEMORY) != 0;
  if (!as_read)
    TRY(put_pict(to->request->job, &model->params, &translated));
  const char *title, *text = as_read ? model->source->text : buffer_string(&translated);
  NEED(text);
  NEED(title = text_copy(arena, model_title(model)));
  open_element(to, "model");
  put_attribute(to, "name", title);
  put_attribute(to, "kind",
                model->kind == CM_SPEC     ? "spec"
                : model->kind == CM_PARAMS ? "parameters"
                                           : "machine");
  put_attribute(to, "language", as_read ? model->format : "pict");
  if (casa)
    check(to, xmlTextWriterWriteFormatAttribute(to->writer, BAD_CAST "strength", "%u",
                                                model->params.strength));
  if (!strcmp(model->format, "pict")) {
    put_option(to, "valueSeparator", model->syntax.value_separator, ",");
    put_option(to, "aliasSeparator", model->syntax.alias_separator, "|");
    put_option(to, "negativePrefix", model->syntax.negative_prefix, "~");
  }
  if (model->diagram)
    check(to, xmlTextWriterWriteFormatAttribute(to->writer, BAD_CAST "diagram", "%u",
                                                (unsigned)model->diagram));
  put_attribute(to, "setByTest", model->set_by_test);
  if (model->decision)
    put_attribute(to, "decision", model->decision);
  put_flag(to, "caseSensitive", model->params.case_sensitive);
  TRY(put_lines(to, text, as_read));
  close_element(to, NULL);
  return CM_OK;
}

static void put_steps(document *to, const test *test, const char *const *edges) {
  const machine *machine = &to->request->model->machine;
  open_element(to, "steps");
  for (size_t i = 0; i < test->step_count; i++) {
    const transition *step = &machine->transitions.items[test->steps[i]];
    open_element(to, "step");
    put_attribute(to, "from", machine->states.items[step->from].name);
    put_attribute(to, "action", step->action);
    put_attribute(to, "to", machine->states.items[step->to].name);
    put_attribute(to, "refused", step->refused ? "true" : NULL);
    put_attribute(to, "condition", step->condition);
    put_attribute(to, "output", step->refused ? NULL : step->output);
    put_attribute(to, "edge", edges ? edges[test->steps[i]] : NULL);
    close_element(to, NULL);
  }
  close_element(to, NULL);
}

static void put_test(document *to, const test *test, const char *const *edges, buffer *spare) {
  const layout *columns = to->request->columns;
  open_element(to, "test");
  check(to, xmlTextWriterWriteFormatAttribute(to->writer, BAD_CAST "id", "%" PRIu64, test->id));
  put_attribute(to, "name", test->name);
  put_attribute(to, "rule", test->rule);
  put_attribute(to, "purpose", test->purpose);
  if (test->pattern || (test->any && test->comparison_count))
    put_attribute(to, "any", remark_text(to->request, test, REMARK_ANY, spare));
  if (to->request->settings->all_rules)
    put_attribute(to, "validity", remark_text(to->request, test, REMARK_VALIDITY, spare));
  for (size_t i = 0; i < columns->count; i++) {
    const column *each = &columns->items[i];
    cell shown = test->cells[i];
    open_element(to, "value");
    put_attribute(to, "column", each->name);
    put_flag(to, "expected", each->expected);
    put_flag(to, "any", test->any && test->any[i]);
    put_flag(to, "negative", column_negative(each, shown));
    put_flag(to, "unset", shown == CELL_NONE);
    put_flag(to, "null", shown == CELL_NULL);
    close_element(to,
                  shown == CELL_NONE || shown == CELL_NULL ? NULL : test_text(columns, test, i));
  }
  if (to->request->model->kind == CM_MACHINE)
    put_steps(to, test, edges);
  close_element(to, NULL);
}

static void put_whole(document *to, const char *name, uint64_t value, uint64_t usual) {
  if (value != usual)
    check(to, xmlTextWriterWriteFormatAttribute(to->writer, BAD_CAST name, "%" PRIu64, value));
}

/* The options that chose the tests, where they are not the usual ones. */
static void put_choices(document *to) {
  const settings *settings = to->request->settings;
  put_attribute(to, "strategy", to->request->strategy);
  put_whole(to, "strength", settings->strength, 0);
  put_whole(to, "limit", settings->limit, UINT64_MAX);
  put_whole(to, "seed", settings->seed, 0);
  if (settings->effort != 1)
    put_attribute(to, "effort", steps_text(llround(settings->effort * 1000), 3).text);
  put_attribute(to, "start", settings->start);
  put_whole(to, "maxLength", settings->max_length, 0);
  put_whole(to, "maxRepeat", settings->max_repeat, 1);
  put_whole(to, "extraStates", settings->extra_states, 0);
}

static cm_status put_suite(document *to, const suite *tests) {
  const request *request = to->request;
  buffer spare = {.arena = request->job->arena};
  const char **edges = NULL;
  if (request->model->kind == CM_MACHINE)
    TRY(machine_edges(spare.arena, &request->model->machine, &edges));
  open_element(to, "suite");
  put_choices(to);
  open_element(to, "columns");
  for (size_t i = 0; i < request->columns->count; i++) {
    const column *each = &request->columns->items[i];
    open_element(to, "column");
    put_attribute(to, "name", each->name);
    put_flag(to, "expected", each->expected);
    if (each->description && *each->description) {
      open_element(to, "description");
      close_element(to, each->description);
    }
    close_element(to, NULL);
  }
  close_element(to, NULL);
  for (size_t i = 0; i < tests->tests.count && to->status == CM_OK; i++) {
    TRY(job_poll(request->job));
    put_test(to, &tests->tests.items[i], edges, &spare);
  }
  close_element(to, NULL);
  return CM_OK;
}

static int append(void *out, const char *bytes, int size) {
  buffer_add(out, bytes, (size_t)size);
  return size;
}

static cm_status put_document(document *to, const suite *tests) {
  check(to, xmlTextWriterSetIndent(to->writer, 1));
  check(to, xmlTextWriterStartDocument(to->writer, NULL, "UTF-8", NULL));
  open_element(to, "casemill");
  check(to,
        xmlTextWriterWriteFormatAttribute(to->writer, BAD_CAST "version", "%d", DOCUMENT_VERSION));
  TRY(put_model(to));
  if (tests)
    TRY(put_suite(to, tests));
  /* Browsers apply an XHTML style element in any document, so the file needs no second one. */
  open_element(to, "style");
  put_attribute(to, "xmlns", "http://www.w3.org/1999/xhtml");
  close_element(to, style);
  check(to, xmlTextWriterEndDocument(to->writer));
  return to->status;
}

cm_status write_document(const request *request, const suite_shape *shape, const suite *tests,
                         buffer *out) {
  (void)shape;
  xmlInitParser();
  xmlOutputBuffer *channel;
  NEED(channel = xmlOutputBufferCreateIO(append, NULL, out, NULL));
  document to = {request, xmlNewTextWriter(channel), CM_OK};
  if (!to.writer) {
    xmlOutputBufferClose(channel);
    return CM_NO_MEMORY;
  }
  cm_status status = put_document(&to, tests);
  xmlFreeTextWriter(to.writer);
  return status == CM_OK ? buffer_status(out) : status;
}

cm_status write_document_model(const request *request, buffer *out) {
  const source *whole = request->model->document_with_tests;
  if (!whole)
    return write_document(request, NULL, NULL, out);
  buffer_add(out, whole->text, whole->size);
  return buffer_status(out);
}
