/* Which transitions an event makes a chart take. */
#include "kernel/machine/statechart/microstep.h"

bool is_active(const macrostep *run, uint32_t state) {
  for (size_t i = 0; i < run->now.active.count; i++)
    if (run->now.active.items[i] == state)
      return true;
  return false;
}

static tribool opposite(tribool truth) {
  return truth == TRUTH_OPEN ? truth : truth == TRUTH_YES ? TRUTH_NO : TRUTH_YES;
}

static cm_status decide_junction(macrostep *run, const chart_guard *guard, tribool wanted,
                                 bool *holds) {
  bool settling = guard->kind == GUARD_OR;
  tribool of_each = wanted == (settling ? TRUTH_NO : TRUTH_YES) ? wanted : TRUTH_OPEN;
  *holds = !settling;
  for (const chart_guard *each = guard->first; each && *holds != settling; each = each->next)
    TRY(decide_guard(run, each, each->next ? of_each : wanted, holds));
  return CM_OK;
}

case_premise premise_of(const chart_guard *guard, bool holds) {
  return (case_premise){guard->formula, guard->text,  guard->topic,
                        guard->denies,  guard->reads, .holds = holds};
}

cm_status decide_guard(macrostep *run, const chart_guard *guard, tribool wanted, bool *holds) {
  *holds = true;
  run->cases.work++;
  if (!guard)
    return CM_OK;
  switch (guard->kind) {
  case GUARD_FORMULA:
  case GUARD_WORDS:
    return cases_decide(&run->cases, premise_of(guard, false), wanted, holds);
  case GUARD_ACTIVE:
    run->cases.work += run->now.active.count;
    *holds = is_active(run, guard->state);
    return CM_OK;
  case GUARD_EVENT: {
    const char *name = run->event == NO_INDEX ? NULL : run->chart->events.items[run->event].name;
    *holds = name && strcmp(name, guard->text) == 0;
    return CM_OK;
  }
  case GUARD_NOT:
    TRY(decide_guard(run, guard->first, opposite(wanted), holds));
    *holds = !*holds;
    return CM_OK;
  default:
    return decide_junction(run, guard, wanted, holds);
  }
}

uint32_t first_triggered(const macrostep *run, uint32_t state, uint32_t event) {
  uint32_t key[] = {state, event};
  return map_find(&run->triggers, (slice){(const char *)key, sizeof key});
}

/* ---- Among the transitions of one state ---------------------------------------------------- */

static cm_status pick_first(macrostep *run, uint32_t first, uint32_t *picked) {
  for (*picked = first; *picked != NO_INDEX; *picked = run->next_alike[*picked]) {
    bool holds;
    run->cases.where = run->chart->transitions.items[*picked].where;
    TRY(decide_guard(run, run->chart->transitions.items[*picked].guard, TRUTH_OPEN, &holds));
    if (holds)
      break;
  }
  return CM_OK;
}

/* A case for each transition, in which its guard holds, and one in which no guard does. */
static cm_status pick_any(macrostep *run, uint32_t first, bool otherwise, uint32_t *picked) {
  const chart_transition *transitions = run->chart->transitions.items;
  uint32_t count = 0, taken;
  for (uint32_t t = first; t != NO_INDEX; t = run->next_alike[t], run->cases.work++)
    count += transitions[t].otherwise == otherwise;
  TRY(cases_choose(&run->cases, count + 1, &taken));
  *picked = NO_INDEX;
  for (uint32_t t = first, passed = 0; t != NO_INDEX; t = run->next_alike[t]) {
    if (transitions[t].otherwise != otherwise || (passed++ != taken && taken < count))
      continue;
    bool wanted = taken < count, holds;
    run->cases.where = transitions[t].where;
    TRY(decide_guard(run, transitions[t].guard, wanted ? TRUTH_YES : TRUTH_NO, &holds));
    if (holds != wanted)
      return CM_STOP;
    *picked = wanted ? t : NO_INDEX;
  }
  return CM_OK;
}

static size_t count_words(const case_split *cases, size_t first) {
  size_t count = 0;
  for (size_t i = first; i < cases->premises.count; i++)
    count += cases->premises.items[i].words != NULL;
  return count;
}

/* People word their alternatives to cover all cases, as in [valid] and [invalid]. So a case is
   `far_fetched` if it denies several of them. */
static cm_status pick(macrostep *run, uint32_t first, uint32_t *picked, bool *far_fetched) {
  if (run->chart->ordered)
    return pick_first(run, first, picked);
  size_t known = run->cases.premises.count;
  TRY(pick_any(run, first, false, picked));
  if (*picked != NO_INDEX)
    return CM_OK;
  *far_fetched |= run->next_alike[first] != NO_INDEX && count_words(&run->cases, known) > 1;
  return pick_any(run, first, true, picked);
}

/* ---- Among all ----------------------------------------------------------------------------- */

static bool contains_targets(const statechart *chart, uint32_t state,
                             const chart_transition *taken) {
  for (size_t i = 0; i < taken->targets.count; i++)
    if (!chart_contains(chart, state, taken->targets.items[i]))
      return false;
  return true;
}

/* The innermost state that the transition does not leave; NO_INDEX if it leaves none. */
static uint32_t domain_of(const statechart *chart, const chart_transition *taken) {
  const chart_state *states = chart->states.items;
  if (!taken->targets.count)
    return NO_INDEX;
  uint32_t at = taken->source;
  if (!taken->local && at != CHART_ROOT)
    at = states[at].parent;
  while (at != CHART_ROOT &&
         (states[at].kind != CHART_STATE || !contains_targets(chart, at, taken)))
    at = states[at].parent;
  return at;
}

static bool in_conflict(const statechart *chart, uint32_t domain, uint32_t other) {
  return domain != NO_INDEX && other != NO_INDEX &&
         (domain == other || chart_contains(chart, domain, other) ||
          chart_contains(chart, other, domain));
}

/* Of two in conflict the earlier stays, unless the later is from a state inside its source. */
static cm_status admit(macrostep *run, uint32_t index) {
  const statechart *chart = run->chart;
  const chart_transition *transitions = chart->transitions.items;
  uint32_t domain = domain_of(chart, &transitions[index]);
  run->cases.work += run->selected.count;
  for (size_t i = 0; i < run->selected.count; i++)
    if (in_conflict(chart, domain, run->domains.items[i]) &&
        !chart_contains(chart, transitions[run->selected.items[i]].source,
                        transitions[index].source))
      return CM_OK;
  size_t kept = 0;
  for (size_t i = 0; i < run->selected.count; i++)
    if (!in_conflict(chart, domain, run->domains.items[i])) {
      run->selected.items[kept] = run->selected.items[i];
      run->domains.items[kept++] = run->domains.items[i];
    }
  run->selected.count = run->domains.count = kept;
  PUSH(run->arena, run->selected, index);
  PUSH(run->arena, run->domains, domain);
  return CM_OK;
}

/* From an innermost state outwards, as far as no other has looked. */
static cm_status select_above(macrostep *run, uint32_t leaf, uint32_t event) {
  const chart_state *states = run->chart->states.items;
  bool far_fetched = false;
  uint32_t at = leaf;
  for (; at != NO_INDEX && run->asked[at] != run->selections; at = states[at].parent) {
    uint32_t first = first_triggered(run, at, event), picked = NO_INDEX;
    run->asked[at] = run->selections;
    if (first != NO_INDEX)
      TRY(pick(run, first, &picked, &far_fetched));
    if (picked != NO_INDEX)
      return admit(run, picked);
    if (states[at].kind == CHART_CHOICE)
      return CM_STOP;
  }
  for (size_t i = 0; i < run->selected.count && far_fetched; i++)
    far_fetched = !chart_contains(
        run->chart, run->chart->transitions.items[run->selected.items[i]].source, leaf);
  return far_fetched ? CM_STOP : CM_OK;
}

cm_status select_transitions(macrostep *run, uint32_t event) {
  const index_list *active = &run->now.active;
  run->selected.count = run->domains.count = 0;
  run->selections++;
  run->cases.work += 4 * active->count;
  for (size_t i = 0; i < active->count; i++)
    if (run->chart->states.items[active->items[i]].first_child == NO_INDEX)
      TRY(select_above(run, active->items[i], event));
  return CM_OK;
}
