/* A machine as GraphWalker's JSON. One from yEd is written as it was drawn. */
#include <math.h>

#include "io/formats.h"
#include "io/syntax/json.h"
#include "io/title.h"
#include "io/write/model/javascript.h"

enum { MILLION = 1000000 };

static cm_status cannot_hold(job *job, location where, const char *what) {
  return invalid(job, where, "GraphWalker's JSON cannot hold %s; convert to .fsm or .xml", what);
}

static cm_status check_fit(job *job, const machine *m) {
  if (m->variables.count > 0)
    return cannot_hold(job, m->variables.items[0].where, "a variable");
  if (m->requirements.count > 0)
    return cannot_hold(job, m->requirements.items[0].where, "a 'require' line");
  if (m->tokens.count > 0)
    return cannot_hold(job, m->tokens.items[0].where, "a token");
  if (m->functions.count > 0)
    return cannot_hold(job, m->functions.items[0].where, "a function");
  for (size_t c = 0; c < m->counters.count; c++)
    if (!is_javascript_name(m->counters.items[c].name))
      return cannot_hold(job, m->counters.items[c].where,
                         "a counter whose name JavaScript does not allow");
  for (size_t s = 0; s < m->states.count; s++)
    if (m->states.items[s].exit)
      return cannot_hold(job, m->states.items[s].where, "an exit state");
  for (size_t t = 0; t < m->transitions.count; t++)
    if (m->transitions.items[t].output || m->transitions.items[t].condition)
      return cannot_hold(job, m->transitions.items[t].where,
                         m->transitions.items[t].output ? "an output" : "a condition in words");
  return CM_OK;
}

/* ---- A machine as a GraphWalker model ------------------------------------------------------ */

/* Adds the script that has been gathered, and forgets it. */
static cm_status take_script(buffer *script, text_list *scripts) {
  const char *text = buffer_string(script);
  NEED(text);
  if (*text)
    PUSH(script->arena, *scripts, text);
  *script = (buffer){.arena = script->arena};
  return CM_OK;
}

static cm_status add_edge(arena *arena, const machine *m, const transition *step,
                          walker_model *made) {
  walker_element edge = walker_element_at(step->where);
  buffer guard = {.arena = arena}, script = {.arena = arena};
  NEED(edge.id = text_format(arena, "edge%zu", made->edges.count));
  edge.name = step->action;
  edge.source = made->vertices.items[step->from].id;
  edge.target = made->vertices.items[step->to].id;
  if (step->guard)
    put_javascript(&guard, m, step->guard);
  NEED(edge.guard = buffer_string(&guard));
  for (size_t c = 0; c < step->commands.count; c++) {
    buffer_text(&script, c ? " " : "");
    put_javascript_update(&script, m, &step->commands.items[c]);
  }
  TRY(take_script(&script, &edge.actions));
  PUSH(arena, made->edges, edge);
  return CM_OK;
}

/* GraphWalker's weights are probabilities, and rounding must not take their sum past 1. */
static cm_status add_weights(arena *arena, const machine *m, walker_model *made) {
  struct ways_out {
    uint32_t count;
    double weight;
    bool weighted;
  } * ways;
  ALLOC(arena, ways, m->states.count);
  const transition *steps = m->transitions.items;
  for (size_t t = 0; t < m->transitions.count; t++) {
    ways[steps[t].from].count++;
    ways[steps[t].from].weight += steps[t].weight;
    ways[steps[t].from].weighted |= steps[t].weight != 1;
  }
  for (size_t t = 0; t < m->transitions.count; t++) {
    struct ways_out all = ways[steps[t].from];
    if (all.weighted && all.count > 1)
      made->edges.items[t].weight = MAX(1, floor(steps[t].weight / all.weight * MILLION)) / MILLION;
  }
  return CM_OK;
}

static cm_status translate(arena *arena, const model *model, walker_model *made) {
  const machine *m = &model->machine;
  buffer script = {.arena = arena};
  *made = (walker_model){.start = ""};
  NEED(made->name = text_copy(arena, model_title(model)));
  for (size_t c = 0; c < m->counters.count; c++) {
    buffer_text(&script, c ? " " : "");
    put_javascript_initial(&script, &m->counters.items[c]);
  }
  TRY(take_script(&script, &made->actions));
  for (uint32_t s = 0; s < m->states.count; s++) {
    walker_element vertex = walker_element_at(m->states.items[s].where);
    NEED(vertex.id = text_format(arena, "state%u", s));
    vertex.name = m->states.items[s].name;
    made->start = s == m->entry ? vertex.id : made->start;
    PUSH(arena, made->vertices, vertex);
  }
  for (size_t t = 0; t < m->transitions.count; t++)
    TRY(add_edge(arena, m, &m->transitions.items[t], made));
  return add_weights(arena, m, made);
}

/* ---- Writing ------------------------------------------------------------------------------- */

/* These two leave out what is empty. */
static json_t *with_text(json_t *object, const char *key, const char *text) {
  return *text ? json_put(object, key, json_string(text)) : object;
}

static json_t *with_texts(json_t *object, const char *key, const text_list *texts) {
  return texts->count ? json_put(object, key, json_texts(texts)) : object;
}

static json_t *properties_json(const walker_element *element) {
  json_t *json = json_pack("{sb}", "blocked", element->blocked);
  if (element->placed) {
    json = json_put(json, "x", json_integer(llround(element->x)));
    json = json_put(json, "y", json_integer(llround(element->y)));
  }
  return with_text(json, "description", element->description);
}

static json_t *element_json(const walker_element *element) {
  json_t *json = json_pack("{ss}", "id", element->id);
  json = with_text(json, "name", element->name);
  json = with_text(json, "sharedState", element->shared_state);
  json = with_text(json, "sourceVertexId", element->source);
  json = with_text(json, "targetVertexId", element->target);
  json = with_text(json, "guard", element->guard);
  json = with_texts(json, "actions", &element->actions);
  json = with_texts(json, "requirements", &element->tags);
  if (element->weight > 0)
    json = json_put(json, "weight", json_real(element->weight));
  if (element->dependency > 0)
    json = json_put(json, "dependency", json_integer(llround(element->dependency)));
  if (element->blocked || element->placed || *element->description)
    json = json_put(json, "properties", properties_json(element));
  return json;
}

static json_t *elements_json(const walker_element_list *elements) {
  json_t *array = json_array();
  for (size_t i = 0; i < elements->count; i++)
    array = json_push(array, element_json(&elements->items[i]));
  return array;
}

static cm_status put_model(buffer *out, const walker_model *model) {
  json_t *json = json_pack("{ss}", "generator", "random(edge_coverage(100))");
  json = with_text(json, "name", model->name);
  json = with_text(json, "startElementId", model->start);
  json = with_texts(json, "actions", &model->actions);
  json = json_put(json, "vertices", elements_json(&model->vertices));
  json = json_put(json, "edges", elements_json(&model->edges));
  return put_json_indented(out, json_pack("{s[o]}", "models", json));
}

cm_status write_graphwalker_model(const request *request, buffer *out) {
  const model *model = request->model;
  if (model->machine.drawing)
    return put_model(out, model->machine.drawing);
  walker_model made;
  TRY(check_fit(request->job, &model->machine));
  TRY(translate(request->job->arena, model, &made));
  return put_model(out, &made);
}
