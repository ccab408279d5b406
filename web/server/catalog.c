#include "web/server/catalog.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#include "casemill.h"
#include "web/bounds.h"
#include "web/server/assets.h"

static json_t *kind_names(unsigned kinds) {
  static const struct {
    cm_kind kind;
    const char *name;
  } known[] = {{CM_SPEC, "spec"}, {CM_PARAMS, "params"}, {CM_MACHINE, "machine"}};
  json_t *names = json_array();
  for (size_t i = 0; i < sizeof known / sizeof *known; i++)
    if (kinds & known[i].kind)
      json_array_append_new(names, json_string(known[i].name));
  return names;
}

static json_t *list_choices(const cm_choice *(*choice_at)(size_t)) {
  json_t *list = json_array();
  const cm_choice *choice;
  for (size_t i = 0; (choice = choice_at(i)); i++)
    json_array_append_new(
        list, json_pack("{ss ss so so ss? sb}", "name", choice->name, "help", choice->help, "kinds",
                        kind_names(choice->kinds), "defaultFor", kind_names(choice->default_for),
                        "extension", choice->extension, "readOnly", choice->read_only));
  return list;
}

static json_t *list_examples(void) {
  json_t *list = json_array();
  for (const asset *file = example_files; file->path; file++)
    json_array_append_new(list, json_pack("{ss ss%}", "path", file->path, "text",
                                          (const char *)file->bytes, file->size));
  return list;
}

static json_t *describe_file(const model_file *file) {
  if (!file->path)
    return json_null();
  return json_pack("{ss ss? ss?}", "name", model_file_name(file), "from", file->format, "encoding",
                   file->encoding);
}

reply catalog_send(const model_file *file, struct MHD_Connection *connection) {
  json_t *catalog =
      json_pack("{ss si so so so so so}", "version", cm_version(), "modelMiB", MODEL_MIB,
                "strategies", list_choices(cm_strategy_at), "suiteFormats",
                list_choices(cm_suite_format_at), "modelFormats", list_choices(cm_model_format_at),
                "examples", list_examples(), "file", describe_file(file));
  char *text = json_dumps(catalog, JSON_COMPACT);
  json_decref(catalog);
  if (!text)
    return reply_text(connection, MHD_HTTP_INTERNAL_SERVER_ERROR,
                      "the model's file name is not UTF-8, or memory has run out");
  reply result = reply_with(connection, MHD_HTTP_OK, "application/json",
                            response_of(text, strlen(text), NULL, NULL));
  free(text);
  return result;
}
