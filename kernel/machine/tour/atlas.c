#include "kernel/machine/tour/atlas.h"

#include "base/bits.h"
#include "kernel/machine/tour/limits.h"

bool tour_variables(const atlas *land, const test *tour, uint64_t *used) {
  bool any = false;
  for (size_t word = 0; word < land->words; word++) {
    used[word] = 0;
    for (size_t i = 0; i < tour->step_count; i++)
      used[word] |= land->uses[tour->steps[i] * land->words + word];
    any |= used[word] != 0;
  }
  return any;
}

cm_status atlas_open(const request *request, atlas *land) {
  const machine *machine = &request->model->machine;
  uint64_t max_length = request->settings->max_length;
  *land = (atlas){request, request->job, machine, machine_has_exits(machine),
                  .max_length = max_length && max_length < FAR ? (uint32_t)max_length : FAR};
  uint32_t start;
  TRY(machine_start(land->job, machine, request->settings->start, &start));
  TRY(rules_open(land->job, machine, &land->data));
  land->words = words_for(machine->variables.count);
  TRY(machine_uses(land->job->arena, machine, &land->uses));
  return graph_of_states(land->job->arena, machine, start, &land->states);
}

static void improve(standing *known, standing found) { *known = MAX(*known, found); }

cm_status atlas_survey(atlas *land) {
  const machine *machine = land->machine;
  const graph *places = &land->situations;
  TRY(unfold(&land->data, &land->states, land->max_length, &land->situations, &land->cut));
  ALLOC(land->job->arena, land->of_states, machine->states.count);
  ALLOC(land->job->arena, land->of_transitions, machine->transitions.count);
  land->of_states[land->states.root] = STANDING_DEAD_END;
  for (size_t i = 0; i < places->arcs.count; i++) {
    const arc *step = &places->arcs.items[i];
    const node *from = &places->nodes.items[step->from], *to = &places->nodes.items[step->to];
    if (from->depth == FAR)
      continue;
    standing found = to->to_end == FAR                                   ? STANDING_DEAD_END
                     : shortest_through(places, step) > land->max_length ? STANDING_TOO_LONG
                                                                         : STANDING_USABLE;
    improve(&land->of_transitions[step->transition], found);
    improve(&land->of_states[from->state], found);
    improve(&land->of_states[to->state], found);
  }
  for (size_t i = 0; i < machine->transitions.count; i++)
    if (land->of_states[machine->transitions.items[i].from] != STANDING_UNREACHED)
      improve(&land->of_transitions[i], STANDING_BLOCKED);
  return CM_OK;
}

bool gap_is_named(gap_count *gaps) { return ++gaps->count <= LIMIT_NAMED_GAPS; }

void gaps_close(job *job, const gap_count *gaps) {
  if (gaps->count > LIMIT_NAMED_GAPS)
    warn(job, gaps->kind, NOWHERE, "the same goes for %s more %s",
         grouped(gaps->count - LIMIT_NAMED_GAPS).text, gaps->things);
}

/* A state that no transition touches is most likely a misspelt exit. */
static const char *slip_hint(const atlas *land, uint32_t lone) {
  const graph *states = &land->states;
  if (states->first_in[lone] < states->first_in[lone + 1] ||
      states->first_out[lone] < states->first_out[lone + 1])
    return "";
  nearest guess = {.wanted = slice_of(land->machine->states.items[lone].name)};
  for (size_t i = 0; i < land->machine->states.count; i++)
    if (i != lone)
      nearest_offer(&guess, land->machine->states.items[i].name);
  return nearest_hint(land->job->arena, &guess);
}

static const struct reason {
  const char *state_kind, *of_state, *transition_kind, *of_transition;
} REASONS[] = {
    [STANDING_UNREACHED] = {"unreachable-state", "no path from the start leads to it",
                            "unreachable-transition", "no path from the start leads to it"},
    [STANDING_BLOCKED] = {NULL, NULL, "dead-guard", "its guard never holds"},
    [STANDING_DEAD_END] = {"dead-end", "no path leads from it to an exit", "dead-end",
                           "no path leads on from it to an exit"},
    [STANDING_TOO_LONG] = {"too-long", "that takes more steps than --max-length", "too-long",
                           "that takes more steps than --max-length"},
};

static cm_status report_standing(const atlas *land, standing lacking) {
  const machine *machine = land->machine;
  const struct reason *why = &REASONS[lacking];
  const char *doubt = is_cut(&land->cut) ? ", as far as the search went" : "";
  gap_count states = {why->state_kind, "states", 0},
            steps = {why->transition_kind, "transitions", 0};
  for (uint32_t i = 0; i < machine->states.count; i++)
    if (land->of_states[i] == lacking && gap_is_named(&states))
      warn(land->job, states.kind, machine->states.items[i].where,
           "no test can include the state '%s': %s%s%s", machine->states.items[i].name,
           why->of_state, doubt, slip_hint(land, i));
  gaps_close(land->job, &states);
  for (uint32_t i = 0; i < machine->transitions.count; i++) {
    if (land->of_transitions[i] != lacking || !gap_is_named(&steps))
      continue;
    const char *text = transition_text(land->job->arena, machine, i);
    NEED(text);
    warn(land->job, steps.kind, machine->transitions.items[i].where,
         "no test can include the transition '%s': %s%s", text, why->of_transition, doubt);
  }
  gaps_close(land->job, &steps);
  return CM_OK;
}

void atlas_report_cut(const atlas *land) {
  const shortfall *cut = &land->cut;
  if (cut->crowded)
    warn(land->job, "search-cut", NOWHERE,
         "the counters and variables take too many combinations, so only some were searched; to "
         "have all searched, use fewer in guards, or bound them");
  else if (cut->runaway)
    warn(land->job, "search-cut", cut->runaway->where,
         "the counter '%s' has no bound in sight, so the search stopped somewhere beyond %s; to "
         "have all its values searched, bound it with a guard",
         cut->runaway->name, grouped(cut->fence).text);
}

cm_status atlas_report(const atlas *land) {
  size_t usable = 0, count = land->machine->transitions.count;
  for (size_t i = 0; i < count; i++)
    usable += land->of_transitions[i] == STANDING_USABLE;
  for (standing lacking = 0; lacking < STANDING_USABLE; lacking++)
    TRY(report_standing(land, lacking));
  if (usable < count)
    atlas_report_cut(land);
  if (usable)
    return CM_OK;
  const state *start = &land->machine->states.items[land->states.root];
  if (land->of_states[land->states.root] == STANDING_TOO_LONG)
    return invalid(land->job, NOWHERE, "no test is as short as --max-length %u; raise it",
                   land->max_length);
  return invalid(land->job, start->where, "the machine has no test: %s '%s'%s",
                 land->has_exits ? "no path leads to an exit from"
                                 : "no transition can be taken in",
                 start->name, slip_hint(land, land->states.root));
}
