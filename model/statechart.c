#include "model/statechart.h"

#include "base/limits.h"

cm_status statechart_open(job *job, arena *arena, struct arena *scratch, location where,
                          statechart *chart) {
  *chart = (statechart){arena, .state_names.arena = scratch, .event_names.arena = scratch};
  return statechart_add_state(job, chart, NULL, NO_INDEX, where, &(uint32_t){0});
}

cm_status statechart_add_state(job *job, statechart *chart, const char *name, uint32_t parent,
                               location where, uint32_t *index) {
  if (chart->states.count == LIMIT_CHART_STATES)
    return refuse(job, where, "a diagram has at most %s states; split it, or write it as .fsm",
                  grouped(LIMIT_CHART_STATES).text);
  chart_state added = {.where = where, .parent = parent, .done = NO_INDEX};
  *index = (uint32_t)chart->states.count;
  if (name) {
    NEED(added.name = text_copy(chart->arena, slice_of(name)));
    TRY(map_intern(&chart->state_names, slice_of(name), &(uint32_t){*index}));
  }
  PUSH(chart->arena, chart->states, added);
  return CM_OK;
}

cm_status statechart_event(statechart *chart, const char *name, uint32_t *index) {
  *index = (uint32_t)chart->events.count;
  if (name)
    TRY(map_intern(&chart->event_names, slice_of(name), index));
  if (*index < chart->events.count)
    return CM_OK;
  if (name)
    NEED(name = text_copy(chart->arena, slice_of(name)));
  PUSH(chart->arena, chart->events, (chart_event){.name = name});
  return CM_OK;
}

cm_status statechart_add_transition(job *job, statechart *chart, chart_transition added) {
  if (chart->transitions.count == LIMIT_CHART_TRANSITIONS)
    return refuse(job, added.where,
                  "a diagram has at most %s transitions; split it, or write it as .fsm",
                  grouped(LIMIT_CHART_TRANSITIONS).text);
  PUSH(chart->arena, chart->transitions, added);
  return job_poll(job);
}

cm_status statechart_add_action(statechart *chart, chart_actions *list, chart_action action,
                                chart_action **added) {
  chart_action *copy = arena_copy(chart->arena, &action, 1, sizeof action);
  NEED(copy);
  *(list->last ? &list->last->next : &list->first) = copy;
  list->last = copy;
  if (added)
    *added = copy;
  return CM_OK;
}

static cm_status rank_states(job *job, statechart *chart, uint32_t at, size_t depth,
                             uint32_t *rank) {
  chart_state *states = chart->states.items;
  depth += states[at].name != NULL;
  if (depth > LIMIT_NESTING)
    return refuse(job, states[at].where, "states are nested past the limit of %d levels here",
                  LIMIT_NESTING);
  states[at].rank = (*rank)++;
  for (uint32_t *link = &states[at].first_child; *link != NO_INDEX;) {
    chart_state *child = &states[*link];
    TRY(rank_states(job, chart, *link, depth, rank));
    if (is_history(child))
      *link = child->next_sibling;
    else
      link = &child->next_sibling;
  }
  states[at].end = *rank;
  return CM_OK;
}

cm_status statechart_link(job *job, statechart *chart) {
  chart_state *states = chart->states.items;
  for (size_t i = 0; i < chart->states.count; i++)
    states[i].first_child = states[i].next_sibling = NO_INDEX;
  for (uint32_t i = (uint32_t)chart->states.count; i-- > 0;)
    if (states[i].parent != NO_INDEX) {
      states[i].next_sibling = states[states[i].parent].first_child;
      states[states[i].parent].first_child = i;
    }
  return rank_states(job, chart, CHART_ROOT, 0, &(uint32_t){0});
}

const char *chart_state_title(const statechart *chart, uint32_t state) {
  while (state != NO_INDEX && !chart->states.items[state].name)
    state = chart->states.items[state].parent;
  return state == NO_INDEX ? "the diagram" : chart->states.items[state].name;
}
