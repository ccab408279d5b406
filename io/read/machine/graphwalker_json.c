/* GraphWalker's JSON, as its Studio and AltWalker's editor save it. */
#include <jansson.h>

#include "io/formats.h"
#include "io/read/machine/graphwalker.h"
#include "io/title.h"

typedef struct walker_json_reader {
  job *job;
  arena *arena;
  const source *file;
  char *text;                                       /* the file's, without comments */
  index_list model_lines, vertex_lines, edge_lines; /* in the file's order */
  size_t vertices_read, edges_read;
} walker_json_reader;

/* GraphWalker allows comments, as in Java. Spaces take their place, and line breaks stay. */
static void blank_comments(char *text) {
  for (char *at = text; *at;) {
    const char *close = strncmp(at, "/*", 2) == 0 ? strstr(at + 2, "*/") : NULL;
    if (close || strncmp(at, "//", 2) == 0) {
      for (const char *end = close ? close + 2 : at + strcspn(at, "\n"); at < end; at++)
        *at = *at == '\n' ? '\n' : ' ';
    } else if (strncmp(at, "/*", 2) == 0) {
      return;
    } else if (*at++ == '"') {
      while (*at && *at != '"')
        at += *at == '\\' && at[1] ? 2 : 1;
      at += *at != 0;
    }
  }
}

/* Jansson keeps no line numbers, so this notes where the objects of the arrays "models", "vertices"
   and "edges" open. The text is known to be valid JSON. */
static cm_status find_lines(walker_json_reader *r) {
  enum { IN_ROOT = 1, IN_MODELS, IN_MODEL, IN_ELEMENTS };
  slice keys[IN_ELEMENTS] = {{"", 0}, {"", 0}, {"", 0}, {"", 0}};
  uint32_t line = 1, depth = 0;
  for (const char *at = r->text; *at; at++) {
    if (*at == '"') {
      const char *text = ++at;
      while (*at != '"')
        at += *at == '\\' ? 2 : 1;
      if (depth < IN_ELEMENTS)
        keys[depth] = (slice){text, (size_t)(at - text)};
    } else if (*at == '{' && slice_is(keys[IN_ROOT], "models")) {
      if (depth == IN_MODELS)
        PUSH(r->arena, r->model_lines, line);
      else if (depth == IN_ELEMENTS && slice_is(keys[IN_MODEL], "vertices"))
        PUSH(r->arena, r->vertex_lines, line);
      else if (depth == IN_ELEMENTS && slice_is(keys[IN_MODEL], "edges"))
        PUSH(r->arena, r->edge_lines, line);
    }
    line += *at == '\n';
    depth += (*at == '{' || *at == '[') - (*at == '}' || *at == ']');
  }
  return CM_OK;
}

static location place_of(const walker_json_reader *r, const index_list *lines, size_t index) {
  return (location){r->file, index < lines->count ? lines->items[index] : 0, 0};
}

/* NULL where it is absent or null. */
static const json_t *member(const json_t *object, const char *key) {
  const json_t *value = json_object_get(object, key);
  return json_is_null(value) ? NULL : value;
}

/* Leaves `text` as it is where the member is absent or blank. */
static cm_status read_text(walker_json_reader *r, location where, const json_t *object,
                           const char *key, const char **text) {
  const json_t *value = member(object, key);
  if (json_is_integer(value))
    NEED(*text = text_format(r->arena, "%" JSON_INTEGER_FORMAT, json_integer_value(value)));
  else if (value && !json_is_string(value))
    return invalid(r->job, where, "\"%s\" must be a text in quotes", key);
  else if (value && slice_trim(slice_of(json_string_value(value))).size > 0)
    NEED(*text = text_copy(r->arena, slice_trim(slice_of(json_string_value(value)))));
  return CM_OK;
}

static cm_status read_texts(walker_json_reader *r, location where, const json_t *object,
                            const char *key, text_list *texts) {
  const json_t *value = member(object, key);
  size_t count = json_is_array(value) ? json_array_size(value) : value != NULL;
  for (size_t i = 0; i < count; i++) {
    const char *text = json_string_value(json_is_array(value) ? json_array_get(value, i) : value);
    if (!text)
      return invalid(r->job, where, "\"%s\" must be a list of texts in quotes", key);
    if (slice_trim(slice_of(text)).size > 0)
      PUSH(r->arena, *texts, text);
  }
  return CM_OK;
}

static cm_status read_element(walker_json_reader *r, const json_t *object, walker_element *read) {
  location where = read->where;
  if (!json_is_object(object))
    return invalid(r->job, where, "each vertex and each edge must be an object");
  TRY(read_text(r, where, object, "id", &read->id));
  TRY(read_text(r, where, object, "name", &read->name));
  TRY(read_text(r, where, object, "sharedState", &read->shared_state));
  TRY(read_text(r, where, object, "sourceVertexId", &read->source));
  TRY(read_text(r, where, object, "targetVertexId", &read->target));
  TRY(read_text(r, where, object, "guard", &read->guard));
  TRY(read_texts(r, where, object, "actions", &read->actions));
  TRY(read_texts(r, where, object, "requirements", &read->tags));

  const json_t *blocked = member(member(object, "properties"), "blocked");
  read->blocked = json_is_string(blocked)
                      ? slice_is_word(slice_of(json_string_value(blocked)), "true")
                      : json_is_true(blocked);
  const json_t *weight = member(object, "weight");
  const char *quoted = json_string_value(weight);
  read->weight = json_number_value(weight);
  if (quoted ? *quoted && !slice_to_real(slice_of(quoted), &read->weight)
             : weight && !json_is_number(weight))
    return invalid(r->job, where, "\"weight\" must be a number from 0 to 1");
  return CM_OK;
}

static cm_status read_elements(walker_json_reader *r, const json_t *object, bool edges,
                               walker_model *model) {
  const char *key = edges ? "edges" : "vertices";
  const json_t *array = member(object, key);
  if (array && !json_is_array(array))
    return invalid(r->job, model->where, "\"%s\" must be a list", key);
  for (size_t i = 0; i < json_array_size(array); i++) {
    walker_element read =
        walker_element_at(edges ? place_of(r, &r->edge_lines, r->edges_read++)
                                : place_of(r, &r->vertex_lines, r->vertices_read++));
    TRY(read_element(r, json_array_get(array, i), &read));
    if (!*read.id)
      NEED(read.id = text_format(r->arena, "%s[%zu]", key, i));
    PUSH(r->arena, *(edges ? &model->edges : &model->vertices), read);
  }
  return CM_OK;
}

static cm_status read_model(walker_json_reader *r, const json_t *object, walker_model *model) {
  if (!json_is_object(object))
    return invalid(r->job, model->where, "each of \"models\" must be an object");
  TRY(read_text(r, model->where, object, "name", &model->name));
  TRY(read_text(r, model->where, object, "startElementId", &model->start));
  TRY(read_texts(r, model->where, object, "actions", &model->actions));
  TRY(read_elements(r, object, false, model));
  return read_elements(r, object, true, model);
}

static void release_json(void *root) { json_decref(root); }

static cm_status read_models(walker_json_reader *r, const settings *settings, model *model) {
  json_error_t error;
  buffer copy = {.arena = r->arena};
  buffer_add(&copy, r->file->text, r->file->size);
  NEED(buffer_string(&copy));
  blank_comments(r->text = copy.bytes);
  json_t *root = json_loadb(r->text, r->file->size, 0, &error);
  if (!root && json_error_code(&error) == json_error_out_of_memory)
    return CM_NO_MEMORY;
  if (!root)
    return invalid(
        r->job, ((location){r->file, (uint32_t)MAX(error.line, 0), (uint32_t)MAX(error.column, 0)}),
        "this is not valid JSON: %s", error.text);
  TRY(arena_defer(r->arena, release_json, root));
  const json_t *array = member(root, "models");
  if (json_array_size(array) == 0)
    return invalid(r->job, ((location){.source = r->file}),
                   "a GraphWalker file needs a list of \"models\", and this has none");
  TRY(find_lines(r));
  walker_model_list models = {0};
  for (size_t m = 0; m < json_array_size(array); m++) {
    PUSH(r->arena, models, (walker_model){.start = "", .where = place_of(r, &r->model_lines, m)});
    NEED(models.items[m].name = text_copy(r->arena, model_title(model)));
    TRY(read_model(r, json_array_get(array, m), &models.items[m]));
  }
  return walker_build(r->job, r->arena, &models, settings, model);
}

cm_status read_graphwalker_json(job *job, const settings *settings, bool on_disk, model *model) {
  (void)on_disk;
  walker_json_reader r = {.job = job, .file = model->source};
  NEED(r.arena = arena_child(job->arena));
  cm_status status = read_models(&r, settings, model);
  arena_free(r.arena);
  return status;
}
