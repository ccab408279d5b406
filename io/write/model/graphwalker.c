/* A machine as GraphWalker's JSON. One from yEd is written as it was drawn. */
#include <math.h>

#include "io/formats.h"
#include "io/title.h"
#include "io/write/escape.h"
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
    if (m->transitions.items[t].output)
      return cannot_hold(job, m->transitions.items[t].where, "an output");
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

static void put_member(buffer *out, const char *key, const char *text) {
  if (*text) {
    buffer_format(out, ", \"%s\": ", key);
    put_json(out, text);
  }
}

static void put_texts(buffer *out, const char *key, const text_list *texts) {
  if (texts->count == 0)
    return;
  buffer_format(out, ", \"%s\": [", key);
  for (size_t i = 0; i < texts->count; i++) {
    buffer_text(out, i ? ", " : "");
    put_json(out, texts->items[i]);
  }
  buffer_char(out, ']');
}

/* Without a fraction, printf's numbers are the same in every locale. */
static void put_properties(buffer *out, const walker_element *element) {
  if (!element->blocked && !element->placed && !*element->description)
    return;
  buffer_format(out, ", \"properties\": {\"blocked\": %s", element->blocked ? "true" : "false");
  if (element->placed)
    buffer_format(out, ", \"x\": %.0f, \"y\": %.0f", element->x, element->y);
  put_member(out, "description", element->description);
  buffer_char(out, '}');
}

static void put_element(buffer *out, const walker_element *element) {
  buffer_text(out, "{\"id\": ");
  put_json(out, element->id);
  put_member(out, "name", element->name);
  put_member(out, "sharedState", element->shared_state);
  put_member(out, "sourceVertexId", element->source);
  put_member(out, "targetVertexId", element->target);
  put_member(out, "guard", element->guard);
  put_texts(out, "actions", &element->actions);
  put_texts(out, "requirements", &element->tags);
  double millionths = MAX(1, round(element->weight * MILLION));
  if (element->weight > 0)
    buffer_format(out, ", \"weight\": %.0f.%06.0f", floor(millionths / MILLION),
                  fmod(millionths, MILLION));
  if (element->dependency > 0)
    buffer_format(out, ", \"dependency\": %.0f", element->dependency);
  put_properties(out, element);
  buffer_char(out, '}');
}

static void put_elements(buffer *out, const char *key, const walker_element_list *elements) {
  buffer_format(out, ",\n      \"%s\": [", key);
  for (size_t i = 0; i < elements->count; i++) {
    buffer_text(out, i ? ",\n        " : "\n        ");
    put_element(out, &elements->items[i]);
  }
  buffer_text(out, "\n      ]");
}

static cm_status put_model(buffer *out, const walker_model *model) {
  buffer_text(out, "{\n  \"models\": [\n    {\n");
  buffer_text(out, "      \"generator\": \"random(edge_coverage(100))\"");
  put_member(out, "name", model->name);
  put_member(out, "startElementId", model->start);
  put_texts(out, "actions", &model->actions);
  put_elements(out, "vertices", &model->vertices);
  put_elements(out, "edges", &model->edges);
  buffer_text(out, "\n    }\n  ]\n}\n");
  return buffer_status(out);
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
