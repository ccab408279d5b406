/* A machine as GraphWalker's JSON. One that came from there gets its models and ids back. */
#include "io/formats.h"
#include "io/write/elements.h"
#include "io/write/escape.h"
#include "io/write/javascript.h"
#include "io/write/sheet.h"

typedef struct vertex {
  element element;
  uint32_t state;
  uint32_t ways_out;
  double weight_out;
  bool weighted;
} vertex;

typedef struct edge {
  element element;
  const transition *step;
  uint32_t source, target; /* vertices; the source of a start edge is NO_INDEX */
} edge;

typedef struct part {
  const char *name, *start;
  index_list vertices, edges, counters;
} part;

typedef struct writer {
  const request *request;
  const machine *machine;
  arena *arena;
  buffer *out, script;
  const char *title;
  LIST(vertex) vertices;
  LIST(edge) edges;
  LIST(part) parts; /* GraphWalker's models */
  map vertex_keys, part_names;
  bool *has_vertex; /* for each state */
  uint32_t *owner;  /* for each counter, the part that uses it */
  bool global;      /* several parts use one counter, so all are in the common scope */
} writer;

static cm_status cannot_hold(const writer *w, location where, const char *what) {
  return invalid(w->request->job, where,
                 "GraphWalker's JSON cannot hold %s; convert to .fsm or .xml", what);
}

static cm_status check_fit(const writer *w) {
  const machine *m = w->machine;
  if (m->variables.count > 0)
    return cannot_hold(w, m->variables.items[0].where, "a variable");
  if (m->requirements.count > 0)
    return cannot_hold(w, m->requirements.items[0].where, "a 'require' line");
  if (m->tokens.count > 0)
    return cannot_hold(w, m->tokens.items[0].where, "a token");
  if (m->functions.count > 0)
    return cannot_hold(w, m->functions.items[0].where, "a function");
  for (size_t c = 0; c < m->counters.count; c++)
    if (!is_javascript_name(m->counters.items[c].name))
      return cannot_hold(w, m->counters.items[c].where,
                         "a counter whose name JavaScript does not allow");
  for (size_t s = 0; s < m->states.count; s++)
    if (m->states.items[s].exit)
      return cannot_hold(w, m->states.items[s].where, "an exit state");
  for (const transition *t = m->transitions.items; t < m->transitions.items + m->transitions.count;
       t++)
    if (t->output || (t->source && !t->self))
      return cannot_hold(
          w, t->where, t->output ? "an output" : "a jump to a shared vertex as a step of its own");
  return CM_OK;
}

/* ---- Sorting the machine into models ------------------------------------------------------- */

static cm_status find_part(writer *w, const char *name, uint32_t *index) {
  *index = (uint32_t)w->parts.count;
  TRY(map_intern(&w->part_names, slice_of(name), index));
  if (*index == w->parts.count)
    PUSH(w->arena, w->parts, (part){.name = name});
  return CM_OK;
}

/* `known` is NULL for a state that is not from GraphWalker, or that has no edges. */
static cm_status find_vertex(writer *w, const element *known, uint32_t state, uint32_t *index) {
  const char *model = w->parts.count ? w->parts.items[0].name : w->title;
  element own = {.model = model, .name = w->machine->states.items[state].name};
  if (!known)
    NEED(own.id = text_format(w->arena, "state%u", state));
  known = known ? known : &own;
  uint32_t home;
  TRY(find_part(w, known->model, &home));
  const char *key = text_format(w->arena, "%u %u %s", home, state, known->id);
  NEED(key);
  *index = (uint32_t)w->vertices.count;
  TRY(map_intern(&w->vertex_keys, slice_of(key), index));
  if (*index == w->vertices.count) {
    PUSH(w->arena, w->vertices, (vertex){*known, state, .ways_out = 0});
    PUSH(w->arena, w->parts.items[home].vertices, *index);
    w->has_vertex[state] = true;
  }
  return CM_OK;
}

static void claim_counter(writer *w, size_t counter, uint32_t home) {
  w->global |= w->owner[counter] != NO_INDEX && w->owner[counter] != home;
  w->owner[counter] = home;
}

static void claim_counters(writer *w, const term *tree, uint32_t home) {
  for (; tree; tree = tree->left) {
    if (tree->op == TERM_COUNTER)
      claim_counter(w, (size_t)tree->number, home);
    claim_counters(w, tree->right, home);
  }
}

static cm_status add_edge(writer *w, size_t index) {
  const transition *step = &w->machine->transitions.items[index];
  edge added = {{.model = w->title, .name = step->action}, step, .source = NO_INDEX};
  if (step->self)
    added.element = *step->self;
  else
    NEED(added.element.id = text_format(w->arena, "edge%zu", index));
  uint32_t home;
  TRY(find_part(w, added.element.model, &home));
  if (step->source || !step->self) {
    TRY(find_vertex(w, step->source, step->from, &added.source));
    vertex *source = &w->vertices.items[added.source];
    source->ways_out++;
    source->weight_out += step->weight;
    source->weighted |= step->weight != 1;
  } else if (step->from == w->machine->entry) {
    w->parts.items[home].start = added.element.id;
    /* A start edge that has a source was read as two transitions. */
    if (index > 0 && same_element(step[-1].self, step->self))
      return CM_OK;
  }
  TRY(find_vertex(w, step->target, step->to, &added.target));
  claim_counters(w, step->guard, home);
  for (size_t c = 0; c < step->commands.count; c++) {
    claim_counter(w, step->commands.items[c].counter, home);
    claim_counters(w, step->commands.items[c].value, home);
  }
  PUSH(w->arena, w->parts.items[home].edges, (uint32_t)w->edges.count);
  PUSH(w->arena, w->edges, added);
  return CM_OK;
}

static cm_status sort_into_parts(writer *w) {
  const machine *m = w->machine;
  bool *left; /* for each state: a transition leaves it */
  uint32_t index;
  ALLOC(w->arena, left, m->states.count);
  ALLOC(w->arena, w->has_vertex, m->states.count);
  ALLOC(w->arena, w->owner, m->counters.count);
  memset(w->owner, 0xff, m->counters.count * sizeof *w->owner);
  for (size_t t = 0; t < m->transitions.count; t++) {
    TRY(add_edge(w, t));
    left[m->transitions.items[t].from] = true;
  }
  for (uint32_t s = 0; s < m->states.count; s++)
    if (!w->has_vertex[s] && !left[s])
      TRY(find_vertex(w, NULL, s, &index));
  for (size_t v = 0; v < w->vertices.count; v++) {
    if (w->vertices.items[v].state == m->entry) {
      TRY(find_part(w, w->vertices.items[v].element.model, &index));
      w->parts.items[index].start = w->vertices.items[v].element.id;
      break;
    }
  }
  for (uint32_t c = 0; c < m->counters.count; c++)
    PUSH(w->arena, w->parts.items[w->owner[c] == NO_INDEX ? 0 : w->owner[c]].counters, c);
  return CM_OK;
}

/* ---- Writing ------------------------------------------------------------------------------- */

static void put_member(buffer *out, const char *key, const char *text) {
  if (text && *text) {
    buffer_format(out, ", \"%s\": ", key);
    put_json(out, text);
  }
}

/* Writes the script that has been gathered, and forgets it. */
static void put_script(writer *w, const char *before, const char *after) {
  w->out->failed |= !buffer_string(&w->script);
  if (w->script.size > 0 && !w->script.failed) {
    buffer_text(w->out, before);
    put_json(w->out, w->script.bytes);
    buffer_text(w->out, after);
  }
  w->script.size = 0;
}

static void open_element(buffer *out, const element *element, bool first) {
  buffer_text(out, first ? "\n        {\"id\": " : ",\n        {\"id\": ");
  put_json(out, element->id);
  put_member(out, "name", element->name);
  for (size_t t = 0; t < element->tags.count; t++) {
    buffer_text(out, t ? ", " : ", \"requirements\": [");
    put_json(out, element->tags.items[t]);
  }
  buffer_text(out, element->tags.count ? "]" : "");
}

/* GraphWalker's weights are probabilities, and rounding must not take their sum past 1. */
static void put_weight(buffer *out, const edge *e, const vertex *source) {
  enum { MILLION = 1000000 };
  unsigned millionths = (unsigned)MAX(1, e->step->weight / source->weight_out * MILLION);
  if (source->weighted && source->ways_out > 1)
    buffer_format(out, ", \"weight\": %u.%06u", millionths / MILLION, millionths % MILLION);
}

static void put_edge(writer *w, const edge *e, const char *prefix) {
  if (e->source != NO_INDEX) {
    put_member(w->out, "sourceVertexId", w->vertices.items[e->source].element.id);
    put_weight(w->out, e, &w->vertices.items[e->source]);
  }
  put_member(w->out, "targetVertexId", w->vertices.items[e->target].element.id);
  if (e->step->guard)
    put_javascript(&w->script, w->machine, prefix, e->step->guard);
  put_script(w, ", \"guard\": ", "");
  for (size_t c = 0; c < e->step->commands.count; c++) {
    buffer_text(&w->script, c ? " " : "");
    put_javascript_update(&w->script, w->machine, prefix, &e->step->commands.items[c]);
  }
  put_script(w, ", \"actions\": [", "]");
  buffer_char(w->out, '}');
}

static void put_part(writer *w, const part *p) {
  const char *prefix = w->global ? "global." : "";
  buffer_text(w->out, "    {\n      \"generator\": \"random(edge_coverage(100))\"");
  put_member(w->out, "name", p->name);
  put_member(w->out, "startElementId", p->start);
  for (size_t c = 0; c < p->counters.count; c++) {
    buffer_text(&w->script, c ? " " : "");
    put_javascript_initial(&w->script, prefix, &w->machine->counters.items[p->counters.items[c]]);
  }
  put_script(w, ",\n      \"actions\": [", "]");
  buffer_text(w->out, ",\n      \"vertices\": [");
  for (size_t i = 0; i < p->vertices.count; i++) {
    const vertex *v = &w->vertices.items[p->vertices.items[i]];
    open_element(w->out, &v->element, i == 0);
    put_member(w->out, "sharedState", v->element.shared_state);
    buffer_char(w->out, '}');
  }
  buffer_text(w->out, "\n      ],\n      \"edges\": [");
  for (size_t i = 0; i < p->edges.count; i++) {
    const edge *e = &w->edges.items[p->edges.items[i]];
    open_element(w->out, &e->element, i == 0);
    put_edge(w, e, prefix);
  }
  buffer_text(w->out, "\n      ]\n    }");
}

cm_status write_graphwalker_model(const request *request, buffer *out) {
  arena *arena = request->job->arena;
  writer w = {request,
              &request->model->machine,
              arena,
              out,
              .script.arena = arena,
              .vertex_keys.arena = arena,
              .part_names.arena = arena};
  NEED(w.title = text_copy(arena, model_title(request->model)));
  TRY(check_fit(&w));
  TRY(sort_into_parts(&w));
  buffer_text(out, "{\n  \"models\": [\n");
  for (size_t p = 0; p < w.parts.count; p++) {
    put_part(&w, &w.parts.items[p]);
    buffer_text(out, p + 1 < w.parts.count ? ",\n" : "\n");
  }
  buffer_text(out, "  ]\n}\n");
  return buffer_status(out);
}
