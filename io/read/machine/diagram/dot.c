/* Machines in Graphviz's DOT, by the conventions of automata-learning tools, or with UML's labels.
 */
#include "base/limits.h"
#include "base/union_find.h"
#include "io/formats.h"
#include "io/read/machine/diagram/dot_graph.h"
#include "io/read/machine/diagram/dot_label.h"
#include "io/read/machine/diagram/drawing.h"
#include "io/read/machine/set_by_test.h"

typedef struct dot_reader {
  job *job;
  arena *arena, *scratch;
  const source *file;
  machine *machine;
  dot_graph graph;
  uint32_t *ways_in, *ways_out; /* of each node */
  uint32_t *state_of;           /* of each node; NO_INDEX for one that only marks the entry */
  const dot_edge *entry_edge;   /* or NULL */
  bool learned;                 /* its entry is marked as learning tools do */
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

/* `output` is NULL where the label has none. */
static cm_status add_transition(dot_reader *r, const dot_edge *edge, slice input,
                                const slice *output) {
  label_decoder *decode = edge->html ? dot_strip_markup : dot_label_text;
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
  step.unnamed = !*step.action;
  if (step.unnamed)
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

/* An edge without a label is named by the field that it leaves a record from. */
static void label_by_port(const dot_reader *r, dot_edge *edge, slice *label) {
  const dot_node *node = &r->graph.nodes.items[edge->from];
  slice port = {edge->port, strcspn(edge->port, ":")};
  *label = *edge->label || !port.size ? slice_of("") : dot_port_text(node->label, node->html, port);
  edge->html = label->size ? node->html : edge->html;
}

/* ---- Labels with guards -------------------------------------------------------------------- */

/* Without tags, but still with its other escapes. NULL when out of memory. */
static const char *on_one_line(arena *arena, slice label, bool html) {
  buffer joined = {.arena = arena};
  if (html) {
    const char *text = without_markup(arena, label);
    return text ? dot_strip_markup(arena, slice_of(text)) : NULL;
  }
  for (slice line; dot_take_line(&label, &line);)
    buffer_format(&joined, "%.*s ", SLICE_ARGS(line));
  return buffer_string(&joined);
}

/* Learned inputs such as Alert[fatal] have brackets too, but no operators in them. */
static cm_status has_guard(dot_reader *r, const dot_edge *edge, bool *found) {
  *found = false;
  if (!strchr(edge->label, '['))
    return CM_OK;
  const char *label = on_one_line(r->scratch, slice_of(edge->label), edge->html);
  NEED(label);
  label_parts parts = split_label(slice_of(label));
  const char *event_end = parts.event.start + parts.event.size;
  for (size_t i = 0; i < parts.guard.size; i++)
    *found |= strchr("<>=!&|", parts.guard.start[i]) != NULL;
  bool apart = !parts.event.size || *event_end != '[';
  *found |= parts.guard.size && apart && !(r->learned && parts.action.size);
  return CM_OK;
}

static char *label_part_text(arena *arena, slice text) {
  const char *plain = dot_label_text(arena, text);
  return plain ? without_markup(arena, slice_of(plain)) : NULL;
}

static cm_status draw_edge(dot_reader *r, state_drawing *drawing, const dot_edge *edge,
                           drawn_arrow arrow) {
  slice rest = slice_of(edge->label), line = rest;
  bool stacked = !edge->html && dot_is_stacked(rest) && dot_take_line(&rest, &line);
  arrow.where = on_line(r, edge->line);
  do {
    TRY(drawing_label(drawing, on_one_line(r->scratch, line, edge->html), label_part_text, &arrow));
    TRY(drawing_add_arrow(drawing, arrow));
  } while (stacked && dot_take_line(&rest, &line));
  return CM_OK;
}

/* The machine so far has its states and its entry, and is then made anew. */
static cm_status read_as_drawing(dot_reader *r, const settings *settings, model *model) {
  const machine plain = *r->machine;
  state_drawing drawing;
  uint32_t first = 0, start;
  *r->machine = (machine){0};
  TRY(drawing_open(r->job, model, &drawing));
  drawing.form_stated = true; /* as it is for labels without guards */
  for (uint32_t s = 0, node; s < plain.states.count; s++) {
    const state *each = &plain.states.items[s];
    TRY(drawing_find_state(&drawing, slice_of(each->name), each->where, &node));
    drawing.chart.states.items[node].exit = each->exit;
    first = node - s;
  }
  TRY(drawing_find_part(&drawing, drawing.region, ROLE_INITIAL, on_line(r, 0), &start));
  bool sets_counters = r->entry_edge && *slice_trim(slice_of(r->entry_edge->label)).start == '/';
  TRY(draw_edge(r, &drawing, sets_counters ? r->entry_edge : &(dot_edge){.label = ""},
                (drawn_arrow){start, .to = first + plain.entry}));
  for (size_t i = 0; i < r->graph.edges.count; i++) {
    const dot_edge *edge = &r->graph.edges.items[i];
    if (r->state_of[edge->from] != NO_INDEX)
      TRY(draw_edge(
          r, &drawing, edge,
          (drawn_arrow){first + r->state_of[edge->from], .to = first + r->state_of[edge->to]}));
  }
  return drawing_finish(&drawing, settings, model);
}

/* ---- States -------------------------------------------------------------------------------- */

/* A node that is there only for the arrow into the entry state. */
static bool marks_entry(const dot_reader *r, const dot_edge *edge) {
  const dot_node *node = &r->graph.nodes.items[edge->from];
  slice shape = slice_of(node->shape);
  bool unseen = node->invisible || !*node->name || slice_is_word(shape, "point") ||
                slice_is_word(shape, "none") || slice_is_word(shape, "plaintext");
  bool eventless = !*edge->label || *slice_trim(slice_of(edge->label)).start == '/';
  return unseen && eventless && r->ways_in[edge->from] == 0 && r->ways_out[edge->from] == 1;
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
  for (size_t n = 0; n < graph->nodes.count; n++) {
    if (strncasecmp(graph->nodes.items[n].name, "__start", strlen("__start")) == 0 &&
        r->ways_in[n] == 0) {
      r->state_of[n] = NO_INDEX;
      r->learned = true;
    }
  }
  for (size_t e = 0; e < graph->edges.count && !r->learned; e++)
    if (marks_entry(r, &graph->edges.items[e]))
      r->state_of[graph->edges.items[e].from] = NO_INDEX;
  return CM_OK;
}

/* Of a drawing with several entries, --start keeps the machine that has its state. */
static cm_status keep_one_machine(dot_reader *r, const char *start) {
  dot_graph *graph = &r->graph;
  uint32_t *parts = identity_indexes(r->scratch, graph->nodes.count), wanted = NO_INDEX;
  size_t entries = 0, kept = 0;
  NEED(parts);
  for (size_t e = 0; e < graph->edges.count; e++) {
    const dot_edge *edge = &graph->edges.items[e];
    entries += r->state_of[edge->from] == NO_INDEX;
    if (r->state_of[edge->from] != NO_INDEX)
      set_unite(parts, edge->from, edge->to);
  }
  for (uint32_t n = 0; n < graph->nodes.count && start; n++)
    if (r->state_of[n] != NO_INDEX && strcmp(graph->nodes.items[n].name, start) == 0)
      wanted = n;
  if (entries < 2 || wanted == NO_INDEX)
    return CM_OK;
  for (size_t e = 0; e < graph->edges.count; e++) {
    dot_edge edge = graph->edges.items[e];
    if (r->state_of[edge.from] == NO_INDEX ? edge.to == wanted
                                           : set_find(parts, edge.to) == set_find(parts, wanted))
      graph->edges.items[kept++] = edge;
  }
  graph->edges.count = kept;
  for (uint32_t n = 0; n < graph->nodes.count; n++)
    if (set_find(parts, n) != set_find(parts, wanted))
      r->state_of[n] = NO_INDEX;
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

static cm_status find_entry(dot_reader *r, const char *start) {
  machine *m = r->machine;
  m->entry = NO_INDEX;
  for (size_t e = 0; e < r->graph.edges.count; e++) {
    const dot_edge *edge = &r->graph.edges.items[e];
    if (r->state_of[edge->from] != NO_INDEX)
      continue;
    if (m->entry != NO_INDEX && m->entry != r->state_of[edge->to])
      return start ? machine_start(r->job, m, start, &m->entry)
                   : invalid(r->job, on_line(r, edge->line),
                             "'%s' is already the entry state, and a machine has only one; to test "
                             "the machine that starts here, add --start %s",
                             m->states.items[m->entry].name,
                             m->states.items[r->state_of[edge->to]].name);
    m->entry = r->state_of[edge->to];
    r->entry_edge = edge;
  }
  return m->entry == NO_INDEX ? infer_entry(r, start) : CM_OK;
}

static cm_status read_graph(dot_reader *r, const settings *settings, model *model) {
  TRY(dot_parse(r->job, r->scratch, r->file, &r->graph));
  TRY(find_entry_marks(r));
  TRY(keep_one_machine(r, settings->start));
  TRY(add_states(r));
  if (r->machine->states.count == 0)
    return invalid(r->job, on_line(r, 0), "the graph has no states");
  TRY(find_entry(r, settings->start));
  bool guarded = false;
  for (size_t e = 0; e < r->graph.edges.count; e++) {
    dot_edge *edge = &r->graph.edges.items[e];
    slice field;
    label_by_port(r, edge, &field);
    if (field.size)
      NEED(edge->label = text_copy(r->scratch, field));
    if (!guarded && r->state_of[edge->from] != NO_INDEX)
      TRY(has_guard(r, edge, &guarded));
  }
  if (guarded)
    return read_as_drawing(r, settings, model);
  for (size_t e = 0; e < r->graph.edges.count; e++)
    if (r->state_of[r->graph.edges.items[e].from] != NO_INDEX)
      TRY(add_edge(r, &r->graph.edges.items[e]));
  machine_settle_outputs(r->machine);
  return check_set_by_test(r->job, settings->set_by_test, &(map){0});
}

cm_status read_dot(job *job, const settings *settings, bool on_disk, model *model) {
  (void)on_disk;
  model->kind = CM_MACHINE;
  dot_reader r = {
      .job = job, .arena = model->arena, .file = model->source, .machine = &model->machine};
  NEED(r.scratch = arena_child(job->arena));
  cm_status status = read_graph(&r, settings, model);
  arena_free(r.scratch);
  return status;
}
