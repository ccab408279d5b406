/* A machine in Graphviz's DOT: as a model that reads back, or as a drawing with a tour marked. */
#include "io/formats.h"
#include "io/write/model/fsm.h"

#define ENTRY_MARK "__start"
#define MARKED "color=\"#c2410c\", fontcolor=\"#c2410c\", penwidth=2.5"

enum { PASSAGES_LISTED = 6 };

/* What one tour does with a transition. */
typedef struct passages {
  uint32_t count;
  uint32_t steps[PASSAGES_LISTED];
} passages;

typedef struct drawing {
  const machine *machine;
  buffer *out;
  passages *taken; /* for each transition; NULL without a tour to mark */
  bool *visited;   /* for each state */
} drawing;

/* Graphviz draws "\/" as a slash, and our reader does not split a label there; so too "\[". */
static void put_text(buffer *out, const char *text, bool in_label) {
  for (; *text; text++) {
    if (*text == '"' || *text == '\\' || *text == '\n' || (strchr("/[&", *text) && in_label))
      buffer_char(out, '\\');
    buffer_char(out, *text == '\n' ? 'n' : *text);
  }
}

/* cgraph keeps names that start with '%' for itself. */
static void put_state(const drawing *d, uint32_t state) {
  const char *name = d->machine->states.items[state].name;
  bool special = *name == '%' || strncasecmp(name, ENTRY_MARK, strlen(ENTRY_MARK)) == 0;
  buffer_text(d->out, special ? "\"\\" : "\"");
  put_text(d->out, name, false);
  buffer_char(d->out, '"');
}

static void put_guard(const drawing *d, const term *guard) {
  buffer text = {.arena = d->out->arena};
  put_fsm_term(&text, d->machine, guard);
  buffer_text(d->out, " [");
  put_text(d->out, buffer_string(&text) ? text.bytes : "", true);
  buffer_char(d->out, ']');
  d->out->failed |= text.failed;
}

static void put_passages(buffer *out, const passages *taken) {
  for (uint32_t i = 0; i < MIN(taken->count, PASSAGES_LISTED); i++)
    buffer_format(out, "%s%u", i ? ", " : "", taken->steps[i]);
  buffer_text(out, taken->count > PASSAGES_LISTED ? ", ...: " : ": ");
}

static void put_transition(const drawing *d, size_t index) {
  const transition *step = &d->machine->transitions.items[index];
  bool marked = d->taken && d->taken[index].count > 0;
  buffer_text(d->out, "  ");
  put_state(d, step->from);
  buffer_text(d->out, " -> ");
  put_state(d, step->to);
  buffer_text(d->out, " [label=\"");
  if (marked)
    put_passages(d->out, &d->taken[index]);
  put_text(d->out, step->action, true);
  if (step->guard)
    put_guard(d, step->guard);
  if (step->condition) {
    buffer_text(d->out, " [");
    put_text(d->out, step->condition, true);
    buffer_char(d->out, ']');
  }
  buffer_text(d->out, step->refused ? ", refused" : "");
  if (step->output && !step->refused) {
    buffer_text(d->out, " / ");
    put_text(d->out, step->output, true);
  }
  buffer_text(d->out, marked ? "\", " MARKED "];\n" : "\"];\n");
}

static cm_status put_graph(const drawing *d, uint32_t entry) {
  const machine *m = d->machine;
  buffer_text(d->out, "digraph {\n  " ENTRY_MARK "0 [label=\"\", shape=none];\n");
  for (uint32_t s = 0; s < m->states.count; s++) {
    buffer_text(d->out, "  ");
    put_state(d, s);
    buffer_text(d->out, m->states.items[s].exit ? " [shape=doublecircle]" : "");
    buffer_text(d->out, d->visited && d->visited[s] ? " [" MARKED "];\n" : ";\n");
  }
  buffer_text(d->out, "  " ENTRY_MARK "0 -> ");
  put_state(d, entry);
  buffer_text(d->out, ";\n");
  for (size_t t = 0; t < machine_step_count(m); t++)
    if (t < m->transitions.count || (d->taken && d->taken[t].count))
      put_transition(d, t);
  buffer_text(d->out, "}\n");
  return buffer_status(d->out);
}

static cm_status mark_tour(arena *arena, const test *tour, drawing *d) {
  ALLOC(arena, d->taken, machine_step_count(d->machine));
  ALLOC(arena, d->visited, d->machine->states.count);
  for (uint32_t i = 0; i < tour->step_count; i++) {
    const transition *step = &d->machine->transitions.items[tour->steps[i]];
    passages *taken = &d->taken[tour->steps[i]];
    if (taken->count < PASSAGES_LISTED)
      taken->steps[taken->count] = i + 1;
    taken->count++;
    d->visited[step->from] = d->visited[step->to] = true;
  }
  return CM_OK;
}

cm_status write_dot(const request *request, const suite_shape *shape, const suite *tests,
                    buffer *out) {
  (void)shape;
  drawing d = {&request->model->machine, out, NULL, NULL};
  uint64_t wanted = request->settings->highlight;
  for (size_t t = 0; t < tests->tests.count && wanted && !d.taken; t++)
    if (tests->tests.items[t].id == wanted)
      TRY(mark_tour(request->job->arena, &tests->tests.items[t], &d));
  if (wanted && !d.taken)
    return invalid(request->job, NOWHERE,
                   "--highlight names test %s, and the suite of %s has no such id",
                   grouped(wanted).text, grouped(tests->tests.count).text);
  uint32_t start;
  TRY(machine_start(request->job, d.machine, request->settings->start, &start));
  return put_graph(&d, start);
}

static bool is_trimmed(const char *text) { return slice_trim(slice_of(text)).size == strlen(text); }

static const char *beyond_dot(const transition *step) {
  if (step->guard || step->commands.count > 0)
    return step->guard ? "a guard" : "calls or updates";
  if (step->condition)
    return "a condition";
  if (step->weight != 1)
    return "a weight";
  if (transition_has_tags(step))
    return "requirement tags";
  if (!*step->action)
    return "an edge without a name";
  if (!is_trimmed(step->action) || (step->output && !is_trimmed(step->output)))
    return "white space around a name";
  return NULL;
}

static cm_status cannot_hold(const request *request, location where, const char *what) {
  return invalid(request->job, where,
                 "DOT cannot hold %s; convert to .xml, or draw the machine with 'generate "
                 "--format dot'",
                 what);
}

cm_status write_dot_model(const request *request, buffer *out) {
  const machine *m = &request->model->machine;
  if (m->entry == NO_INDEX)
    return invalid(request->job, NOWHERE, "DOT needs an entry state, and the machine has none");
  if (m->blocked.source)
    return cannot_hold(request, m->blocked, "a blocked element");
  if (m->variables.count > 0)
    return cannot_hold(request, m->variables.items[0].where, "a variable");
  if (m->requirements.count > 0)
    return cannot_hold(request, m->requirements.items[0].where, "a requirement");
  if (m->counters.count > 0)
    return cannot_hold(request, m->counters.items[0].where, "a counter");
  if (m->tokens.count > 0)
    return cannot_hold(request, m->tokens.items[0].where, "a token");
  if (m->functions.count > 0)
    return cannot_hold(request, m->functions.items[0].where, "a function");
  for (size_t t = 0; t < m->transitions.count; t++)
    if (beyond_dot(&m->transitions.items[t]))
      return cannot_hold(request, m->transitions.items[t].where,
                         beyond_dot(&m->transitions.items[t]));
  return put_graph(&(drawing){m, out, NULL, NULL}, m->entry);
}
