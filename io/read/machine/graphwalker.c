#include "io/read/machine/graphwalker.h"

#include "base/limits.h"
#include "io/read/machine/javascript.h"
#include "io/read/machine/set_by_test.h"
#include "io/syntax/javascript_words.h"
#include "model/term.h"

/* The weight of an edge that the probabilities of the others leave nothing for. */
static const double least_probability = 0.001;

typedef struct vertex {
  const walker_element *given;
  const element *element;
  command_list updates; /* run on entering it */
  uint32_t state;       /* NO_INDEX if it is blocked */
  uint32_t model;
  uint32_t first_twin, next_twin; /* twins have one shared state */
  bool twins_act;                 /* of a first twin: entering one of them runs an action */
  bool twins_join;                /* of a first twin: they are in more than one model */
  uint32_t ways_in, ways_out, unweighted;
  double weight_sum;
} vertex;

typedef struct walker_builder {
  job *job;
  arena *arena, *scratch;
  machine *machine;
  const walker_model_list *models;
  const char **model_names; /* unique */
  map *vertex_ids;          /* for each model */
  map state_names, edge_ids, shared_states, shared_spellings;
  LIST(vertex) vertices;
  javascript *js;
  command_list first_updates;  /* run before the first step */
  const walker_element *start; /* a vertex or an edge; or NULL */
  transition repeated_start;   /* the start edge, as it leaves its source */
  size_t blocked;
} walker_builder;

/* ---- Names --------------------------------------------------------------------------------- */

/* `wanted`, or if that is taken, the same with a number that no other call has used. */
static cm_status claim_name(walker_builder *b, map *taken, const char *wanted, const char **name) {
  NEED(wanted);
  NEED(*name = text_copy(b->arena, slice_of(wanted)));
  while (map_find(taken, slice_of(*name)) != NO_INDEX)
    NEED(*name = text_format(b->arena, "%s_%zu", *name, taken->count + 1));
  uint32_t index = 0;
  return map_intern(taken, slice_of(*name), &index);
}

/* Ids are local to a model. NULL when out of memory. */
static const char *full_id(walker_builder *b, uint32_t model, const char *id) {
  return b->models->count == 1 ? id : text_format(b->scratch, "%s.%s", b->model_names[model], id);
}

static const char *title_of(const walker_element *given) {
  return *given->name ? given->name : given->id;
}

static cm_status copy_element(walker_builder *b, uint32_t model, const walker_element *given,
                              const element **copied) {
  element *copy;
  ALLOC(b->arena, copy, 1);
  NEED(copy->model = text_copy(b->arena, slice_of(b->models->items[model].name)));
  NEED(copy->id = text_copy(b->arena, slice_of(given->id)));
  NEED(copy->name = text_copy(b->arena, slice_of(given->name)));
  if (*given->shared_state)
    NEED(copy->shared_state = text_copy(b->arena, slice_of(given->shared_state)));
  for (size_t t = 0; t < given->tags.count; t++) {
    const char *tag = text_copy(b->arena, slice_of(given->tags.items[t]));
    NEED(tag);
    PUSH(b->arena, copy->tags, tag);
  }
  *copied = copy;
  return CM_OK;
}

static cm_status add_state(walker_builder *b, const char *name, location where, uint32_t *index) {
  if (b->machine->states.count == LIMIT_STATES)
    return refuse(b->job, where, "the machine has more than %s states; split it",
                  grouped(LIMIT_STATES).text);
  state added = {.where = where};
  TRY(claim_name(b, &b->state_names, name, &added.name));
  *index = (uint32_t)b->machine->states.count;
  PUSH(b->arena, b->machine->states, added);
  return CM_OK;
}

/* ---- Vertices ------------------------------------------------------------------------------ */

static cm_status read_actions(walker_builder *b, script origin, const text_list *actions,
                              command_list *updates) {
  NEED(origin.owner);
  for (size_t a = 0; a < actions->count; a++) {
    origin.text = actions->items[a];
    TRY(javascript_action(b->js, origin, updates));
  }
  return CM_OK;
}

static script script_of(walker_builder *b, uint32_t model, const char *kind,
                        const walker_element *given) {
  const char *owner = text_format(b->scratch, "%s '%s'", kind, title_of(given));
  return (script){given->guard, owner, given->where, model};
}

/* Two spellings of one name would leave their models unjoined, with nothing to show why. */
static cm_status find_first_twin(walker_builder *b, const walker_element *given, uint32_t *first) {
  uint32_t alike = *first;
  const char *folded = text_fold(b->scratch, slice_of(given->shared_state));
  NEED(folded);
  TRY(map_intern(&b->shared_states, slice_of(given->shared_state), first));
  TRY(map_intern(&b->shared_spellings, slice_of(folded), &alike));
  if (alike != *first)
    warn(b->job, "shared-spelling", given->where,
         "the shared state '%s' is not joined to '%s'; spell them alike if they are one",
         given->shared_state, b->vertices.items[alike].given->shared_state);
  return CM_OK;
}

static void count_blocked(walker_builder *b, const walker_element *given) {
  if (given->blocked && b->blocked++ == 0)
    b->machine->blocked = given->where;
}

static cm_status add_vertex(walker_builder *b, uint32_t model, const walker_element *given) {
  uint32_t index = (uint32_t)b->vertices.count, known = index;
  vertex added = {.given = given,
                  .state = NO_INDEX,
                  .model = model,
                  .first_twin = index,
                  .next_twin = NO_INDEX};
  TRY(map_intern(&b->vertex_ids[model], slice_of(given->id), &known));
  if (known != index)
    return invalid(b->job, given->where, "two vertices have the id '%s'", given->id);
  count_blocked(b, given);
  if (!given->blocked) {
    TRY(copy_element(b, model, given, &added.element));
    TRY(read_actions(b, script_of(b, model, "vertex", given), &given->actions, &added.updates));
    if (*given->shared_state)
      TRY(find_first_twin(b, given, &added.first_twin));
  }
  PUSH(b->scratch, b->vertices, added);
  vertex *first = &b->vertices.items[added.first_twin];
  first->twins_act |= added.updates.count > 0;
  first->twins_join |= first->model != model;
  if (added.first_twin != index) {
    b->vertices.items[index].next_twin = first->next_twin;
    first->next_twin = index;
  }
  return CM_OK;
}

/* A walk jumps only to a twin in another model, and from there to any in its own. So twins in
   several models are one state, unless it matters to the counters which of them a walk passes. */
static cm_status give_state(walker_builder *b, vertex *v) {
  const vertex *first = &b->vertices.items[v->first_twin];
  bool merged = first->twins_join && !first->twins_act;
  if (v->given->blocked)
    return CM_OK;
  if (merged && v != first) {
    v->state = first->state;
    return CM_OK;
  }
  const char *name = merged ? v->given->shared_state : title_of(v->given);
  if (map_find(&b->state_names, slice_of(name)) != NO_INDEX) {
    const char *id = full_id(b, v->model, v->given->id);
    NEED(id);
    name = text_format(b->scratch, "%s (%s)", name, id);
  }
  return add_state(b, name, v->given->where, &v->state);
}

static vertex *find_vertex(const walker_builder *b, uint32_t model, const char *id) {
  uint32_t index = *id ? map_find(&b->vertex_ids[model], slice_of(id)) : NO_INDEX;
  return index == NO_INDEX ? NULL : &b->vertices.items[index];
}

/* ---- Edges --------------------------------------------------------------------------------- */

static cm_status add_updates(walker_builder *b, transition *step, const command_list *updates) {
  for (size_t u = 0; u < updates->count; u++)
    PUSH(b->arena, step->commands, updates->items[u]);
  return CM_OK;
}

static cm_status arrive(walker_builder *b, transition step, command_list updates,
                        const vertex *target, const char *id) {
  if (b->machine->transitions.count == LIMIT_TRANSITIONS)
    return refuse(b->job, step.where, "the machine has more than %s transitions; split it",
                  grouped(LIMIT_TRANSITIONS).text);
  step.to = target->state;
  step.target = target->element;
  TRY(add_updates(b, &step, &updates));
  TRY(add_updates(b, &step, &target->updates));
  TRY(claim_name(b, &b->edge_ids, id, &step.edge));
  PUSH(b->arena, b->machine->transitions, step);
  return CM_OK;
}

static bool is_blocked(const walker_element *edge, const vertex *source, const vertex *target) {
  return edge->blocked || (source && source->given->blocked) || (target && target->given->blocked);
}

static cm_status count_edge(walker_builder *b, uint32_t model, const walker_element *edge) {
  vertex *source = find_vertex(b, model, edge->source);
  vertex *target = find_vertex(b, model, edge->target);
  count_blocked(b, edge);
  if (is_blocked(edge, source, target))
    return CM_OK;
  if (!*edge->target)
    return invalid(b->job, edge->where, "edge '%s' has no target vertex", title_of(edge));
  if (!target || (!source && *edge->source && edge != b->start))
    return invalid(b->job, edge->where, "edge '%s' names the vertex '%s', which its model lacks",
                   title_of(edge), target ? edge->source : edge->target);
  if (edge->weight < 0)
    return invalid(b->job, edge->where, "edge '%s' has a negative weight", title_of(edge));
  target->ways_in++;
  if (source) {
    source->ways_out++;
    source->unweighted += edge->weight == 0;
    source->weight_sum += edge->weight;
  }
  return CM_OK;
}

/* GraphWalker's weights are probabilities, and edges without one share what is left. Ours are
   relative, and 1 on average. */
static double weight_of(const walker_element *edge, const vertex *source) {
  if (!source || source->weight_sum == 0)
    return 1;
  double probability = edge->weight;
  if (probability == 0)
    probability = MAX((1 - source->weight_sum) / source->unweighted, least_probability);
  return probability * source->ways_out;
}

static cm_status add_edge(walker_builder *b, uint32_t model, const walker_element *edge) {
  const vertex *source = find_vertex(b, model, edge->source);
  const vertex *target = find_vertex(b, model, edge->target);
  if (is_blocked(edge, source, target))
    return CM_OK;
  transition step = {.weight = weight_of(edge, source), .where = edge->where};
  TRY(copy_element(b, model, edge, &step.self));
  step.action = step.self->name;
  command_list updates = {0};
  script origin = script_of(b, model, "edge", edge);
  TRY(read_actions(b, origin, &edge->actions, &updates));
  TRY(javascript_guard(b->js, origin, &step.guard));

  /* A walk begins with the start edge itself, whatever its guard, and does not pass its source.
     Unless that is there for nothing else, a copy of the edge leaves an entry state of its own. */
  bool source_is_used = source && (edge != b->start || source->ways_in > 0 ||
                                   source->ways_out > 1 || *source->given->shared_state);
  if (source_is_used) {
    step.from = source->state;
    step.source = source->element;
    TRY(arrive(b, step, updates, target, full_id(b, model, edge->id)));
    if (edge != b->start)
      return CM_OK;
    b->repeated_start = b->machine->transitions.items[--b->machine->transitions.count];
    b->machine->last_repeats_start = true;
    step.source = NULL;
  }
  if (source && !source_is_used)
    step.from = source->state;
  else
    TRY(add_state(b, edge == b->start ? "Start" : full_id(b, model, "Start"), edge->where,
                  &step.from));
  if (edge == b->start) {
    b->machine->entry = step.from;
    b->machine->states.items[step.from].before_start = true;
    step.guard = NULL;
  }
  return arrive(b, step, updates, target, full_id(b, model, edge->id));
}

/* Twins that stay apart are joined by steps that take no edge. */
static cm_status add_jumps(walker_builder *b, const vertex *from) {
  const vertex *vertices = b->vertices.items;
  if (!vertices[from->first_twin].twins_act)
    return CM_OK;
  for (uint32_t to = from->first_twin; to != NO_INDEX; to = vertices[to].next_twin) {
    if (vertices[to].model == from->model)
      continue;
    transition step = {.from = from->state, .weight = 1, .where = from->given->where};
    step.source = from->element;
    NEED(step.action = text_format(b->arena, "jump to %s",
                                   b->machine->states.items[vertices[to].state].name));
    TRY(arrive(b, step, (command_list){0}, &vertices[to], step.action));
  }
  return CM_OK;
}

/* ---- The start ----------------------------------------------------------------------------- */

static const walker_element *find_element(const walker_element_list *elements, const char *id) {
  for (size_t e = 0; e < elements->count && *id; e++)
    if (strcmp(elements->items[e].id, id) == 0 && !elements->items[e].blocked)
      return &elements->items[e];
  return NULL;
}

/* That of the first model which has one; else the only edge without a source. */
static const walker_element *find_start(const walker_model_list *models) {
  const walker_element *start = NULL;
  size_t sourceless = 0;
  for (size_t m = 0; m < models->count && !start; m++) {
    start = find_element(&models->items[m].vertices, models->items[m].start);
    start = start ? start : find_element(&models->items[m].edges, models->items[m].start);
  }
  if (start)
    return start;
  for (size_t m = 0; m < models->count; m++) {
    for (size_t e = 0; e < models->items[m].edges.count; e++) {
      const walker_element *edge = &models->items[m].edges.items[e];
      if (!*edge->source && !edge->blocked && sourceless++ == 0)
        start = edge;
    }
  }
  return sourceless == 1 ? start : NULL;
}

/* A model that others enter through a shared state has no start, and can still be converted. */
static cm_status settle_entry(walker_builder *b, const char *start) {
  machine *m = b->machine;
  for (size_t v = 0; v < b->vertices.count; v++) {
    const vertex *candidate = &b->vertices.items[v];
    if (candidate->given != b->start)
      continue;
    m->entry = candidate->state;
    m->start_vertex = candidate->element;
    for (size_t u = 0; u < candidate->updates.count; u++)
      PUSH(b->scratch, b->first_updates, candidate->updates.items[u]);
  }
  return m->entry == NO_INDEX ? machine_start(b->job, m, start, &m->entry) : CM_OK;
}

static cm_status set_initial_values(walker_builder *b) {
  machine *m = b->machine;
  valuation now = {.machine = m};
  ALLOC(b->scratch, now.counters, m->counters.count);
  transition start = {
      .commands = {.items = b->first_updates.items, .count = b->first_updates.count}};
  valuation_update(&now, &start);
  for (size_t c = 0; c < m->counters.count; c++)
    m->counters.items[c].initial = now.counters[c];
  return CM_OK;
}

/* ---- The whole ----------------------------------------------------------------------------- */

static cm_status add_vertices(walker_builder *b) {
  map taken = {.arena = b->scratch};
  for (uint32_t m = 0; m < b->models->count; m++) {
    const walker_model *model = &b->models->items[m];
    b->vertex_ids[m].arena = b->scratch;
    TRY(claim_name(b, &taken, model->name, &b->model_names[m]));
    script origin = {"", text_format(b->scratch, "model '%s'", model->name), model->where, m};
    TRY(read_actions(b, origin, &model->actions, &b->first_updates));
    for (size_t v = 0; v < model->vertices.count; v++)
      TRY(add_vertex(b, m, &model->vertices.items[v]));
  }
  for (size_t v = 0; v < b->vertices.count; v++)
    TRY(give_state(b, &b->vertices.items[v]));
  return CM_OK;
}

static cm_status add_edges(walker_builder *b, uint32_t model) {
  const walker_element_list *edges = &b->models->items[model].edges;
  size_t errors = 0;
  for (size_t e = 0; e < edges->count; e++)
    TRY(count_edge(b, model, &edges->items[e]));
  for (size_t e = 0; e < edges->count && errors < LIMIT_ERRORS; e++) {
    cm_status status = add_edge(b, model, &edges->items[e]);
    errors += status == CM_INVALID;
    TRY(status == CM_INVALID ? CM_OK : status);
  }
  return errors ? CM_INVALID : job_poll(b->job);
}

cm_status walker_build(job *job, arena *scratch, const walker_model_list *models,
                       const settings *settings, model *model) {
  const char *start = settings->start;
  location file = {.source = model->source};
  walker_builder b = {.job = job,
                      .arena = model->arena,
                      .scratch = scratch,
                      .machine = &model->machine,
                      .models = models};
  b.state_names = b.edge_ids = b.shared_states = b.shared_spellings = (map){.arena = scratch};
  b.start = find_start(models);
  if (start && b.start && *b.start->source)
    b.start = NULL; /* tests begin elsewhere, and this is an edge like any other */
  model->kind = CM_MACHINE;
  model->machine.entry = NO_INDEX;
  ALLOC(scratch, b.model_names, models->count);
  ALLOC(scratch, b.vertex_ids, models->count);
  TRY(javascript_open(job, model->arena, scratch, b.machine, &b.js));

  TRY(add_vertices(&b));
  for (uint32_t m = 0; m < models->count; m++)
    TRY(add_edges(&b, m));
  for (size_t v = 0; v < b.vertices.count; v++)
    TRY(add_jumps(&b, &b.vertices.items[v]));
  if (b.machine->last_repeats_start)
    PUSH(b.arena, b.machine->transitions, b.repeated_start);
  TRY(settle_entry(&b, start));
  TRY(javascript_finish(b.js, b.model_names));
  if (b.blocked)
    note(job, "blocked", file, "tests leave out %zu blocked element%s", b.blocked,
         plural(b.blocked));
  TRY(set_initial_values(&b));
  return leave_to_tests(job, b.arena, settings->set_by_test, JAVASCRIPT_OPERATORS, b.machine);
}
