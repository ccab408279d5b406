#include "io/read/document.h"

#include "base/limits.h"
#include "io/formats.h"
#include "io/read/source.h"
#include "io/syntax/xml.h"

static cm_status open_part(job *job, const source *file, const char *name, const xmlNode **part) {
  const xmlNode *root;
  TRY(xml_parse(job, job->arena, file, &root));
  const char *version = xml_attribute(root, "version");
  int64_t number;
  if (!xml_is(root, "casemill") || !version || !slice_to_integer(slice_of(version), &number) ||
      number < 1)
    return invalid(job, xml_location(file, root), "expected <casemill version=\"%d\">",
                   DOCUMENT_VERSION);
  if (number > DOCUMENT_VERSION)
    return invalid(job, xml_location(file, root),
                   "this document is of version %s, which needs a later casemill", version);
  *part = xml_child(root, name);
  if (!*part)
    return invalid(job, xml_location(file, root), "the document holds no <%s>", name);
  return CM_OK;
}

static bool has_flag(const xmlNode *node, const char *name) {
  const char *value = xml_attribute(node, name);
  return value && (!strcmp(value, "true") || !strcmp(value, "1"));
}

static cm_status take_option(arena *arena, const xmlNode *node, const char *name, const char *usual,
                             const char **option) {
  const char *value = xml_attribute(node, name);
  NEED(*option = text_copy(arena, slice_of(value && *value ? value : usual)));
  return CM_OK;
}

cm_status unwrap_document(job *job, model *model, settings *reading) {
  const source *file = model->source;
  const xmlNode *node;
  TRY(open_part(job, file, "model", &node));
  TRY(take_option(model->arena, node, "language", "xml", &reading->from));
  if (slice_is_word(slice_of(reading->from), "xml"))
    return invalid(job, xml_location(file, node),
                   "the model needs a language, as in language=\"ceg\"");
  TRY(take_option(model->arena, node, "valueSeparator", ",", &reading->value_separator));
  TRY(take_option(model->arena, node, "aliasSeparator", "|", &reading->alias_separator));
  TRY(take_option(model->arena, node, "negativePrefix", "~", &reading->negative_prefix));
  if (xml_attribute(node, "decision") && !reading->decision)
    TRY(take_option(model->arena, node, "decision", "", &reading->decision));
  reading->case_sensitive = has_flag(node, "caseSensitive");
  const char *strength = xml_attribute(node, "strength"), *name;
  int64_t number = 0;
  if (strength &&
      (!slice_to_integer(slice_of(strength), &number) || number < 0 || number > LIMIT_PARAMETERS))
    return invalid(job, xml_location(file, node), "'%s' is no strength", strength);
  reading->strength = (uint64_t)number;
  const char *diagram = xml_attribute(node, "diagram");
  if (diagram && (!slice_to_integer(slice_of(diagram), &number) || number < 1))
    return invalid(job, xml_location(file, node), "'%s' is no number of a diagram", diagram);
  reading->diagram = diagram ? (uint64_t)number : reading->diagram;
  if (xml_attribute(node, "setByTest"))
    TRY(take_option(model->arena, node, "setByTest", "", &reading->set_by_test));
  buffer text = {.arena = job->arena};
  for (const xmlNode *line = xml_child(node, NULL); line; line = xml_next(line, NULL)) {
    const char *content;
    NEED(content = xml_text(job->arena, line));
    buffer_format(&text, "%s\n", content);
  }
  NEED(buffer_string(&text));
  NEED(name = text_format(job->arena, "%s<model>", file->name));
  if (xml_next(node, "suite"))
    model->document_with_tests = file;
  return source_decode(job, model->arena, name, (slice){text.bytes, text.size}, NULL,
                       &model->source);
}

static json_t *attributes_json(const xmlNode *node, const char *const *names) {
  json_t *object = json_object();
  for (; *names; names++)
    if (xml_attribute(node, *names))
      object = json_put(object, *names, json_string(xml_attribute(node, *names)));
  return object;
}

static json_t *steps_json(const xmlNode *steps) {
  static const char *const names[] = {"from", "action",    "to",      "output",
                                      "edge", "condition", "refused", NULL};
  json_t *list = json_array();
  for (const xmlNode *step = xml_child(steps, "step"); step; step = xml_next(step, "step"))
    list = json_push(list, attributes_json(step, names));
  return list;
}

/* Sets `*repeated` to a column that has two values. */
static json_t *test_json(arena *scratch, const xmlNode *test, const char **repeated) {
  json_t *object = attributes_json(test, (const char *[]){"id", "name", "validity", NULL});
  json_t *values = json_object(), *any = json_array();
  if (xml_attribute(test, "any"))
    any = json_push(any, json_string(xml_attribute(test, "any")));
  for (const xmlNode *value = xml_child(test, "value"); value; value = xml_next(value, "value")) {
    const char *column = xml_attribute(value, "column");
    if (!column || has_flag(value, "unset"))
      continue;
    *repeated = json_object_get(values, column) ? column : *repeated;
    values =
        json_put(values, column,
                 has_flag(value, "null") ? json_null() : json_string(xml_text(scratch, value)));
    if (has_flag(value, "any"))
      any = json_push(any, json_string(column));
  }
  if (!any || json_array_size(any))
    object = json_put(object, "any", any);
  else
    json_decref(any);
  const xmlNode *steps = xml_child(test, "steps");
  object = json_put(object, steps ? "data" : "values", values);
  return steps ? json_put(object, "steps", steps_json(steps)) : object;
}

bool is_document(const source *file) {
  return file->text[strspn(file->text, " \t\n")] == '<' && strstr(file->text, "<casemill ");
}

cm_status visit_document_tests(job *job, const source *file, json_test_visitor *visit,
                               void *context) {
  const xmlNode *suite;
  TRY(open_part(job, file, "suite", &suite));
  for (const xmlNode *test = xml_child(suite, "test"); test; test = xml_next(test, "test")) {
    const char *repeated = NULL;
    location where = xml_location(file, test);
    json_t *object = test_json(job->arena, test, &repeated);
    NEED(object);
    cm_status status = repeated ? invalid(job, where, "'%s' has two values; remove one", repeated)
                                : visit(context, object, where);
    json_decref(object);
    TRY(status);
    TRY(job_poll(job));
  }
  return CM_OK;
}
