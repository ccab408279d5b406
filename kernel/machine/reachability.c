#include "kernel/machine/reachability.h"

#include "base/bits.h"

bool tour_variables(const reachability *reach, const test *tour, uint64_t *used) {
  bool any = false;
  for (size_t word = 0; word < reach->words; word++) {
    used[word] = 0;
    for (size_t i = 0; i < tour->step_count; i++)
      used[word] |= reach->uses[tour->steps[i] * reach->words + word];
    any |= used[word] != 0;
  }
  return any;
}

cm_status reachability_open(const request *request, reachability *reach) {
  const machine *machine = &request->model->machine;
  uint64_t max_length = request->settings->max_length;
  *reach =
      (reachability){request, request->job, machine, machine_has_exits(machine),
                     .max_length = max_length && max_length < FAR ? (uint32_t)max_length : FAR};
  TRY(requirements_open(reach->job, machine, &reach->data));
  reach->words = words_for(machine->variables.count);
  TRY(machine_uses(reach->job->arena, machine, &reach->uses));
  return graph_of_states(request, reach->job->arena, &reach->states);
}

bool is_arc(const reachability *reach, uint32_t refusal) {
  return reach->max_length != FAR || reach->machine->transitions.items[refusal].guard;
}

cm_status reachability_add_refusals(reachability *reach) {
  const machine *machine = reach->machine;
  for (uint32_t i = (uint32_t)machine->transitions.count; i < machine_step_count(machine); i++)
    if (is_arc(reach, i))
      PUSH(
          reach->states.arena, reach->states.arcs,
          (arc){machine->transitions.items[i].from, machine->transitions.items[i].to, i, NO_INDEX});
  return graph_finish(&reach->states);
}

static void improve(feasibility *known, feasibility found) { *known = MAX(*known, found); }

cm_status reachability_explore(reachability *reach) {
  const machine *machine = reach->machine;
  const graph *digraph = &reach->product;
  TRY(unfold(&reach->data, &reach->states, reach->max_length, &reach->product, &reach->cut));
  ALLOC(reach->job->arena, reach->of_states, machine->states.count);
  ALLOC(reach->job->arena, reach->of_transitions, machine_step_count(machine));
  reach->of_states[reach->states.root] = INFEASIBLE_DEAD_END;
  FOR_ARCS(step, digraph) {
    const node *from = &digraph->nodes.items[step->from], *to = &digraph->nodes.items[step->to];
    if (from->depth == FAR)
      continue;
    feasibility found = to->to_end == FAR                                     ? INFEASIBLE_DEAD_END
                        : shortest_through(digraph, step) > reach->max_length ? INFEASIBLE_TOO_LONG
                                                                              : FEASIBLE;
    improve(&reach->of_transitions[step->transition], found);
    improve(&reach->of_states[from->state], found);
    improve(&reach->of_states[to->state], found);
  }
  for (size_t i = 0; i < machine->transitions.count; i++)
    if (reach->of_states[machine->transitions.items[i].from] != INFEASIBLE_UNREACHED)
      improve(&reach->of_transitions[i], INFEASIBLE_BLOCKED);
  for (uint32_t i = (uint32_t)machine->transitions.count; i < machine_step_count(machine); i++)
    if (!is_arc(reach, i))
      reach->of_transitions[i] = reach->of_states[machine->transitions.items[i].from];
  return CM_OK;
}

bool gap_is_named(job *job, gap_count *gaps) {
  bool named = ++gaps->count <= most_shown(job);
  if (!named)
    count_unshown(job, gaps->kind, 1);
  return named;
}

/* A state that no transition touches is most likely a misspelt exit. */
static const char *misspelling_hint(const reachability *reach, uint32_t lone) {
  const graph *states = &reach->states;
  if (states->first_in[lone] < states->first_in[lone + 1] || out_degree(states, lone))
    return "";
  nearest guess = {.wanted = slice_of(reach->machine->states.items[lone].name)};
  for (size_t i = 0; i < reach->machine->states.count; i++)
    if (i != lone)
      nearest_offer(&guess, reach->machine->states.items[i].name);
  return nearest_hint(reach->job->arena, &guess);
}

static const struct reason {
  const char *state_kind, *of_state, *transition_kind, *of_transition;
} REASONS[] = {
    [INFEASIBLE_UNREACHED] = {"unreachable-state", "no path from the start leads to it",
                              "unreachable-transition", "no path from the start leads to it"},
    [INFEASIBLE_BLOCKED] = {NULL, NULL, "dead-guard", "its guard never holds"},
    [INFEASIBLE_DEAD_END] = {"dead-end", "no path leads from it to an exit", "dead-end",
                             "no path leads on from it to an exit"},
    [INFEASIBLE_TOO_LONG] = {"too-long", "that takes more steps than --max-length", "too-long",
                             "that takes more steps than --max-length"},
};

/* Flattening cannot tell which cases of an arrow the guards rule out. One that can be is enough. */
static cm_status find_taken_arrows(const reachability *reach, bool **taken) {
  const machine *machine = reach->machine;
  ALLOC(reach->job->arena, *taken, machine->arrow_count);
  for (size_t t = 0; t < machine->transitions.count && machine->arrow_count; t++)
    for (size_t i = 0; i < machine->transitions.items[t].arrow_count; i++)
      (*taken)[machine->transitions.items[t].arrows[i]] |= reach->of_transitions[t] == FEASIBLE;
  return CM_OK;
}

static bool is_spare_case(const transition *step, const bool *taken) {
  for (size_t i = 0; i < step->arrow_count; i++)
    if (!taken[step->arrows[i]])
      return false;
  return step->arrow_count > 0;
}

/* What may make a guard hold after all. */
static const char *guard_hint(const machine *machine, const bool *updated, const term *tree) {
  if (!tree || tree->op == TERM_COUNTER)
    return tree && !updated[tree->number]
               ? "; if the tests set a counter that it reads, name that with --set-by-test"
               : "";
  if (tree->op == TERM_VARIABLE) {
    const value_range *range = machine->variables.items[tree->number].range;
    return range && !range->interpolates
               ? " for the values that are taken from a range; list others"
               : "";
  }
  const char *hint = guard_hint(machine, updated, tree->left);
  return *hint ? hint : guard_hint(machine, updated, tree->right);
}

static cm_status find_updated(const reachability *reach, bool **updated) {
  const machine *machine = reach->machine;
  ALLOC(reach->job->arena, *updated, machine->counters.count);
  for (size_t t = 0; t < machine->transitions.count && machine->counters.count; t++)
    for (size_t i = 0; i < machine->transitions.items[t].commands.count; i++) {
      const command *update = &machine->transitions.items[t].commands.items[i];
      if (update->value &&
          (update->value->op != TERM_INTEGER ||
           update->value->number != machine->counters.items[update->counter].initial))
        (*updated)[update->counter] = true;
    }
  return CM_OK;
}

static cm_status report_infeasible(const reachability *reach, feasibility lacking,
                                   const bool *taken, const bool *updated) {
  const machine *machine = reach->machine;
  const struct reason *why = &REASONS[lacking];
  const char *doubt = is_cut(&reach->cut) ? ", as far as the search went" : "";
  gap_count states = {why->state_kind, 0}, steps = {why->transition_kind, 0};
  for (uint32_t i = 0; i < machine->states.count; i++)
    if (reach->of_states[i] == lacking &&
        !(lacking == INFEASIBLE_UNREACHED && machine->states.items[i].combined) &&
        gap_is_named(reach->job, &states))
      warn_about(reach->job, states.kind, machine->states.items[i].where,
                 ABOUT({"state", machine->states.items[i].name, NULL}),
                 "no test can include the state '%s': %s%s%s", machine->states.items[i].name,
                 why->of_state, doubt, misspelling_hint(reach, i));
  for (uint32_t i = 0; i < machine_distinct_transitions(machine); i++) {
    const transition *step = &machine->transitions.items[i];
    if (reach->of_transitions[i] != lacking ||
        (lacking <= INFEASIBLE_BLOCKED && is_spare_case(step, taken)) ||
        !gap_is_named(reach->job, &steps))
      continue;
    const char *text = transition_text(reach->job->arena, machine, i);
    NEED(text);
    warn_about(reach->job, steps.kind, step->where,
               ABOUT({"transition", step->action, machine->states.items[step->from].name}),
               "no test can include the transition '%s': %s%s%s", text, why->of_transition, doubt,
               lacking == INFEASIBLE_BLOCKED ? guard_hint(machine, updated, step->guard) : "");
  }
  return CM_OK;
}

void reachability_report_cut(const reachability *reach) {
  const cutoff *cut = &reach->cut;
  if (cut->exploded)
    warn(reach->job, "search-cut", NOWHERE,
         "the counters and variables take too many combinations, so only some were searched; to "
         "have all searched, use fewer in guards, or bound them");
  else if (cut->unbounded)
    warn(reach->job, "search-cut", cut->unbounded->where,
         "the counter '%s' has no bound in sight, so the search stopped somewhere beyond %s; to "
         "have all its values searched, bound it with a guard",
         cut->unbounded->name, grouped(cut->bound).text);
}

cm_status reachability_report(const reachability *reach) {
  size_t usable = 0, count = machine_distinct_transitions(reach->machine);
  for (size_t i = 0; i < count; i++)
    usable += reach->of_transitions[i] == FEASIBLE;
  bool *taken, *updated;
  TRY(find_taken_arrows(reach, &taken));
  TRY(find_updated(reach, &updated));
  for (feasibility lacking = 0; lacking < FEASIBLE; lacking++)
    TRY(report_infeasible(reach, lacking, taken, updated));
  if (usable < count)
    reachability_report_cut(reach);
  if (usable)
    return CM_OK;
  const state *start = &reach->machine->states.items[reach->states.root];
  if (reach->of_states[reach->states.root] == INFEASIBLE_TOO_LONG)
    return invalid(reach->job, NOWHERE, "no test is as short as --max-length %u; raise it",
                   reach->max_length);
  return invalid(reach->job, start->where, "the machine has no test: %s '%s'%s",
                 reach->has_exits ? "no path leads to an exit from"
                                  : "no transition can be taken in",
                 start->name, misspelling_hint(reach, reach->states.root));
}
