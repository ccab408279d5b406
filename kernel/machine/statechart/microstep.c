/* Taking the selected transitions: leaving states, running actions, entering states. */
#include "kernel/machine/statechart/microstep.h"

#include "base/sort.h"

/* ---- Actions ------------------------------------------------------------------------------- */

/* The weightiest kind among the actions, so that an `if` without a consequence makes no cases. */
static chart_action_kind consequence_of(macrostep *run, const chart_actions *actions) {
  chart_action_kind most = ACTION_NONE;
  for (const chart_action *each = actions->first; each; each = each->next, run->cases.work++) {
    chart_action_kind own = each->kind;
    if (own == ACTION_IF) {
      chart_action_kind other = consequence_of(run, &each->otherwise);
      own = consequence_of(run, &each->then);
      own = MAX(own, other);
    }
    most = MAX(most, own);
  }
  return most;
}

static cm_status run_branch(macrostep *run, const chart_action *branch) {
  bool holds;
  if (consequence_of(run, &branch->then) <= ACTION_OPAQUE &&
      consequence_of(run, &branch->otherwise) <= ACTION_OPAQUE) {
    cases_doubt_words(&run->cases);
    return CM_OK;
  }
  TRY(decide_guard(run, branch->guard, TRUTH_OPEN, &holds));
  return run_actions(run, holds ? &branch->then : &branch->otherwise);
}

cm_status run_actions(macrostep *run, const chart_actions *actions) {
  for (const chart_action *each = actions->first; each; each = each->next, run->cases.work++) {
    cases_outdate_words(&run->cases, each->writes);
    if (each->kind == ACTION_UPDATE)
      TRY(cases_update(&run->cases, each->index, each->value));
    else if (each->kind == ACTION_OPAQUE)
      cases_doubt_words(&run->cases);
    else if (each->kind == ACTION_OUTPUT)
      PUSH(run->arena, run->outputs, each->text);
    else if (each->kind == ACTION_RAISE || each->kind == ACTION_SEND)
      PUSH(run->arena, run->queues[each->kind == ACTION_SEND ? SENT : RAISED], each->index);
    else if (each->kind == ACTION_IF)
      TRY(run_branch(run, each));
  }
  return CM_OK;
}

/* ---- History ------------------------------------------------------------------------------- */

static const term *constant(arena *arena, uint32_t number) {
  return arena_copy(arena, &(term){TERM_INTEGER, .number = number}, 1, sizeof(term));
}

static bool has_choice_within(const macrostep *run, uint32_t outer) {
  for (size_t i = 0; i < run->now.active.count; i++)
    if (run->chart->states.items[run->now.active.items[i]].kind == CHART_CHOICE &&
        chart_contains(run->chart, outer, run->now.active.items[i]))
      return true;
  return false;
}

/* A history remembers states, and never a choice on the way out of one. In UML, it forgets all
   once its region has ended. */
static cm_status list_memory(macrostep *run, const chart_state *history, index_list *memory) {
  const statechart *chart = run->chart;
  const index_list *active =
      has_choice_within(run, history->parent) ? &run->settled : &run->now.active;
  memory->count = 0;
  if (!chart->ordered && is_complete(chart, active, history->parent))
    return CM_OK;
  for (size_t i = 0; i < active->count; i++) {
    const chart_state *each = &chart->states.items[active->items[i]];
    if (history->kind == CHART_SHALLOW_HISTORY
            ? each->parent == history->parent
            : each->first_child == NO_INDEX &&
                  chart_contains(chart, history->parent, active->items[i]))
      PUSH(run->arena, *memory, active->items[i]);
  }
  return CM_OK;
}

static cm_status remember(macrostep *run, uint32_t place) {
  const statechart *chart = run->chart;
  index_list *memory = &run->memory;
  TRY(list_memory(run, &chart->states.items[run->histories.items[place]], memory));
  uint32_t number = memory->count ? (uint32_t)run->memories.count : 0;
  size_t size = sizeof *memory->items;
  if (number)
    TRY(map_intern(&run->memory_numbers, (slice){(const char *)memory->items, memory->count * size},
                   &number));
  if (number == run->memories.count) {
    index_list copy = {arena_copy(run->arena, memory->items, memory->count, size), memory->count,
                       memory->count};
    NEED(copy.items);
    PUSH(run->arena, run->memories, copy);
  }
  const term *value = constant(run->cases.scratch, number);
  NEED(value);
  run->now.memories[place] = number;
  return cases_update(&run->cases, (uint32_t)chart->counters.count + place, value);
}

/* The case holds only while the history's counter says what this configuration remembers. */
static cm_status recall(macrostep *run, uint32_t history, const index_list **memory) {
  uint32_t place = run->history_of[history], number = run->now.memories[place];
  term parts[] = {{.op = TERM_EQUAL},
                  {TERM_COUNTER, .number = (int64_t)run->chart->counters.count + place},
                  {TERM_INTEGER, .number = number}};
  term *same = arena_copy(run->cases.scratch, parts, COUNT_OF(parts), sizeof *parts);
  NEED(same);
  same->left = same + 1;
  same->right = same + 2;
  *memory = &run->memories.items[number];
  return cases_decide(&run->cases, (case_premise){.formula = same}, TRUTH_YES, &(bool){false});
}

/* ---- Leaving ------------------------------------------------------------------------------- */

static bool is_left(const macrostep *run, uint32_t state) {
  for (size_t i = 0; i < run->domains.count; i++)
    if (run->domains.items[i] != NO_INDEX &&
        chart_contains(run->chart, run->domains.items[i], state))
      return true;
  return false;
}

static cm_status leave_states(macrostep *run) {
  index_list *active = &run->now.active;
  run->cases.work += active->count * (run->domains.count + run->histories.count);
  for (uint32_t place = 0; place < run->histories.count; place++) {
    uint32_t owner = run->chart->states.items[run->histories.items[place]].parent;
    if (is_left(run, owner) && is_active(run, owner))
      TRY(remember(run, place));
  }
  for (size_t i = active->count; i-- > 0;) {
    uint32_t state = active->items[i];
    if (!is_left(run, state))
      continue;
    TRY(run_actions(run, &run->chart->states.items[state].on_exit));
    memmove(active->items + i, active->items + i + 1,
            (--active->count - i) * sizeof *active->items);
  }
  return CM_OK;
}

/* ---- Entering ------------------------------------------------------------------------------ */

/* Marks the way down from `top` to each of the targets. */
static cm_status mark_ways(macrostep *run, uint32_t top, const index_list *targets) {
  const chart_state *states = run->chart->states.items;
  for (size_t i = 0; i < targets->count; i++)
    for (uint32_t at = targets->items[i]; at != top; at = states[at].parent) {
      uint32_t parent = states[at].parent, *wanted = &run->wanted_child[parent];
      if (states[parent].kind == CHART_PARALLEL && !is_history(&states[at]))
        continue;
      if (*wanted != NO_INDEX && *wanted != at)
        return invalid(run->cases.job, run->cases.where,
                       "this enters two states of '%s' at once, though they are not in parallel "
                       "regions",
                       chart_state_title(run->chart, parent));
      *wanted = at;
    }
  return CM_OK;
}

static cm_status mark_default(macrostep *run, uint32_t top, uint32_t owner) {
  const chart_state *state = &run->chart->states.items[owner];
  TRY(run_actions(run, &state->on_default));
  return mark_ways(run, top, &state->initial);
}

/* Settles which child of the state to enter, if it has a choice. */
static cm_status take_wanted_child(macrostep *run, uint32_t at, uint32_t *child) {
  const chart_state *states = run->chart->states.items;
  uint32_t *wanted = &run->wanted_child[at];
  for (int tries = 0; tries < 2; tries++) {
    uint32_t history = *wanted;
    if (history != NO_INDEX && is_history(&states[history])) {
      const index_list *memory;
      *wanted = NO_INDEX;
      TRY(recall(run, history, &memory));
      TRY(memory->count ? mark_ways(run, at, memory) : mark_default(run, at, history));
    }
    if (*wanted == NO_INDEX && !tries)
      TRY(mark_default(run, at, at));
  }
  *child = *wanted == NO_INDEX || is_history(&states[*wanted]) ? states[at].first_child : *wanted;
  *wanted = NO_INDEX;
  return CM_OK;
}

static cm_status announce_completion(macrostep *run, uint32_t final) {
  const chart_state *states = run->chart->states.items;
  uint32_t parent = states[final].parent, around = states[parent].parent;
  if (states[parent].done != NO_INDEX)
    PUSH(run->arena, run->queues[RAISED], states[parent].done);
  if (around == NO_INDEX || states[around].kind != CHART_PARALLEL ||
      states[around].done == NO_INDEX)
    return CM_OK;
  run->cases.work += run->now.active.count * run->now.active.count;
  if (is_complete(run->chart, &run->now.active, around))
    PUSH(run->arena, run->queues[RAISED], states[around].done);
  return CM_OK;
}

static cm_status enter_state(macrostep *run, uint32_t at);

static cm_status enter_children(macrostep *run, uint32_t at) {
  const chart_state *states = run->chart->states.items;
  uint32_t child;
  TRY(take_wanted_child(run, at, &child));
  if (states[at].kind != CHART_PARALLEL)
    return child == NO_INDEX ? CM_OK : enter_state(run, child);
  for (child = states[at].first_child; child != NO_INDEX; child = states[child].next_sibling)
    TRY(enter_state(run, child));
  return CM_OK;
}

static cm_status enter_state(macrostep *run, uint32_t at) {
  const chart_state *state = &run->chart->states.items[at];
  PUSH(run->arena, run->now.active, at);
  PUSH(run->arena, run->entered, at);
  TRY(run_actions(run, &state->on_entry));
  return state->kind == CHART_FINAL ? announce_completion(run, at) : enter_children(run, at);
}

static int by_rank(const void *context, uint32_t a, uint32_t b) {
  const chart_state *states = context;
  return (states[a].rank > states[b].rank) - (states[a].rank < states[b].rank);
}

cm_status enter_from_outside(macrostep *run, uint32_t state) {
  TRY(mark_ways(run, CHART_ROOT, &(index_list){&state, 1, 1}));
  return enter_state(run, CHART_ROOT);
}

static cm_status note_settled_states(macrostep *run) {
  const index_list *active = &run->now.active;
  if (!run->histories.count || has_choice_within(run, CHART_ROOT))
    return CM_OK;
  RESERVE(run->arena, run->settled, active->count);
  memcpy(run->settled.items, active->items, active->count * sizeof *active->items);
  run->settled.count = active->count;
  return CM_OK;
}

cm_status take_selected(macrostep *run) {
  const chart_transition *transitions = run->chart->transitions.items;
  TRY(note_settled_states(run));
  TRY(leave_states(run));
  for (size_t i = 0; i < run->selected.count; i++) {
    run->cases.where = transitions[run->selected.items[i]].where;
    PUSH(run->arena, run->taken, run->selected.items[i]);
    TRY(run_actions(run, &transitions[run->selected.items[i]].actions));
  }
  for (size_t i = 0; i < run->selected.count; i++) {
    if (run->domains.items[i] == NO_INDEX)
      continue;
    run->cases.where = transitions[run->selected.items[i]].where;
    TRY(mark_ways(run, run->domains.items[i], &transitions[run->selected.items[i]].targets));
    TRY(enter_children(run, run->domains.items[i]));
  }
  sort_indexes(run->now.active.items, run->now.active.count, by_rank, run->chart->states.items);
  return CM_OK;
}
