/* What a drawing means, as a statechart. docs/diagrams.md gives the rules. */
#include "io/read/machine/diagram/drawing.h"

#include "base/limits.h"
#include "kernel/machine/statechart/flatten.h"

/* ---- States -------------------------------------------------------------------------------- */

static bool is_top(const state_drawing *drawing, uint32_t region) {
  return drawing->chart.states.items[region].parent == CHART_ROOT;
}

static cm_status name_implicitly(state_drawing *drawing, uint32_t node, const char *name) {
  NEED(name);
  drawing->chart.states.items[node].name = name;
  drawing->chart.states.items[node].implicit = true;
  return CM_OK;
}

/* A start whose arrows have events is a state that tests take a step from. */
static cm_status settle_start(state_drawing *drawing, uint32_t start) {
  drawn_node *node = &drawing->nodes.items[start];
  uint32_t region = drawing->chart.states.items[start].parent;
  chart_state *states = drawing->chart.states.items;
  if (!node->ways_out.count)
    return CM_OK;
  if (states[region].initial.count)
    return invalid(drawing->job, states[start].where, "%s already has a start; keep one",
                   chart_state_title(&drawing->chart, region));
  PUSH(drawing->chart.arena, states[region].initial, start);
  for (size_t i = 0; i < node->ways_out.count && is_top(drawing, region); i++)
    if (*drawing->arrows.items[node->ways_out.items[i]].label.event)
      states[start].kind = CHART_STATE;
  return states[start].kind == CHART_STATE && !states[start].name
             ? name_implicitly(drawing, start, FLAT_START)
             : CM_OK;
}

/* A history's own arrows say where to go while it remembers nothing. */
static cm_status settle_history(state_drawing *drawing, uint32_t history) {
  index_list arrows = drawing->nodes.items[history].ways_out;
  chart_state own = drawing->chart.states.items[history];
  uint32_t choice;
  if (!arrows.count)
    return CM_OK;
  if (drawing->nodes.items[own.parent].role != ROLE_REGION)
    return invalid(drawing->job, drawing->arrows.items[*arrows.items].where,
                   "an arrow cannot leave the history of several regions; give each its own [H]");
  TRY(drawing_add_node(drawing, NULL, ROLE_CHOICE, own.parent, own.where, &choice));
  drawing->chart.states.items[choice].kind = CHART_CHOICE;
  drawing->nodes.items[choice].ways_out = arrows;
  for (size_t i = 0; i < arrows.count; i++)
    drawing->arrows.items[arrows.items[i]].from = choice;
  PUSH(drawing->chart.arena, drawing->chart.states.items[history].initial, choice);
  return CM_OK;
}

static cm_status settle_node(state_drawing *drawing, uint32_t index) {
  static const chart_state_kind KINDS[ROLES] = {[ROLE_CHOICE] = CHART_CHOICE,
                                                [ROLE_BAR] = CHART_CHOICE,
                                                [ROLE_INITIAL] = CHART_CHOICE,
                                                [ROLE_FINAL] = CHART_FINAL,
                                                [ROLE_SHALLOW_HISTORY] = CHART_SHALLOW_HISTORY,
                                                [ROLE_DEEP_HISTORY] = CHART_DEEP_HISTORY};
  statechart *chart = &drawing->chart;
  chart_state *state = &chart->states.items[index];
  const drawn_node *node = &drawing->nodes.items[index];
  state->kind = KINDS[node->role];
  if (node->role == ROLE_INITIAL)
    return settle_start(drawing, index);
  if (node->role == ROLE_FINAL && node->ways_out.count)
    return invalid(drawing->job, drawing->arrows.items[*node->ways_out.items].where,
                   "no arrow can leave '%s', which is an end", chart_state_title(chart, index));
  if (node->role == ROLE_FINAL && !state->name)
    return name_implicitly(
        drawing, index,
        is_top(drawing, state->parent)
            ? "(end)"
            : text_format(chart->arena, "end of %s", chart_state_title(chart, index)));
  return is_history(state) ? settle_history(drawing, index) : CM_OK;
}

/* A region without states is left out, and a state with regions is parallel. */
static cm_status settle_regions(state_drawing *drawing) {
  chart_state *states = drawing->chart.states.items;
  size_t count = drawing->nodes.count;
  bool *filled;
  ALLOC(drawing->scratch, filled, count);
  for (size_t i = 1; i < count; i++)
    filled[states[i].parent] |= !is_history(&states[i]);
  for (size_t i = 1; i < count; i++) {
    if (drawing->nodes.items[i].role == ROLE_REGION && filled[i])
      states[states[i].parent].kind = CHART_PARALLEL;
    else if (drawing->nodes.items[i].role == ROLE_REGION)
      states[i].parent = NO_INDEX;
  }
  for (size_t i = 1; i < count; i++) {
    const chart_state *owner = is_history(&states[i]) ? &states[states[i].parent] : NULL;
    if (owner && (owner->parent == NO_INDEX || (owner->name && owner->kind != CHART_PARALLEL)))
      return invalid(drawing->job, states[i].where,
                     "this is the history of a state that has no states inside; draw some");
  }
  if (states[CHART_ROOT].kind != CHART_PARALLEL)
    return invalid(drawing->job, states[CHART_ROOT].where, "the diagram has no states");
  return statechart_link(drawing->job, &drawing->chart);
}

/* Where no start is drawn: the first state that arrows only leave, or else the first of all. */
static cm_status guess_start(state_drawing *drawing, uint32_t region) {
  statechart *chart = &drawing->chart;
  uint32_t first = NO_INDEX, source = NO_INDEX, sources = 0, count = 0, start;
  for (uint32_t at = chart->states.items[region].first_child; at != NO_INDEX;
       at = chart->states.items[at].next_sibling) {
    const drawn_node *node = &drawing->nodes.items[at];
    if (node->role != ROLE_STATE)
      continue;
    first = count++ ? first : at;
    if (!node->ways_in.count && node->ways_out.count && !sources++)
      source = at;
  }
  if (!count)
    return CM_OK;
  chart_transition way = {.event = NO_INDEX, .arrow = (uint32_t)chart->transitions.count};
  PUSH(chart->arena, way.targets, sources ? source : first);
  TRY(drawing_add_node(drawing, NULL, ROLE_INITIAL, region,
                       chart->states.items[*way.targets.items].where, &start));
  chart->states.items[start].kind = CHART_CHOICE;
  chart->states.items[start].guessed = count > 1 && sources != 1;
  PUSH(chart->arena, chart->states.items[region].initial, start);
  way.source = start;
  return statechart_add_transition(drawing->job, chart, way);
}

/* ---- Arrows -------------------------------------------------------------------------------- */

static bool can_complete(const statechart *chart, uint32_t state) {
  const chart_state *states = chart->states.items;
  for (uint32_t region = states[state].first_child; region != NO_INDEX;
       region = states[region].next_sibling) {
    uint32_t at = states[region].first_child;
    while (at != NO_INDEX && states[at].kind != CHART_FINAL)
      at = states[at].next_sibling;
    if (at == NO_INDEX)
      return false;
  }
  return states[state].first_child != NO_INDEX;
}

/* The event of all that leaves a state by arrows without one: its completion, if it can complete.
 */
static cm_status add_nameless_event(statechart *chart, uint32_t state, uint32_t *event) {
  TRY(statechart_event(chart, NULL, event));
  if (can_complete(chart, state)) {
    chart->states.items[state].done = *event;
    chart->events.items[*event].internal = true;
  }
  return CM_OK;
}

static bool is_any_of(const char *text, const char *words) {
  for (slice rest = slice_of(words), each; slice_split(&rest, ' ', &each);)
    if (slice_is_word(each, text))
      return true;
  return false;
}

/* All the words on a branch are its guard. A bare answer gets the choice's name as its question. */
static const char *branch_guard(state_drawing *drawing, const drawn_arrow *arrow) {
  arena *lasting = drawing->chart.arena;
  const char *words = arrow->label.event, *guard = arrow->label.guard;
  const char *question = drawing->chart.states.items[arrow->from].name;
  words += strncasecmp(words, "if ", 3) == 0 ? 3 : 0;
  if (*words && *guard)
    return is_any_of(guard, "else otherwise") ? guard
                                              : text_format(lasting, "(%s) and (%s)", words, guard);
  words = *words ? words : guard;
  return question && is_any_of(words, "yes no true false y n")
             ? text_format(lasting, "%s: %s", question, words)
             : words;
}

/* A lone arrow from a start, without a guard, only says what its region enters first. Within a
   state it can have no event, so any words on it are a remark. */
static bool is_default(const state_drawing *drawing, const drawn_arrow *arrow) {
  const drawn_node *source = &drawing->nodes.items[arrow->from];
  const chart_state *start = &drawing->chart.states.items[arrow->from];
  return source->role == ROLE_INITIAL && !start->name && source->ways_out.count == 1 &&
         !*arrow->label.guard && chart_contains(&drawing->chart, start->parent, arrow->to);
}

/* The counters get their first values even where --start begins elsewhere. */
static cm_status add_default(state_drawing *drawing, const drawn_arrow *arrow) {
  statechart *chart = &drawing->chart;
  uint32_t region = chart->states.items[arrow->from].parent;
  bool top = is_top(drawing, region);
  chart->states.items[region].initial.items[0] = arrow->to;
  return read_statements_of_label(drawing->formulas, chart, arrow->label.action, arrow->where,
                                  top ? ACTION_FIRST : ACTION_SHOWN,
                                  top ? &chart->on_start : &chart->states.items[region].on_default);
}

static cm_status add_transition(state_drawing *drawing, const drawn_arrow *arrow,
                                uint32_t *nameless) {
  statechart *chart = &drawing->chart;
  const chart_state *source = &chart->states.items[arrow->from];
  chart_transition added = {arrow->from, NO_INDEX, .where = arrow->where};
  const char *guard =
      source->kind == CHART_CHOICE ? branch_guard(drawing, arrow) : arrow->label.guard;
  NEED(guard);
  added.arrow = (uint32_t)chart->transitions.count;
  if (source->kind != CHART_CHOICE && *arrow->label.event) {
    TRY(statechart_event(chart, arrow->label.event, &added.event));
    TRY(formulas_add_opaque(drawing->formulas, arrow->label.event, arrow->where, CHANGES_ASSIGNED));
  } else if (source->kind != CHART_CHOICE) {
    if (*nameless == NO_INDEX)
      TRY(add_nameless_event(chart, arrow->from, nameless));
    added.event = *nameless;
  }
  added.otherwise = !*guard || is_any_of(guard, "else otherwise default");
  if (!added.otherwise)
    TRY(formulas_add_guard(drawing->formulas, guard, arrow->where, &added.guard));
  if (arrow->to != NO_INDEX)
    PUSH(chart->arena, added.targets, arrow->to);
  bool first =
      drawing->nodes.items[arrow->from].role == ROLE_INITIAL && is_top(drawing, source->parent);
  TRY(read_statements_of_label(drawing->formulas, chart, arrow->label.action, arrow->where,
                               first ? ACTION_FIRST : ACTION_SHOWN, &added.actions));
  return statechart_add_transition(drawing->job, chart, added);
}

/* An arrow without a guard yields to its twins with guards. One without any label stands for an
   event of its own, unless it leaves a choice or a state that completes. */
static cm_status add_transitions(state_drawing *drawing) {
  size_t count = drawing->nodes.count;
  uint32_t *nameless;
  ALLOC(drawing->scratch, nameless, count);
  memset(nameless, 0xff, count * sizeof *nameless);
  for (size_t i = 0; i < drawing->arrows.count; i++) {
    drawn_arrow *arrow = &drawing->arrows.items[i];
    const drawn_node *source = &drawing->nodes.items[arrow->from];
    bool lone_way_on = source->role == ROLE_BAR && source->ways_out.count == 1;
    bool apart = !*arrow->label.guard && !can_complete(&drawing->chart, arrow->from);
    if (is_default(drawing, arrow))
      TRY(add_default(drawing, arrow));
    else if (source->role != ROLE_BAR || lone_way_on)
      TRY(add_transition(drawing, arrow, apart ? &(uint32_t){NO_INDEX} : &nameless[arrow->from]));
  }
  for (uint32_t node = 0; node < count; node++) {
    if (drawing->nodes.items[node].role == ROLE_BAR)
      TRY(add_bar_transitions(drawing, node));
    else if (drawing->nodes.items[node].role == ROLE_REGION &&
             !drawing->chart.states.items[node].initial.count)
      TRY(guess_start(drawing, node));
  }
  return CM_OK;
}

static cm_status name_events(state_drawing *drawing) {
  for (size_t i = 0; i < drawing->arrows.count; i++) {
    const drawn_arrow *arrow = &drawing->arrows.items[i];
    if (*arrow->label.event && drawing->nodes.items[arrow->from].role == ROLE_STATE)
      TRY(statechart_event(&drawing->chart, arrow->label.event, &(uint32_t){0}));
  }
  return CM_OK;
}

cm_status drawing_finish(state_drawing *drawing, const settings *settings, model *model) {
  if (drawing->open.count)
    return invalid(drawing->job, drawing->chart.states.items[drawing->region].where,
                   "the state '%s' is never closed; add a '}'",
                   chart_state_title(&drawing->chart, drawing->region));
  TRY(statechart_link(drawing->job, &drawing->chart));
  TRY(settle_slashes(drawing));
  TRY(settle_lists(drawing));
  TRY(settle_bars(drawing));
  TRY(name_events(drawing));
  TRY(read_descriptions(drawing));
  for (uint32_t node = 1, count = (uint32_t)drawing->nodes.count; node < count; node++)
    TRY(settle_node(drawing, node));
  TRY(settle_regions(drawing));
  TRY(add_transitions(drawing));
  TRY(read_state_actions(drawing));
  TRY(formulas_finish(drawing->formulas, settings->set_by_test));
  TRY(flatten(drawing->job, &drawing->chart, settings->start, &model->machine));
  arena_free(drawing->scratch);
  return CM_OK;
}
