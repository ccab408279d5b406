#include "kernel/machine/statechart/flatten.h"

#include "base/phase.h"
#include "base/sort.h"
#include "kernel/machine/graph.h"
#include "kernel/machine/limits.h"
#include "kernel/machine/statechart/macrostep.h"

typedef struct found_configuration {
  chart_configuration where;
  uint32_t state; /* the flat one */
} found_configuration;

typedef struct chart_explorer {
  job *job;
  const statechart *chart;
  machine *flat;
  arena *scratch;
  macrostep run;
  LIST(found_configuration) found;
  map configurations, states, names, transitions;
  buffer text;
  uint32_t from, event; /* of the cases at hand; the start has no event */
  size_t starts;        /* the cases that it has */
  bool start_is_step;
  bool *entered, *taken; /* for each state and each arrow of the chart */
} chart_explorer;

/* Empties `text`; NULL when out of memory. */
static const char *take_text(chart_explorer *e) {
  const char *text = buffer_string(&e->text);
  e->text.size = 0;
  return text ? text_copy(e->chart->arena, slice_of(text)) : NULL;
}

static cm_status intern_text(chart_explorer *e, map *keys, uint32_t *index) {
  slice key = {e->text.bytes, e->text.size};
  e->text.size = 0;
  TRY(buffer_status(&e->text));
  return map_intern(keys, key, index);
}

/* ---- States -------------------------------------------------------------------------------- */

/* It is named by the text at hand, with a number if that is taken. */
static cm_status add_state(chart_explorer *e, state added) {
  NEED(added.name = take_text(e));
  for (size_t known = e->names.count;;) {
    TRY(map_intern(&e->names, slice_of(added.name), &(uint32_t){0}));
    if (e->names.count > known)
      break;
    NEED(added.name = text_format(e->chart->arena, "%s %zu", added.name, known + 1));
  }
  PUSH(e->chart->arena, e->flat->states, added);
  return CM_OK;
}

static cm_status find_state(chart_explorer *e, const index_list *active, uint32_t *index) {
  *index = (uint32_t)e->flat->states.count;
  TRY(map_intern(&e->states, KEY_OF(active->items, active->count), index));
  if (*index < e->flat->states.count)
    return CM_OK;
  state added = {.exit = is_complete(e->chart, active, CHART_ROOT)};
  for (size_t i = 0; i < active->count; i++) {
    const chart_state *each = &e->chart->states.items[active->items[i]];
    if (each->first_child != NO_INDEX)
      continue;
    added.combined = e->text.size > 0;
    added.where = added.combined ? added.where : each->where;
    added.exit |= each->exit;
    added.before_start = each->implicit && each->kind == CHART_STATE;
    buffer_format(&e->text, "%s%s", added.combined ? " + " : "",
                  chart_state_title(e->chart, active->items[i]));
  }
  return add_state(e, added);
}

static cm_status arrive(chart_explorer *e, const macrostep *run, uint32_t *state) {
  const index_list *active = &run->now.active;
  size_t size = sizeof(uint32_t), histories = run->histories.count;
  uint32_t index = (uint32_t)e->found.count;
  buffer_add(&e->text, active->items, active->count * size);
  buffer_add(&e->text, run->now.memories, histories * size);
  TRY(intern_text(e, &e->configurations, &index));
  if (index == LIMIT_CONFIGURATIONS)
    return refuse(e->job, e->chart->states.items[CHART_ROOT].where,
                  "the diagram's regions and histories make more than %s combinations of states; "
                  "test its parts apart",
                  grouped(LIMIT_CONFIGURATIONS).text);
  if (index == e->found.count) {
    found_configuration added = {.where.active = *active};
    NEED(added.where.active.items = arena_copy(e->scratch, active->items, active->count, size));
    NEED(added.where.memories = arena_copy(e->scratch, run->now.memories, histories, size));
    TRY(find_state(e, active, &added.state));
    PUSH(e->scratch, e->found, added);
  }
  *state = e->found.items[index].state;
  return CM_OK;
}

/* ---- Transitions --------------------------------------------------------------------------- */

static void put_term_key(buffer *key, const term *tree) {
  buffer_add(key, tree ? (int64_t[]){tree->op, tree->number} : (int64_t[]){-1, 0},
             2 * sizeof(int64_t));
  if (tree && !term_is_leaf(tree)) {
    put_term_key(key, tree->left);
    put_term_key(key, tree->right);
  }
}

/* Configurations that differ only in their histories share most of their cases. */
static cm_status is_new_case(chart_explorer *e, const macrostep *run, uint32_t to, bool *fresh) {
  uint32_t head[] = {e->from, to, e->event, (uint32_t)run->taken.count};
  size_t known = e->transitions.count;
  buffer_add(&e->text, head, sizeof head);
  buffer_add(&e->text, run->taken.items, run->taken.count * sizeof *run->taken.items);
  for (size_t i = 0; i < run->cases.premises.count; i++) {
    const case_premise *each = &run->cases.premises.items[i];
    put_term_key(&e->text, each->formula);
    buffer_format(&e->text, "%d%s\n", each->holds, each->words ? each->words : "");
  }
  for (size_t i = 0; i < run->cases.updates.count; i++)
    put_term_key(&e->text, run->cases.updates.items[i].value);
  TRY(intern_text(e, &e->transitions, &(uint32_t){0}));
  *fresh = e->transitions.count > known;
  return CM_OK;
}

static cm_status copy_term(arena *arena, const term *tree, const term **copied) {
  term *copy = NULL;
  if (tree) {
    NEED(copy = arena_copy(arena, tree, 1, sizeof *tree));
    TRY(copy_term(arena, tree->left, &copy->left));
    TRY(copy_term(arena, tree->right, &copy->right));
  }
  *copied = copy;
  return CM_OK;
}

static size_t count_stated(const case_split *cases, bool words) {
  size_t count = 0;
  for (size_t i = 0; i < cases->premises.count; i++)
    count += !cases->premises.items[i].given && (cases->premises.items[i].words != NULL) == words;
  return count;
}

static cm_status state_premises(chart_explorer *e, const case_split *cases, transition *step) {
  arena *lasting = e->chart->arena;
  LIST(const term *) formulas = {0};
  bool alone = count_stated(cases, true) == 1;
  for (size_t i = 0; i < cases->premises.count; i++) {
    const case_premise *each = &cases->premises.items[i];
    const term *formula;
    if (each->given)
      continue;
    if (each->words) {
      const char *words =
          each->again ? text_format(cases->scratch, "afterwards %s", each->words) : each->words;
      NEED(words);
      put_premise(&e->text, words, each->holds, alone);
      continue;
    }
    TRY(copy_term(lasting, each->formula, &formula));
    NEED(formula = each->holds ? formula : guard_negation(lasting, formula));
    PUSH(cases->scratch, formulas, formula);
  }
  if (formulas.count)
    NEED(step->guard = guard_conjunction(lasting, formulas.items, formulas.count));
  if (e->text.size)
    NEED(step->condition = take_text(e));
  return CM_OK;
}

static cm_status state_effects(chart_explorer *e, const macrostep *run, transition *step) {
  arena *lasting = e->chart->arena;
  for (size_t i = 0; i < run->cases.updates.count; i++) {
    command update = run->cases.updates.items[i];
    if (term_is_leaf(update.value)) /* which, for a history, does not last */
      TRY(copy_term(lasting, update.value, &update.value));
    PUSH(lasting, step->commands, update);
  }
  for (size_t i = 0; i < run->outputs.count; i++)
    buffer_format(&e->text, "%s%s", i ? "; " : "", run->outputs.items[i]);
  if (run->outputs.count)
    NEED(step->output = take_text(e));
  index_list arrows = {0};
  for (size_t i = 0; i < run->taken.count; i++) {
    const chart_transition *each = &e->chart->transitions.items[run->taken.items[i]];
    step->where = step->where.line ? step->where : each->where;
    PUSH(lasting, arrows, each->arrow);
  }
  step->arrows = arrows.items;
  step->arrow_count = (uint32_t)arrows.count;
  return CM_OK;
}

/* The first state that an arrow of the case points at, passing over choices and ends. */
static const char *destination_of(const chart_explorer *e, const macrostep *run, uint32_t to) {
  const char *end = NULL;
  for (size_t i = 0; i < run->taken.count; i++) {
    const index_list *targets = &e->chart->transitions.items[run->taken.items[i]].targets;
    const chart_state *target = targets->count ? &e->chart->states.items[*targets->items] : NULL;
    if (!target || target->kind == CHART_CHOICE)
      continue;
    if (!target->implicit)
      return chart_state_title(e->chart, is_history(target) ? target->parent : *targets->items);
    end = end ? end : target->name;
  }
  return end ? end : e->flat->states.items[to].name;
}

/* A bare arrow to the diagram's end only says that tests may end where it starts. */
static bool only_ends(const chart_explorer *e, const macrostep *run) {
  const index_list *active = &run->now.active;
  return e->event != NO_INDEX && !e->chart->events.items[e->event].name &&
         !run->cases.premises.count && !run->outputs.count &&
         e->chart->states.items[active->items[active->count - 1]].implicit &&
         is_complete(e->chart, active, CHART_ROOT);
}

static void mark_passed(chart_explorer *e, const macrostep *run) {
  for (size_t i = 0; i < run->entered.count; i++)
    e->entered[run->entered.items[i]] = true;
  for (size_t i = 0; i < run->taken.count; i++)
    e->taken[e->chart->transitions.items[run->taken.items[i]].arrow] = true;
}

static cm_status add_case(void *context, const macrostep *run) {
  chart_explorer *e = context;
  transition step = {e->from, .weight = 1};
  bool fresh;
  mark_passed(e, run);
  if (only_ends(e, run)) {
    e->flat->states.items[e->from].exit = true;
    return CM_OK;
  }
  TRY(arrive(e, run, &step.to));
  TRY(is_new_case(e, run, step.to, &fresh));
  if (!fresh)
    return CM_OK;
  if (e->flat->transitions.count == LIMIT_FLAT_TRANSITIONS)
    return refuse(e->job, e->chart->states.items[CHART_ROOT].where,
                  "the diagram comes to more than %s transitions between combinations of states; "
                  "test its parts apart",
                  grouped(LIMIT_FLAT_TRANSITIONS).text);
  step.action = e->event == NO_INDEX ? NULL : e->chart->events.items[e->event].name;
  step.unnamed = !step.action;
  if (step.unnamed)
    NEED(step.action = text_format(e->chart->arena, "to %s", destination_of(e, run, step.to)));
  TRY(state_premises(e, &run->cases, &step));
  TRY(state_effects(e, run, &step));
  PUSH(e->chart->arena, e->flat->transitions, step);
  return CM_OK;
}

/* ---- The search ---------------------------------------------------------------------------- */

static cm_status count_start(void *context, const macrostep *run) {
  chart_explorer *e = context;
  e->start_is_step |= ++e->starts > 1 || run->cases.premises.count;
  return CM_OK;
}

static cm_status begin_there(void *context, const macrostep *run) {
  chart_explorer *e = context;
  mark_passed(e, run);
  for (size_t c = 0; c < e->flat->counters.count; c++)
    e->flat->counters.items[c].initial = run->cases.values[c]->number;
  return arrive(e, run, &e->flat->entry);
}

static cm_status add_start_step(chart_explorer *e, uint32_t start) {
  e->event = NO_INDEX;
  e->flat->entry = e->from = (uint32_t)e->flat->states.count;
  buffer_text(&e->text, FLAT_START);
  TRY(add_state(e, (state){.where = e->chart->states.items[start].where, .before_start = true}));
  return visit_starts(&e->run, start, add_case, e);
}

static cm_status explore_start(chart_explorer *e, uint32_t start) {
  TRY(visit_starts(&e->run, start, count_start, e));
  if (!e->starts)
    return invalid(e->job, e->chart->states.items[start].where,
                   "the machine cannot start: no way leads on into a state");
  return e->start_is_step ? add_start_step(e, start) : visit_starts(&e->run, start, begin_there, e);
}

static cm_status explore(chart_explorer *e) {
  const statechart *chart = e->chart;
  LIST(uint64_t) triggered = {0};
  size_t *tried; /* for each event, one more than the last configuration that it was tried in */
  ALLOC(e->scratch, tried, chart->events.count);
  for (size_t next = 0; next < e->found.count; next++) {
    found_configuration from = e->found.items[next];
    const index_list *active = &from.where.active;
    bool halted = is_complete(chart, active, CHART_ROOT);
    TRY(progress_at_turn(e->job, "flattening", next));
    triggered.count = 0;
    for (size_t i = 0; i < active->count && !halted; i++)
      for (uint32_t t = e->run.first_out[active->items[i]]; t != NO_INDEX; t = e->run.next_out[t])
        PUSH(e->scratch, triggered, t);
    e->run.cases.work += triggered.count;
    sort_words(triggered.items, triggered.count);
    for (size_t i = 0; i < triggered.count; i++) {
      e->from = from.state;
      e->event = chart->transitions.items[triggered.items[i]].event;
      if (e->event == NO_INDEX || chart->events.items[e->event].internal || tried[e->event] > next)
        continue;
      tried[e->event] = next + 1;
      TRY(visit_reactions(&e->run, &from.where, e->event, add_case, e));
    }
  }
  return CM_OK;
}

static cm_status add_counters(chart_explorer *e) {
  const statechart *chart = e->chart;
  map names = {.arena = e->scratch};
  for (size_t c = 0; c < chart->counters.count + e->run.histories.count; c++) {
    counter added = c < chart->counters.count ? chart->counters.items[c] : (counter){0};
    if (!added.name) {
      uint32_t history = e->run.histories.items[c - chart->counters.count];
      added.where = chart->states.items[history].where;
      NEED(added.name = text_format(chart->arena, "history of %s",
                                    chart_state_title(chart, chart->states.items[history].parent)));
    }
    while (map_find(&names, slice_of(added.name)) != NO_INDEX)
      NEED(added.name = text_format(chart->arena, "%s %zu", added.name, c + 1));
    TRY(map_intern(&names, slice_of(added.name), &(uint32_t){0}));
    PUSH(chart->arena, e->flat->counters, added);
  }
  return CM_OK;
}

/* ---- What is left over --------------------------------------------------------------------- */

/* A diagram seldom draws every end, so a test may also stop where none can follow. */
static cm_status let_dead_ends_end(chart_explorer *e) {
  machine *flat = e->flat;
  graph states = {.arena = e->scratch, .root = flat->entry};
  if (!machine_has_exits(flat))
    return CM_OK;
  for (uint32_t s = 0; s < flat->states.count; s++)
    PUSH(e->scratch, states.nodes, (node){.state = s, .final = flat->states.items[s].exit});
  for (uint32_t t = 0; t < flat->transitions.count; t++)
    PUSH(e->scratch, states.arcs,
         (arc){flat->transitions.items[t].from, flat->transitions.items[t].to, t, NO_INDEX});
  TRY(graph_finish(&states));
  for (size_t s = 0, count = 0; s < flat->states.count; s++) {
    state *each = &flat->states.items[s];
    if (states.nodes.items[s].to_end != FAR)
      continue;
    each->exit = true;
    if (!count++)
      note_about(
          e->job, "dead-end", each->where, ABOUT({"state", each->name, NULL}),
          "no path leads from '%s' to an end, so tests may stop in it, and in any such state",
          each->name);
  }
  return CM_OK;
}

static bool is_within_reach(const chart_explorer *e, uint32_t at) {
  const chart_state *states = e->chart->states.items;
  while (at != NO_INDEX && at != CHART_ROOT && !states[at].name)
    at = states[at].parent;
  return at != NO_INDEX && e->entered[at];
}

static void report_leftovers(const chart_explorer *e) {
  const statechart *chart = e->chart;
  for (uint32_t s = 1; s < chart->states.count; s++) {
    const chart_state *each = &chart->states.items[s];
    if (each->name && !each->implicit && !is_history(each) && !e->entered[s] &&
        is_within_reach(e, each->parent))
      warn_about(e->job, "unreachable-state", each->where, ABOUT({"state", each->name, NULL}),
                 "no test can include the state '%s': no path from the start leads to it",
                 each->name);
    if (each->guessed && e->entered[s])
      warn(e->job, "unmarked-start", each->where,
           "nothing marks the start of %s, so '%s' is taken for it; draw an arrow from [*]",
           chart_state_title(chart, each->parent),
           chart_state_title(chart, *chart->transitions.items[e->run.first_out[s]].targets.items));
  }
  for (uint32_t t = 0; t < chart->transitions.count; t++) {
    const chart_transition *each = &chart->transitions.items[t];
    const chart_state *source = &chart->states.items[each->source];
    bool bypassed = each->guard && source->kind == CHART_CHOICE && !source->name &&
                    !e->entered[each->source] && e->entered[source->parent];
    if (each->arrow == t && each->where.line && !e->taken[t] &&
        (e->entered[each->source] || bypassed))
      warn_about(e->job, "unreachable-transition", each->where, ABOUT({"transition", "", NULL}),
                 "no test can include this transition from '%s': %s",
                 chart_state_title(chart, each->source),
                 bypassed      ? "every way into the state leads past its start"
                 : each->guard ? "its guard never holds, or another always comes first"
                 : each->event != NO_INDEX && chart->events.items[each->event].internal
                     ? "the machine never causes its event there"
                     : "another always comes first, or it leads into no state");
  }
}

cm_status flatten(job *job, statechart *chart, const char *start, machine *flat) {
  phase timed = phase_begin(job, "flattening");
  arena *scratch = arena_child(job->arena);
  NEED(scratch);
  map empty = {.arena = scratch};
  chart_explorer e = {job, chart, flat, scratch, .text.arena = scratch};
  e.configurations = e.states = e.names = e.transitions = empty;
  ALLOC(scratch, e.entered, chart->states.count);
  ALLOC(scratch, e.taken, chart->transitions.count);
  TRY(statechart_link(job, chart));
  TRY(macrostep_open(job, scratch, chart, &e.run));
  TRY(add_counters(&e));
  uint32_t first = start ? map_find(&chart->state_names, slice_of(start)) : NO_INDEX;
  if (first != NO_INDEX && !is_history(&chart->states.items[first]))
    NEED(flat->entry_alias = text_copy(chart->arena, slice_of(start)));
  else
    first = CHART_ROOT;
  TRY(explore_start(&e, first));
  TRY(explore(&e));
  if (!flat->transitions.count) /* it still has to come to rest where it should */
    TRY(add_start_step(&e, first));
  flat->arrow_count = (uint32_t)chart->transitions.count;
  machine_settle_outputs(flat);
  TRY(let_dead_ends_end(&e));
  report_leftovers(&e);
  phase_end(&timed, e.run.cases.work, "%s states and %s transitions",
            grouped(flat->states.count).text, grouped(flat->transitions.count).text);
  arena_free(scratch);
  return CM_OK;
}
