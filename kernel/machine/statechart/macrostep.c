#include "kernel/machine/statechart/macrostep.h"

#include "kernel/machine/limits.h"
#include "kernel/machine/statechart/microstep.h"

enum { CASE_WORK = 40 }; /* what a case counts for, beside its states and guards */

static cm_status allocate_empty(arena *arena, uint32_t **indexes, size_t count) {
  ALLOC(arena, *indexes, count);
  memset(*indexes, 0xff, count * sizeof **indexes);
  return CM_OK;
}

static cm_status index_transitions(macrostep *run) {
  const statechart *chart = run->chart;
  uint32_t *last_alike;
  TRY(allocate_empty(run->arena, &run->first_out, chart->states.count));
  TRY(allocate_empty(run->arena, &run->next_alike, chart->transitions.count));
  ALLOC(run->arena, run->next_out, chart->transitions.count);
  ALLOC(run->arena, last_alike, chart->transitions.count);
  for (uint32_t t = 0; t < chart->transitions.count; t++) {
    const chart_transition *each = &chart->transitions.items[t];
    uint32_t key[] = {each->source, each->event}, first = t;
    TRY(map_intern(&run->triggers, (slice){(const char *)key, sizeof key}, &first));
    if (first != t)
      run->next_alike[last_alike[first]] = t;
    last_alike[first] = t;
    run->next_out[t] = run->first_out[each->source];
    run->first_out[each->source] = t;
  }
  return CM_OK;
}

static cm_status list_histories(macrostep *run, const index_list *targets) {
  for (size_t i = 0; i < targets->count; i++) {
    uint32_t state = targets->items[i];
    if (is_history(&run->chart->states.items[state]) && run->history_of[state] == NO_INDEX) {
      run->history_of[state] = (uint32_t)run->histories.count;
      PUSH(run->arena, run->histories, state);
    }
  }
  return CM_OK;
}

cm_status macrostep_open(job *job, arena *arena, const statechart *chart, macrostep *run) {
  *run = (macrostep){chart, arena, .memory_numbers.arena = arena, .triggers.arena = arena};
  TRY(index_transitions(run));
  TRY(allocate_empty(arena, &run->history_of, chart->states.count));
  TRY(allocate_empty(arena, &run->wanted_child, chart->states.count));
  ALLOC(arena, run->asked, chart->states.count);
  for (size_t t = 0; t < chart->transitions.count; t++)
    TRY(list_histories(run, &chart->transitions.items[t].targets));
  for (size_t s = 0; s < chart->states.count; s++)
    TRY(list_histories(run, &chart->states.items[s].initial));
  ALLOC(arena, run->now.memories, run->histories.count);
  PUSH(arena, run->memories, (index_list){0});
  return cases_open(job, arena, chart->counters.count + run->histories.count, &run->cases);
}

bool is_complete(const statechart *chart, const index_list *active, uint32_t state) {
  const chart_state *states = chart->states.items;
  if (states[state].kind == CHART_PARALLEL) {
    uint32_t child = states[state].first_child;
    while (child != NO_INDEX && is_complete(chart, active, child))
      child = states[child].next_sibling;
    return child == NO_INDEX && states[state].first_child != NO_INDEX;
  }
  for (size_t i = 0; i < active->count; i++)
    if (states[active->items[i]].kind == CHART_FINAL && states[active->items[i]].parent == state)
      return true;
  return false;
}

static cm_status begin_case(macrostep *run, const chart_configuration *from) {
  case_split *cases = &run->cases;
  cases_begin(cases);
  cases->work += CASE_WORK + from->active.count + run->histories.count;
  if (cases->work > LIMIT_FLATTENING_WORK)
    return refuse(cases->job, run->chart->states.items[CHART_ROOT].where,
                  "the diagram's regions and guards make too many cases to follow; test its parts "
                  "apart, with fewer parallel regions in each");
  run->now.active.count = run->settled.count = 0;
  for (size_t i = 0; i < from->active.count; i++)
    PUSH(run->arena, run->now.active, from->active.items[i]);
  for (size_t i = 0; i < run->histories.count; i++)
    run->now.memories[i] = from->memories ? from->memories[i] : 0;
  run->outputs.count = run->taken.count = run->entered.count = 0;
  run->queues[RAISED].count = run->queues[SENT].count = run->heads[RAISED] = run->heads[SENT] = 0;
  return job_poll(cases->job);
}

static bool rests_on_words(const macrostep *run) {
  for (size_t i = 0; i < run->cases.premises.count; i++)
    if (run->cases.premises.items[i].words && !run->cases.premises.items[i].given)
      return true;
  return false;
}

/* Whether a branch of a choice is selected that was taken before, from `since` on. */
static bool repeats_a_branch(macrostep *run, size_t since) {
  const statechart *chart = run->chart;
  for (size_t i = 0; i < run->selected.count; i++) {
    uint32_t branch = run->selected.items[i];
    if (chart->states.items[chart->transitions.items[branch].source].kind != CHART_CHOICE)
      continue;
    run->cases.work += run->taken.count - since;
    for (size_t before = since; before < run->taken.count; before++)
      if (run->taken.items[before] == branch)
        return true;
  }
  return false;
}

/* Words that keep a loop going cannot hold for ever, so that is no case. */
static cm_status give_up_loop(const macrostep *run) {
  if (rests_on_words(run))
    return CM_STOP;
  return refuse(run->cases.job, run->cases.where,
                "the machine goes on by itself for more than %s transitions here; give the loop an "
                "event, or a guard that ends it",
                grouped(LIMIT_MICROSTEPS).text);
}

/* A second time round a loop of choices shows nothing new, unless the loop has changed something.
 */
static cm_status run_to_completion(macrostep *run) {
  size_t unchanged_since = run->taken.count;
  for (size_t turn = 0; !is_complete(run->chart, &run->now.active, CHART_ROOT); turn++) {
    if (turn == LIMIT_MICROSTEPS)
      return give_up_loop(run);
    TRY(select_transitions(run, NO_INDEX));
    if (repeats_a_branch(run, unchanged_since) && rests_on_words(run))
      return CM_STOP;
    size_t updates = run->cases.updates.count;
    if (!run->selected.count) {
      unchanged_since = run->taken.count;
      size_t queue = run->heads[RAISED] < run->queues[RAISED].count ? RAISED : SENT;
      if (run->heads[queue] == run->queues[queue].count)
        break;
      run->event = run->queues[queue].items[run->heads[queue]++];
      TRY(select_transitions(run, run->event));
    }
    TRY(take_selected(run));
    unchanged_since = run->cases.updates.count > updates ? run->taken.count : unchanged_since;
  }
  return CM_OK;
}

static cm_status start(macrostep *run, uint32_t state) {
  static const term ZERO = {TERM_INTEGER, .number = 0};
  TRY(begin_case(run, &(chart_configuration){0}));
  run->event = NO_INDEX;
  run->cases.where = run->chart->states.items[CHART_ROOT].where;
  for (uint32_t c = 0; c < run->chart->counters.count + run->histories.count; c++)
    TRY(cases_update(&run->cases, c, &ZERO));
  TRY(run_actions(run, &run->chart->on_start));
  TRY(enter_from_outside(run, state));
  return run_to_completion(run);
}

cm_status visit_starts(macrostep *run, uint32_t state, case_visitor *visit, void *context) {
  do {
    cm_status status = start(run, state);
    TRY(status == CM_OK ? visit(context, run) : status == CM_STOP ? CM_OK : status);
  } while (cases_next(&run->cases));
  return CM_OK;
}

/* As far as that settles its parts. */
static cm_status assume_guard(macrostep *run, const chart_guard *guard, bool holds) {
  if (guard->kind == GUARD_FORMULA || guard->kind == GUARD_WORDS)
    return cases_assume(&run->cases, premise_of(guard, holds));
  if (guard->kind == GUARD_NOT)
    return assume_guard(run, guard->first, !holds);
  if (guard->kind == (holds ? GUARD_AND : GUARD_OR))
    for (const chart_guard *each = guard->first; each; each = each->next)
      TRY(assume_guard(run, each, holds));
  return CM_OK;
}

/* The chart has come to rest, so no guard holds on a transition that needs no event. */
static cm_status assume_rest(macrostep *run) {
  for (size_t i = 0; i < run->now.active.count; i++)
    for (uint32_t t = first_triggered(run, run->now.active.items[i], NO_INDEX); t != NO_INDEX;
         t = run->next_alike[t])
      if (run->chart->transitions.items[t].guard)
        TRY(assume_guard(run, run->chart->transitions.items[t].guard, false));
  return CM_OK;
}

static cm_status react(macrostep *run, const chart_configuration *from, uint32_t event) {
  TRY(begin_case(run, from));
  TRY(assume_rest(run));
  TRY(select_transitions(run, run->event = event));
  if (!run->selected.count)
    return CM_STOP;
  TRY(take_selected(run));
  return run_to_completion(run);
}

cm_status visit_reactions(macrostep *run, const chart_configuration *from, uint32_t event,
                          case_visitor *visit, void *context) {
  do {
    cm_status status = react(run, from, event);
    TRY(status == CM_OK ? visit(context, run) : status == CM_STOP ? CM_OK : status);
  } while (cases_next(&run->cases));
  return CM_OK;
}
