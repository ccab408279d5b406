/* Machines in Graphviz's DOT, by the conventions of automata-learning tools. */
#include "base/limits.h"
#include "io/formats.h"
#include "io/read/machine/dot_graph.h"
#include "io/read/machine/dot_label.h"

typedef struct dot_reader {
  job *job;
  arena *arena, *scratch;
  const source *file;
  machine *machine;
  dot_graph graph;
  uint32_t *ways_in, *ways_out; /* of each node */
  uint32_t *state_of;           /* of each node; NO_INDEX for one that only marks the entry */
} dot_reader;

static location on_line(const dot_reader *r, uint32_t line) { return (location){r->file, line, 0}; }

/* ---- Transitions --------------------------------------------------------------------------- */

static char *trimmed(char *text) {
  if (!text)
    return NULL;
  slice inner = slice_trim(slice_of(text));
  text += inner.start - text;
  text[inner.size] = '\0';
  return text;
}

typedef char *label_decoder(arena *arena, slice text);

/* `output` is NULL where the label has none. */
static cm_status add_transition(dot_reader *r, const dot_edge *edge, slice input,
                                const slice *output) {
  label_decoder *decode = edge->html ? dot_strip_markup : dot_unescape;
  transition step = {.from = r->state_of[edge->from], .to = r->state_of[edge->to], .weight = 1};
  step.where = on_line(r, edge->line);
  if (r->machine->transitions.count == LIMIT_TRANSITIONS)
    return refuse(r->job, step.where, "the machine has more than %s transitions; split it",
                  grouped(LIMIT_TRANSITIONS).text);
  NEED(step.action = trimmed(decode(r->arena, input)));
  if (output)
    NEED(step.output = trimmed(decode(r->arena, *output)));
  if (!*step.action && output)
    return invalid(r->job, step.where, "this label has an output, but no input before it");
  if (!*step.action)
    NEED(step.action = text_format(r->arena, "to %s", r->machine->states.items[step.to].name));
  PUSH(r->arena, r->machine->transitions, step);
  return CM_OK;
}

static cm_status add_label(dot_reader *r, const dot_edge *edge, slice label) {
  slice input = label, output;
  bool has_output = dot_split_label(label, &input, &output);
  return add_transition(r, edge, input, has_output ? &output : NULL);
}

/* "a | b<br/>out" is two transitions with one output. */
static cm_status add_html_label(dot_reader *r, const dot_edge *edge) {
  const char *line_break = strcasestr(edge->label, "<br");
  if (!line_break) {
    dot_edge plain = *edge;
    plain.html = false;
    NEED(plain.label = dot_strip_markup(r->scratch, slice_of(edge->label)));
    return add_label(r, &plain, slice_of(plain.label));
  }
  slice inputs = {edge->label, (size_t)(line_break - edge->label)}, output = slice_of(line_break);
  for (slice input; slice_split(&inputs, '|', &input);)
    TRY(add_transition(r, edge, input, &output));
  return CM_OK;
}

static cm_status add_edge(dot_reader *r, const dot_edge *edge) {
  slice label = slice_of(edge->label);
  if (edge->html)
    return add_html_label(r, edge);
  if (!dot_is_stacked(label))
    return add_label(r, edge, label);
  for (slice line; dot_take_line(&label, &line);)
    TRY(add_label(r, edge, line));
  return CM_OK;
}

/* Either all transitions have outputs or none has. The fewer are taken to be the mistake. */
static cm_status settle_outputs(dot_reader *r) {
  machine *m = r->machine;
  size_t with_output = 0, odd = 0;
  for (size_t t = 0; t < m->transitions.count; t++)
    with_output += m->transitions.items[t].output != NULL;
  m->mealy = with_output > 0 && 2 * with_output >= m->transitions.count;
  for (size_t t = 0; t < m->transitions.count && odd < LIMIT_ERRORS; t++) {
    const transition *step = &m->transitions.items[t];
    if (m->mealy && !step->output)
      send_error(r->job, step->where,
                 "'%s' has no output, though other edges have; label it 'input / output'",
                 step->action);
    else if (!m->mealy && step->output)
      send_error(r->job, step->where,
                 "'%s' has an output, though most edges have none; write a plain slash as '\\/'",
                 step->action);
    odd += m->mealy != (step->output != NULL);
  }
  return odd ? CM_INVALID : CM_OK;
}

/* ---- States -------------------------------------------------------------------------------- */

/* A node that is there only for the arrow into the entry state. */
static bool marks_entry(const dot_reader *r, const dot_edge *edge) {
  const dot_node *node = &r->graph.nodes.items[edge->from];
  slice shape = slice_of(node->shape);
  bool unseen = node->invisible || !*node->name || slice_is_word(shape, "point") ||
                slice_is_word(shape, "none") || slice_is_word(shape, "plaintext");
  return unseen && !*edge->label && r->ways_in[edge->from] == 0 && r->ways_out[edge->from] == 1;
}

static cm_status find_entry_marks(dot_reader *r) {
  const dot_graph *graph = &r->graph;
  ALLOC(r->scratch, r->ways_in, graph->nodes.count);
  ALLOC(r->scratch, r->ways_out, graph->nodes.count);
  ALLOC(r->scratch, r->state_of, graph->nodes.count);
  for (size_t e = 0; e < graph->edges.count; e++) {
    r->ways_out[graph->edges.items[e].from]++;
    r->ways_in[graph->edges.items[e].to]++;
  }
  bool named = false;
  for (size_t n = 0; n < graph->nodes.count; n++) {
    if (strncasecmp(graph->nodes.items[n].name, "__start", strlen("__start")) == 0 &&
        r->ways_in[n] == 0) {
      r->state_of[n] = NO_INDEX;
      named = true;
    }
  }
  for (size_t e = 0; e < graph->edges.count && !named; e++)
    if (marks_entry(r, &graph->edges.items[e]))
      r->state_of[graph->edges.items[e].from] = NO_INDEX;
  return CM_OK;
}

static cm_status add_states(dot_reader *r) {
  map names = {.arena = r->scratch};
  for (size_t n = 0; n < r->graph.nodes.count; n++) {
    const dot_node *node = &r->graph.nodes.items[n];
    if (r->state_of[n] == NO_INDEX)
      continue;
    state added = {.where = on_line(r, node->line), .exit = node->double_outline};
    NEED(added.name = dot_unescape(r->arena, slice_of(node->name)));
    if (r->machine->states.count == LIMIT_STATES)
      return refuse(r->job, added.where, "the machine has more than %s states; split it",
                    grouped(LIMIT_STATES).text);
    r->state_of[n] = (uint32_t)r->machine->states.count;
    TRY(map_intern(&names, slice_of(added.name), &r->state_of[n]));
    if (r->state_of[n] == r->machine->states.count)
      PUSH(r->arena, r->machine->states, added);
  }
  return CM_OK;
}

/* Without an arrow into it, the entry is the state of --start, the one called Start, or the only
   one that no edge leads to. */
static cm_status infer_entry(dot_reader *r, const char *start) {
  if (start)
    return machine_start(r->job, r->machine, start, &r->machine->entry);
  uint32_t called_start = NO_INDEX, unreached = NO_INDEX, unreached_count = 0;
  for (size_t n = 0; n < r->graph.nodes.count; n++) {
    const dot_node *node = &r->graph.nodes.items[n];
    if (slice_is_word(slice_of(node->name), "start") ||
        slice_is_word(slice_of(node->label), "start"))
      called_start = r->state_of[n];
    if (r->ways_in[n] == 0 && r->ways_out[n] > 0) {
      unreached = r->state_of[n];
      unreached_count++;
    }
  }
  if (called_start == NO_INDEX && unreached_count != 1)
    return invalid(r->job, on_line(r, 0),
                   "nothing marks the entry state; add an edge such as '__start0 -> %s', or use "
                   "--start",
                   r->machine->states.items[0].name);
  r->machine->entry = called_start != NO_INDEX ? called_start : unreached;
  return CM_OK;
}

static cm_status read_graph(dot_reader *r, const char *start) {
  machine *m = r->machine;
  TRY(dot_parse(r->job, r->scratch, r->file, &r->graph));
  TRY(find_entry_marks(r));
  TRY(add_states(r));
  if (m->states.count == 0)
    return invalid(r->job, on_line(r, 0), "the graph has no states");
  m->entry = NO_INDEX;
  for (size_t e = 0; e < r->graph.edges.count; e++) {
    const dot_edge *edge = &r->graph.edges.items[e];
    if (r->state_of[edge->from] != NO_INDEX)
      TRY(add_edge(r, edge));
    else if (m->entry == NO_INDEX || m->entry == r->state_of[edge->to])
      m->entry = r->state_of[edge->to];
    else
      return invalid(r->job, on_line(r, edge->line),
                     "'%s' is already the entry state, and a machine has only one",
                     m->states.items[m->entry].name);
  }
  TRY(settle_outputs(r));
  return m->entry == NO_INDEX ? infer_entry(r, start) : CM_OK;
}

cm_status read_dot(job *job, const settings *settings, bool on_disk, model *model) {
  (void)on_disk;
  model->kind = CM_MACHINE;
  dot_reader r = {
      .job = job, .arena = model->arena, .file = model->source, .machine = &model->machine};
  NEED(r.scratch = arena_child(job->arena));
  cm_status status = read_graph(&r, settings->start);
  arena_free(r.scratch);
  return status;
}
