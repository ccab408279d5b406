/* SCXML's states and transitions (W3C, "State Chart XML", 2015). */
#include "io/read/machine/diagram/scxml.h"

#include "io/formats.h"
#include "kernel/machine/statechart/flatten.h"

const xmlNode *scxml_element_from(const scxml_reader *in, const xmlNode *node) {
  const xmlNs *own = in->root->ns;
  for (; node; node = node->next)
    if (xml_is(node, NULL) && !strchr((const char *)node->name, ':') &&
        (!node->ns || (own && xmlStrEqual(node->ns->href, own->href)) ||
         xmlStrEqual(node->ns->href, BAD_CAST "http://www.w3.org/2005/07/scxml")))
      break;
  return node;
}

/* Takes one of the names in an attribute, where the parser has made all white space spaces. */
static bool take_token(slice *rest, slice *token) {
  while (slice_split(rest, ' ', token))
    if ((*token = slice_trim(*token)).size)
      return true;
  return false;
}

static slice tokens_of(const xmlNode *element, const char *attribute) {
  const char *text = xml_attribute(element, attribute);
  return slice_of(text ? text : "");
}

/* ---- States -------------------------------------------------------------------------------- */

static bool is_state(const xmlNode *element, chart_state_kind *kind) {
  const char *type = xml_attribute(element, "type");
  *kind = xml_is(element, "parallel")     ? CHART_PARALLEL
          : xml_is(element, "final")      ? CHART_FINAL
          : !xml_is(element, "history")   ? CHART_STATE
          : type && !strcmp(type, "deep") ? CHART_DEEP_HISTORY
                                          : CHART_SHALLOW_HISTORY;
  return *kind != CHART_STATE || xml_is(element, "state");
}

static cm_status add_states(scxml_reader *in, uint32_t parent) {
  chart_state_kind kind, around = in->chart.states.items[parent].kind;
  FOR_ELEMENTS(each, in, in->elements.items[parent]) {
    if (!is_state(each, &kind))
      continue;
    location where = xml_location(in->file, each);
    const char *id = xml_attribute(each, "id");
    uint32_t index;
    if (around > CHART_PARALLEL || xml_attribute(each, "src"))
      return invalid(in->job, where,
                     around > CHART_PARALLEL ? "a final state or a history cannot hold this <%s>"
                                             : "this <%s> is in another file; put its text here",
                     (const char *)each->name);
    if (id && map_find(&in->chart.state_names, slice_of(id)) != NO_INDEX)
      return invalid(in->job, where, "two states have the id '%s'; rename one", id);
    if (!id || !*id)
      NEED(id = text_format(in->scratch, "%s %zu", (const char *)each->name, in->elements.count));
    TRY(statechart_add_state(in->job, &in->chart, id, parent, where, &index));
    in->chart.states.items[index].kind = kind;
    PUSH(in->scratch, in->elements, each);
    TRY(add_states(in, index));
  }
  return CM_OK;
}

static cm_status read_targets(scxml_reader *in, const xmlNode *element, const char *attribute,
                              index_list *targets) {
  for (slice rest = tokens_of(element, attribute), id; take_token(&rest, &id);) {
    uint32_t state = map_find(&in->chart.state_names, id);
    if (state == NO_INDEX) {
      nearest guess = {.wanted = id};
      for (size_t s = 1; s < in->chart.states.count; s++)
        nearest_offer(&guess, in->chart.states.items[s].name);
      return invalid(in->job, xml_location(in->file, element), "no state has the id '%.*s'%s",
                     SLICE_ARGS(id), nearest_hint(in->job->arena, &guess));
    }
    PUSH(in->chart.arena, *targets, state);
  }
  return CM_OK;
}

/* From an attribute, or from the transition of an <initial> or a <history>. */
static cm_status read_default(scxml_reader *in, uint32_t index, const xmlNode *element,
                              const char *attribute) {
  chart_state *state = &in->chart.states.items[index];
  uint32_t owner = is_history(state) ? state->parent : index;
  if (!element || (state->kind == CHART_PARALLEL && !xml_is(element, "transition")))
    return CM_OK;
  TRY(read_targets(in, element, attribute, &state->initial));
  for (size_t i = 0; i < state->initial.count; i++)
    if (!chart_contains(&in->chart, owner, state->initial.items[i]))
      return invalid(in->job, xml_location(in->file, element),
                     "'%s' is to be entered by default, but is not inside %s",
                     in->chart.states.items[state->initial.items[i]].name,
                     chart_state_title(&in->chart, owner));
  return xml_is(element, "transition") ? scxml_read_content(in, element, &state->on_default)
                                       : CM_OK;
}

static cm_status read_state(scxml_reader *in, uint32_t index) {
  const xmlNode *element = in->elements.items[index];
  chart_state *state = &in->chart.states.items[index];
  chart_state_kind kind;
  if (is_history(state))
    return read_default(in, index, xml_child(element, "transition"), "target");
  TRY(read_default(in, index, element,
                   xml_attribute(element, "initialstate") ? "initialstate" : "initial"));
  FOR_ELEMENTS(each, in, element) {
    if (xml_is(each, "initial"))
      TRY(read_default(in, index, xml_child(each, "transition"), "target"));
    else if (xml_is(each, "onentry") || xml_is(each, "onexit"))
      TRY(scxml_read_content(in, each,
                             xml_is(each, "onentry") ? &state->on_entry : &state->on_exit));
    else if (xml_is(each, "datamodel") || xml_is(each, "script") || xml_is(each, "invoke"))
      TRY(scxml_read_data(in, each));
    else if (!is_state(each, &kind) && !xml_is(each, "transition") && !xml_is(each, "donedata"))
      return invalid(in->job, xml_location(in->file, each), "SCXML has no <%s> within a <%s>",
                     (const char *)each->name, (const char *)element->name);
  }
  return CM_OK;
}

/* ---- Events and transitions ---------------------------------------------------------------- */

static slice plain_descriptor(slice token) {
  if (token.size > 1 && token.start[token.size - 1] == '*' && token.start[token.size - 2] == '.')
    token.size--;
  token.size -= token.start[token.size - 1] == '.';
  return token.size ? token : slice_of("*");
}

/* Moves on to the next shorter descriptor that matches an event: from a.b.c to a.b, a, and *. */
static bool widen_descriptor(slice *descriptor) {
  if (slice_is(*descriptor, "*"))
    return false;
  const char *dot = memrchr(descriptor->start, '.', descriptor->size);
  *descriptor = dot ? (slice){descriptor->start, (size_t)(dot - descriptor->start)} : slice_of("*");
  return true;
}

bool scxml_listens_to(const scxml_reader *in, slice name) {
  while (map_find(&in->descriptors, name) == NO_INDEX)
    if (!widen_descriptor(&name))
      return false;
  return true;
}

bool scxml_echoes(const scxml_reader *in, const char *name) {
  for (slice rest = in->triggers, token; rest.size && take_token(&rest, &token);)
    if (slice_is(plain_descriptor(token), name))
      return true;
  return false;
}

/* Each descriptor is an event that tests send, unless the machine turns out to cause it itself. */
static cm_status add_descriptors(scxml_reader *in, const xmlNode *transition) {
  for (slice rest = tokens_of(transition, "event"), token; take_token(&rest, &token);) {
    const char *name = text_copy(in->scratch, plain_descriptor(token));
    uint32_t event;
    NEED(name);
    TRY(map_intern(&in->descriptors, slice_of(name), &(uint32_t){(uint32_t)in->descriptors.count}));
    TRY(statechart_event(&in->chart, name, &event));
    in->chart.events.items[event].internal = !strncmp(name, "done.state", strlen("done.state"));
  }
  return CM_OK;
}

static cm_status add_completions(scxml_reader *in) {
  for (uint32_t s = 1; s < in->chart.states.count; s++) {
    chart_state *state = &in->chart.states.items[s];
    const char *name = text_format(in->scratch, "done.state.%s", state->name);
    NEED(name);
    if (state->first_child == NO_INDEX || !scxml_listens_to(in, slice_of(name)))
      continue;
    TRY(statechart_event(&in->chart, name, &state->done));
    in->chart.events.items[state->done].internal = true;
  }
  return CM_OK;
}

static cm_status read_transition(scxml_reader *in, uint32_t source, const xmlNode *element,
                                 chart_transition *read) {
  const char *type = xml_attribute(element, "type");
  *read = (chart_transition){source, NO_INDEX, .local = type && !strcmp(type, "internal"),
                             .where = xml_location(in->file, element)};
  TRY(read_targets(in, element, "target", &read->targets));
  TRY(scxml_read_condition(in, element, &read->guard));
  in->triggers = tokens_of(element, "event");
  return scxml_read_content(in, element, &read->actions);
}

/* The data of an event is the test's to choose only if the test sends it. */
static cm_status check_event_data(const scxml_reader *in, const xmlNode *element, uint32_t event) {
  const char *condition = xml_attribute(element, "cond");
  if (!condition || !strstr(condition, "_event.data") || !in->chart.events.items[event].internal)
    return CM_OK;
  return invalid(in->job, xml_location(in->file, element),
                 "this condition reads the data of '%s', which the machine sends to itself; that "
                 "cannot be followed, so keep the value in a <data> instead",
                 in->chart.events.items[event].name);
}

/* A copy for each event that it matches; `matched` has those of each descriptor. */
static cm_status add_for_events(scxml_reader *in, const xmlNode *element, chart_transition read,
                                const index_list *matched, uint32_t *last_arrow) {
  slice rest = tokens_of(element, "event"), token;
  read.arrow = (uint32_t)in->chart.transitions.count;
  if (!slice_trim(rest).size)
    return statechart_add_transition(in->job, &in->chart, read);
  while (take_token(&rest, &token)) {
    const index_list *events = &matched[map_find(&in->descriptors, plain_descriptor(token))];
    for (size_t i = 0; i < events->count; i++) {
      read.event = events->items[i];
      if (last_arrow[read.event] == read.arrow + 1)
        continue;
      last_arrow[read.event] = read.arrow + 1;
      TRY(check_event_data(in, element, read.event));
      TRY(statechart_add_transition(in->job, &in->chart, read));
    }
  }
  return CM_OK;
}

typedef struct written_transition {
  const xmlNode *element;
  chart_transition read;
} written_transition;

static cm_status add_transitions(scxml_reader *in, const written_transition *written,
                                 size_t count) {
  index_list *matched;
  uint32_t *last_arrow;
  ALLOC(in->scratch, matched, in->descriptors.count);
  ALLOC(in->scratch, last_arrow, in->chart.events.count);
  for (uint32_t e = 0; e < in->chart.events.count; e++) {
    slice name = slice_of(in->chart.events.items[e].name);
    do {
      uint32_t descriptor = map_find(&in->descriptors, name);
      if (descriptor != NO_INDEX)
        PUSH(in->scratch, matched[descriptor], e);
    } while (widen_descriptor(&name));
  }
  for (size_t i = 0; i < count; i++)
    TRY(add_for_events(in, written[i].element, written[i].read, matched, last_arrow));
  return CM_OK;
}

static cm_status read_chart(scxml_reader *in) {
  LIST(written_transition) written = {0};
  PUSH(in->scratch, in->elements, in->root);
  TRY(add_states(in, CHART_ROOT));
  TRY(statechart_link(in->job, &in->chart));
  if (in->chart.states.items[CHART_ROOT].first_child == NO_INDEX)
    return invalid(in->job, xml_location(in->file, in->root), "the chart has no states");
  for (uint32_t s = 0; s < in->elements.count; s++)
    FOR_ELEMENTS(each, in, in->elements.items[s])
  if (xml_is(each, "transition") && !is_history(&in->chart.states.items[s])) {
    PUSH(in->scratch, written, (written_transition){each, .read.source = s});
    TRY(add_descriptors(in, each));
  }
  TRY(add_completions(in));
  for (uint32_t s = 0; s < in->elements.count; s++)
    TRY(read_state(in, s));
  for (size_t i = 0; i < written.count; i++) {
    written_transition *each = &written.items[i];
    TRY(read_transition(in, each->read.source, each->element, &each->read));
  }
  return add_transitions(in, written.items, written.count);
}

cm_status read_scxml(job *job, const settings *settings, bool on_disk, model *model) {
  (void)on_disk;
  scxml_reader in = {job, arena_child(job->arena), .file = model->source};
  NEED(in.descriptors.arena = in.scratch);
  model->kind = CM_MACHINE;
  TRY(xml_parse(job, in.scratch, in.file, &in.root));
  location where = xml_location(in.file, in.root);
  if (!xml_is(in.root, "scxml"))
    return invalid(job, where, "expected <scxml>, found <%s>", (const char *)in.root->name);
  TRY(statechart_open(job, model->arena, in.scratch, where, &in.chart));
  in.chart.ordered = true;
  TRY(formulas_open(job, in.scratch, &in.chart, true, &in.formulas));
  TRY(read_chart(&in));
  TRY(formulas_finish(in.formulas, settings->set_by_test));
  TRY(flatten(job, &in.chart, settings->start, &model->machine));
  arena_free(in.scratch);
  return CM_OK;
}
