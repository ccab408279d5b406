/* GraphWalker's models as yEd draws them: all that an element says is in its label. */
#include <ctype.h>

#include "io/formats.h"
#include "io/read/machine/graphwalker.h"
#include "io/syntax/xml.h"
#include "io/title.h"

enum { LIMIT_NAME_BYTES = 1000 };

typedef struct graphml_reader {
  job *job;
  arena *arena; /* the model's */
  arena *scratch;
  const xmlNode *root;
  const source *file;
  walker_model model;
  map start_nodes; /* the ids of the nodes labelled Start, which are no vertices */
} graphml_reader;

/* ---- Labels -------------------------------------------------------------------------------- */

static void blank_comments(char *label) {
  for (char *at = label; *at; at++) {
    bool opens = strncmp(at, "/*", 2) == 0;
    const char *close = opens ? strstr(at + 2, "*/") : NULL;
    if (opens && !close)
      return;
    bool to_line_end = strncmp(at, "//", 2) == 0 && (at == label || isspace((unsigned char)at[-1]));
    memset(at, ' ', close ? (size_t)(close + 2 - at) : to_line_end ? strcspn(at, "\n") : 0);
  }
}

static const char *skip_spaces(const char *at) { return at + strspn(at, " \t\r\n"); }

/* What follows a keyword and its ':' or '=', or NULL if `at` is not on that keyword. */
static const char *after_keyword(const char *at, const char *keyword) {
  if (strncasecmp(at, keyword, strlen(keyword)) != 0)
    return NULL;
  at = skip_spaces(at + strlen(keyword));
  return *at == ':' || *at == '=' ? skip_spaces(at + 1) : NULL;
}

static size_t word_size(const char *at) { return strcspn(at, " \t\r\n[/"); }

static bool is_blocked_mark(const char *at) {
  return slice_is((slice){at, word_size(at)}, "BLOCKED");
}

static bool starts_part(const char *at) {
  static const char *const keywords[] = {"SHARED", "INIT", "REQTAG"};
  for (size_t i = 0; i < COUNT_OF(keywords); i++)
    if (strncmp(at, keywords[i], strlen(keywords[i])) == 0 && after_keyword(at, keywords[i]))
      return true;
  return is_blocked_mark(at);
}

/* "weight=0.3" ends a script, unless a semicolon makes an assignment of it. */
static bool is_setting(const char *at) {
  const char *value = after_keyword(at, "weight");
  value = value ? value : after_keyword(at, "dependency");
  if (!value || !strspn(value, "0123456789."))
    return false;
  const char *next = skip_spaces(value + strspn(value, "0123456789."));
  return !*next || *next == '[' || isalpha((unsigned char)*next);
}

/* The text up to the label's next part, or up to one of `stops`. */
static slice take_text(const char **at, const char *stops) {
  const char *start = *at, *end = start;
  for (; *end && !strchr(stops, *end); end++) {
    bool new_word = end == start || isspace((unsigned char)end[-1]) || end[-1] == ';';
    /* A bracket right after a name, or after '=', is for the script's reader to refuse. */
    slice before = slice_trim((slice){start, *end == '[' ? (size_t)(end - start) : 0});
    bool guard = *end == '[' && !(before.size && before.start[before.size - 1] == '=');
    if (new_word && (guard || starts_part(end) || is_setting(end)))
      break;
  }
  *at = end;
  return slice_trim((slice){start, (size_t)(end - start)});
}

static cm_status push_copy(graphml_reader *r, text_list *texts, slice text) {
  const char *copy = text_copy(r->arena, slice_trim(text));
  NEED(copy);
  if (*copy)
    PUSH(r->arena, *texts, copy);
  return CM_OK;
}

/* Each statement is an action of its own, so `global.` in one does not change the next one's scope.
 */
static cm_status read_actions(graphml_reader *r, const char **at, text_list *actions) {
  for (slice rest = take_text(at, ""); rest.size > 0;) {
    const char *end = memchr(rest.start, ';', rest.size);
    size_t size = end ? (size_t)(end + 1 - rest.start) : rest.size;
    TRY(push_copy(r, actions, (slice){rest.start, size}));
    rest = (slice){rest.start + size, rest.size - size};
  }
  return CM_OK;
}

static cm_status read_guard(graphml_reader *r, const char **at, walker_element *read) {
  const char *end = *at + 1;
  for (size_t open = 1; *end && (open += (*end == '[') - (*end == ']')) > 0;)
    end++;
  if (!*end)
    return invalid(r->job, read->where, "the guard '%.*s' lacks its ']'", (int)strcspn(*at, "\n"),
                   *at);
  if (*read->guard)
    return invalid(r->job, read->where, "this label has two guards; join them with &&");
  NEED(read->guard = text_copy(r->arena, (slice){*at + 1, (size_t)(end - *at - 1)}));
  *at = end + 1;
  return CM_OK;
}

static cm_status read_name(graphml_reader *r, const char **at, walker_element *read) {
  slice word = {*at, word_size(*at)};
  *at += word.size;
  NEED(read->name =
           text_format(r->arena, "%s%s%.*s", read->name, *read->name ? " " : "", SLICE_ARGS(word)));
  if (strlen(read->name) > LIMIT_NAME_BYTES)
    return refuse(r->job, read->where, "a name may have at most %d bytes", LIMIT_NAME_BYTES);
  return CM_OK;
}

static cm_status read_part(graphml_reader *r, const char **at, walker_element *read) {
  const char *value;
  if (**at == '[')
    return read_guard(r, at, read);
  if (**at == '/') {
    ++*at;
    return read_actions(r, at, &read->actions);
  }
  if ((value = after_keyword(*at, "INIT"))) {
    *at = value;
    return read_actions(r, at, &r->model.actions);
  }
  if ((value = after_keyword(*at, "REQTAG"))) {
    *at = value;
    for (slice tags = take_text(at, "\n["), tag; slice_split(&tags, ',', &tag);)
      TRY(push_copy(r, &read->tags, tag));
  } else if ((value = after_keyword(*at, "SHARED"))) {
    NEED(read->shared_state = text_copy(r->arena, (slice){value, word_size(value)}));
    *at = value + word_size(value);
  } else if ((value = after_keyword(*at, "weight"))) {
    if (!slice_to_real((slice){value, word_size(value)}, &read->weight))
      return invalid(r->job, read->where, "a weight is a number from 0 to 1, such as weight=0.3");
    *at = value + word_size(value);
  } else if ((value = after_keyword(*at, "dependency"))) {
    if (!slice_to_real((slice){value, word_size(value)}, &read->dependency))
      return invalid(r->job, read->where, "a dependency is a percentage, such as dependency=80");
    *at = value + word_size(value);
  } else if (is_blocked_mark(*at)) {
    read->blocked = true;
    *at += word_size(*at);
  } else {
    return read_name(r, at, read);
  }
  return CM_OK;
}

/* An element's labels count as one, with a line for each. */
static cm_status read_labels(graphml_reader *r, const xmlNode *node, const char *tag,
                             walker_element *read) {
  buffer text = {.arena = r->scratch};
  for (const xmlNode *data = xml_child(node, "data"); data; data = xml_next(data, "data")) {
    for (const xmlNode *shape = xml_child(data, NULL); shape; shape = xml_next(shape, NULL)) {
      for (const xmlNode *label = xml_child(shape, tag); label; label = xml_next(label, tag)) {
        const char *line = xml_text(r->scratch, label);
        NEED(line);
        buffer_format(&text, "%s\n", line);
        if (text.size == strlen(line) + 1)
          read->where = xml_location(r->file, label);
      }
    }
  }
  if (text.size == 0)
    return buffer_status(&text);
  NEED(buffer_string(&text));
  blank_comments(text.bytes);
  for (const char *at = skip_spaces(text.bytes); *at; at = skip_spaces(at))
    TRY(read_part(r, &at, read));
  return CM_OK;
}

/* ---- The graph ----------------------------------------------------------------------------- */

static const char *attribute(const xmlNode *node, const char *name) {
  const char *value = xml_attribute(node, name);
  return value ? value : "";
}

static cm_status copy_attribute(graphml_reader *r, const xmlNode *node, const char *name,
                                const char **copy) {
  NEED(*copy = text_copy(r->arena, slice_of(attribute(node, name))));
  return CM_OK;
}

static bool is_description(const graphml_reader *r, const xmlNode *data) {
  for (const xmlNode *key = xml_child(r->root, "key"); key; key = xml_next(key, "key"))
    if (strcmp(attribute(key, "id"), attribute(data, "key")) == 0)
      return strcmp(attribute(key, "attr.name"), "description") == 0;
  return false;
}

/* The id, and what yEd keeps beside the label. */
static cm_status read_properties(graphml_reader *r, const xmlNode *node, walker_element *read) {
  for (const xmlNode *data = xml_child(node, "data"); data; data = xml_next(data, "data")) {
    const xmlNode *shape = xml_child(data, NULL);
    const xmlNode *box = shape ? xml_child(shape, "Geometry") : NULL;
    if (box)
      read->placed = slice_to_real(slice_of(attribute(box, "x")), &read->x) &&
                     slice_to_real(slice_of(attribute(box, "y")), &read->y);
    else if (!shape && is_description(r, data))
      NEED(read->description = xml_text(r->arena, data));
  }
  return copy_attribute(r, node, "id", &read->id);
}

static cm_status read_vertex(graphml_reader *r, const xmlNode *node) {
  walker_element read = walker_element_at(xml_location(r->file, node));
  TRY(read_properties(r, node, &read));
  TRY(read_labels(r, node, "NodeLabel", &read));
  if (*read.guard)
    return invalid(r->job, read.where, "a vertex cannot have a guard; put it on an edge");
  uint32_t unused = 0;
  if (slice_is_word(slice_of(read.name), "start"))
    return map_intern(&r->start_nodes, slice_of(read.id), &unused);
  PUSH(r->arena, r->model.vertices, read);
  return CM_OK;
}

static cm_status read_edge(graphml_reader *r, const xmlNode *node) {
  walker_element read = walker_element_at(xml_location(r->file, node));
  TRY(read_properties(r, node, &read));
  TRY(copy_attribute(r, node, "source", &read.source));
  TRY(copy_attribute(r, node, "target", &read.target));
  if (!*read.id)
    NEED(read.id = text_format(r->arena, "edges[%zu]", r->model.edges.count));
  TRY(read_labels(r, node, "EdgeLabel", &read));
  PUSH(r->arena, r->model.edges, read);
  return CM_OK;
}

/* Groups are flattened. libxml2 bounds how deep they nest. */
static cm_status read_graph(graphml_reader *r, const xmlNode *graph) {
  for (const xmlNode *node = xml_child(graph, NULL); node; node = xml_next(node, NULL)) {
    if (xml_is(node, "edge"))
      TRY(read_edge(r, node));
    else if (xml_is(node, "node") && xml_child(node, "graph"))
      TRY(read_graph(r, xml_child(node, "graph")));
    else if (xml_is(node, "node"))
      TRY(read_vertex(r, node));
  }
  return CM_OK;
}

/* As in GraphWalker, the last edge that leaves Start is the one that a walk begins with. */
static cm_status find_start_edge(graphml_reader *r) {
  for (size_t e = 0; e < r->model.edges.count; e++) {
    walker_element *edge = &r->model.edges.items[e];
    if (map_find(&r->start_nodes, slice_of(edge->target)) != NO_INDEX)
      return invalid(r->job, edge->where, "no edge can lead to Start, which is no vertex");
    if (map_find(&r->start_nodes, slice_of(edge->source)) != NO_INDEX) {
      edge->source = "";
      r->model.start = edge->blocked ? r->model.start : edge->id;
    }
  }
  return CM_OK;
}

static cm_status read_drawing(graphml_reader *r, const settings *settings, model *model) {
  TRY(xml_parse(r->job, r->scratch, r->file, &r->root));
  const xmlNode *graph = xml_is(r->root, "graphml") ? xml_child(r->root, "graph") : NULL;
  if (!graph)
    return invalid(r->job, xml_location(r->file, r->root), "this is no GraphML file with a graph");
  r->model = (walker_model){.start = "", .where = xml_location(r->file, graph)};
  NEED(r->model.name = text_copy(r->arena, model_title(model)));
  TRY(read_graph(r, graph));
  TRY(find_start_edge(r));
  walker_model *drawing;
  ALLOC(r->arena, drawing, 1);
  *drawing = r->model;
  model->machine.drawing = drawing;
  return walker_build(r->job, r->scratch, &(walker_model_list){drawing, 1, 1}, settings, model);
}

cm_status read_graphwalker_graphml(job *job, const settings *settings, bool on_disk, model *model) {
  (void)on_disk;
  graphml_reader r = {.job = job, .arena = model->arena, .file = model->source};
  NEED(r.start_nodes.arena = r.scratch = arena_child(job->arena));
  cm_status status = read_drawing(&r, settings, model);
  arena_free(r.scratch);
  return status;
}
