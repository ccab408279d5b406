#include "io/read/document.h"

#include <inttypes.h>

#include "base/limits.h"
#include "io/read/source.h"
#include "io/syntax/xml.h"
#include "io/write/escape.h"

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
  reading->case_sensitive = has_flag(node, "caseSensitive");
  const char *strength = xml_attribute(node, "strength"), *name;
  int64_t number = 0;
  if (strength &&
      (!slice_to_integer(slice_of(strength), &number) || number < 0 || number > LIMIT_PARAMETERS))
    return invalid(job, xml_location(file, node), "'%s' is no strength", strength);
  reading->strength = (uint64_t)number;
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

static void put_attributes(const xmlNode *node, const char *const *names, buffer *out) {
  for (; *names; names++)
    if (xml_attribute(node, *names)) {
      buffer_format(out, "\"%s\": ", *names);
      put_json(out, xml_attribute(node, *names));
      buffer_char(out, ',');
    }
}

/* Members end in a comma; the last one's gives way to the bracket. */
static void close_members(buffer *out, const char *bracket) {
  out->size -= out->size && out->bytes[out->size - 1] == ',';
  buffer_text(out, bracket);
}

static cm_status put_values(const xmlNode *test, const char *key, buffer *out) {
  buffer any = {.arena = out->arena};
  if (xml_attribute(test, "any"))
    put_json(&any, xml_attribute(test, "any"));
  buffer_format(out, "\"%s\": {", key);
  for (const xmlNode *value = xml_child(test, "value"); value; value = xml_next(value, "value")) {
    const char *column = xml_attribute(value, "column"), *text;
    if (!column || has_flag(value, "unset"))
      continue;
    NEED(text = xml_text(out->arena, value));
    put_json(out, column);
    buffer_char(out, ':');
    put_json(out, text);
    buffer_char(out, ',');
    if (has_flag(value, "any")) {
      buffer_text(&any, any.size ? "," : "");
      put_json(&any, column);
    }
  }
  close_members(out, "},");
  NEED(buffer_string(&any));
  if (any.size)
    buffer_format(out, "\"any\": [%s],", any.bytes);
  return CM_OK;
}

static cm_status put_test(const xmlNode *test, buffer *out) {
  const xmlNode *steps = xml_child(test, "steps");
  const char *id = xml_attribute(test, "id");
  int64_t number;
  buffer_char(out, '{');
  if (id && slice_to_integer(slice_of(id), &number))
    buffer_format(out, "\"id\": %" PRId64 ",", number);
  put_attributes(test, (const char *[]){"name", "validity", NULL}, out);
  TRY(put_values(test, steps ? "data" : "values", out));
  if (steps) {
    buffer_text(out, "\"steps\": [");
    for (const xmlNode *step = xml_child(steps, "step"); step; step = xml_next(step, "step")) {
      buffer_char(out, '{');
      put_attributes(step, (const char *[]){"from", "action", "to", "output", "edge", NULL}, out);
      close_members(out, "},");
    }
    close_members(out, "]");
  }
  close_members(out, "}\n");
  return CM_OK;
}

cm_status document_tests(job *job, const source *file, const source **jsonl) {
  const xmlNode *suite;
  TRY(open_part(job, file, "suite", &suite));
  buffer text = {.arena = job->arena};
  uint32_t line = 1;
  for (const xmlNode *test = xml_child(suite, "test"); test;
       test = xml_next(test, "test"), line++) {
    for (; line < xml_location(file, test).line; line++)
      buffer_char(&text, '\n');
    TRY(put_test(test, &text));
  }
  NEED(buffer_string(&text));
  return source_decode(job, job->arena, file->name, (slice){text.bytes, text.size}, NULL, jsonl);
}
