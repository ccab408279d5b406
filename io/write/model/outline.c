#include "io/write/model/outline.h"

#include "io/formats.h"
#include "io/write/escape.h"

static void put_key(outline *json, const char *key) {
  buffer_text(json->out, json->first ? "" : ", ");
  json->first = false;
  if (key)
    buffer_format(json->out, "\"%s\": ", key);
}

void outline_open(outline *json, const char *key, char bracket) {
  put_key(json, key);
  buffer_char(json->out, bracket);
  json->first = true;
}

void outline_close(outline *json, char bracket) {
  buffer_char(json->out, bracket);
  json->first = false;
}

void outline_statement(outline *json, location where) {
  outline_open(json, NULL, '{');
  outline_number(json, "line", where.line);
}

void outline_text(outline *json, const char *key, const char *text) {
  put_key(json, key);
  put_json(json->out, text ? text : "");
}

void outline_texts(outline *json, const char *key, const text_list *texts) {
  outline_open(json, key, '[');
  for (size_t i = 0; i < texts->count; i++)
    outline_text(json, NULL, texts->items[i]);
  outline_close(json, ']');
}

void outline_number(outline *json, const char *key, uint64_t number) {
  put_key(json, key);
  buffer_number(json->out, number);
}

void outline_flag(outline *json, const char *key, bool flag) {
  put_key(json, key);
  buffer_text(json->out, flag ? "true" : "false");
}

void outline_phrase(outline *json, const char *key) {
  outline_text(json, key, buffer_string(&json->phrase));
  json->phrase.size = 0;
}

cm_status write_outline(const request *request, buffer *out) {
  const model *model = request->model;
  arena *scratch = request->job->arena;
  outline json = {.out = out, .phrase.arena = scratch, .first = true};
  outline_open(&json, NULL, '{');
  outline_text(&json, "format", model->format);
  if (model->kind == CM_SPEC)
    TRY(outline_spec(&json, scratch, &model->spec));
  else if (model->kind == CM_PARAMS)
    outline_params(&json, &model->params);
  else
    TRY(outline_machine(&json, scratch, &model->machine));
  buffer_text(out, "}\n");
  TRY(buffer_status(&json.phrase));
  return buffer_status(out);
}
