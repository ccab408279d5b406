/* What `check` finds in a machine. */
#include "base/bits.h"
#include "kernel/machine/goals.h"
#include "kernel/machine/strategies.h"
#include "model/term.h"

/* A bit for each token, function, variable or counter. */
typedef struct name_usage {
  uint64_t *tokens, *functions, *variables, *read, *set;
} name_usage;

static void note_call(const call *made, name_usage *used) {
  bit_set(made->function ? used->functions : used->tokens, made->callee);
  for (size_t i = 0; i < made->arguments.count; i++) {
    term_mark(&made->arguments.items[i], TERM_VARIABLE, used->variables);
    term_mark(&made->arguments.items[i], TERM_COUNTER, used->read);
  }
}

/* A counter's own updates do not count as reading it. */
static void note_update(const command *update, name_usage *used) {
  bool was_read = bit_get(used->read, update->counter);
  bit_set(used->set, update->counter);
  term_mark(update->value, TERM_VARIABLE, used->variables);
  term_mark(update->value, TERM_COUNTER, used->read);
  if (!was_read)
    bit_clear(used->read, update->counter);
}

static cm_status find_usage(arena *arena, const machine *machine, name_usage *used) {
  ALLOC(arena, used->tokens, words_for(machine->tokens.count));
  ALLOC(arena, used->functions, words_for(machine->functions.count));
  ALLOC(arena, used->variables, words_for(machine->variables.count));
  ALLOC(arena, used->read, words_for(machine->counters.count));
  ALLOC(arena, used->set, words_for(machine->counters.count));
  for (size_t i = 0; i < machine->functions.count; i++)
    for (size_t j = 0; j < machine->functions.items[i].calls.count; j++)
      note_call(&machine->functions.items[i].calls.items[j], used);
  for (size_t i = 0; i < machine->transitions.count; i++) {
    const transition *step = &machine->transitions.items[i];
    term_mark(step->guard, TERM_VARIABLE, used->variables);
    term_mark(step->guard, TERM_COUNTER, used->read);
    for (size_t j = 0; j < step->commands.count; j++)
      if (step->commands.items[j].value)
        note_update(&step->commands.items[j], used);
      else
        note_call(&step->commands.items[j].call, used);
  }
  return CM_OK;
}

/* A counter that is read but never set may be a misspelling of one that is set but never read. */
static void check_counters(job *job, const machine *machine, const name_usage *used) {
  for (size_t i = 0; i < machine->counters.count; i++) {
    const counter *count = &machine->counters.items[i];
    nearest guess = {.wanted = slice_of(count->name)};
    if (count->set_by_test)
      continue;
    if (!bit_get(used->read, i)) {
      note(job, "unread-counter", count->where, "nothing reads the counter '%s'", count->name);
    } else if (!bit_get(used->set, i)) {
      for (size_t j = 0; j < machine->counters.count; j++)
        if (bit_get(used->set, j) && machine->counters.items[j].scope == count->scope)
          nearest_offer(&guess, machine->counters.items[j].name);
      warn(job, "unset-counter", count->where,
           "the counter '%s' is read, but no transition sets it%s", count->name,
           nearest_hint(job->arena, &guess));
    }
  }
}

static cm_status check_usage(job *job, const machine *machine) {
  name_usage used;
  TRY(find_usage(job->arena, machine, &used));
  for (size_t i = 0; i < machine->variables.count; i++)
    if (!bit_get(used.variables, i))
      warn(job, "unused-variable", machine->variables.items[i].where,
           "no transition uses the variable '%s', so no test gives it a value",
           machine->variables.items[i].name);
  check_counters(job, machine, &used);
  for (size_t i = 0; i < machine->tokens.count; i++)
    if (!bit_get(used.tokens, i))
      warn(job, "unused-token", machine->tokens.items[i].where,
           "nothing calls the token '%s'; call or remove it", machine->tokens.items[i].name);
  for (size_t i = 0; i < machine->functions.count; i++)
    if (!bit_get(used.functions, i))
      warn(job, "unused-function", machine->functions.items[i].where,
           "nothing calls the function '%s'; call or remove it", machine->functions.items[i].name);
  return CM_OK;
}

/* With exits, the reachability analysis has named these already. */
static void check_sinks(const reachability *reach) {
  gap_count gaps = {"dead-end", 0};
  for (size_t i = 0; !reach->has_exits && i < reach->machine->states.count; i++)
    if (reach->of_states[i] != INFEASIBLE_UNREACHED && !out_degree(&reach->states, i) &&
        gap_is_named(reach->job, &gaps))
      warn_about(reach->job, gaps.kind, reach->machine->states.items[i].where,
                 ABOUT({"state", reach->machine->states.items[i].name, NULL}),
                 "no transition leaves the state '%s'; add one, or make it an exit",
                 reach->machine->states.items[i].name);
}

/* A state that tests pass through, but in which some counters or data leave no way to an exit. */
static cm_status check_traps(const reachability *reach) {
  const graph *digraph = &reach->product;
  arena *arena = reach->job->arena;
  bool *told;
  ALLOC(arena, told, reach->machine->states.count);
  gap_count gaps = {"trap", 0};
  for (size_t i = 0; !is_cut(&reach->cut) && i < digraph->by_depth.count; i++) {
    const node *place = &digraph->nodes.items[digraph->by_depth.items[i]];
    if (place->to_end != FAR || told[place->state] ||
        reach->of_states[place->state] < INFEASIBLE_TOO_LONG ||
        digraph->nodes.items[digraph->arcs.items[place->way_in].from].to_end == FAR)
      continue;
    told[place->state] = true;
    if (!gap_is_named(reach->job, &gaps))
      continue;
    index_list steps = {0};
    buffer path = {.arena = arena};
    TRY(append_way_in(arena, digraph, digraph->by_depth.items[i], &steps));
    for (size_t j = 0; j < steps.count; j++)
      steps.items[j] = digraph->arcs.items[steps.items[j]].transition;
    put_path(&path, reach->machine, steps.items, steps.count);
    NEED(buffer_string(&path));
    note_about(reach->job, gaps.kind, reach->machine->states.items[place->state].where,
               ABOUT({"state", reach->machine->states.items[place->state].name, NULL}),
               "after '%s', the guards can leave no way to an exit", path.bytes);
  }
  return CM_OK;
}

/* Two unguarded transitions for one action: the system under test, not the test, picks one. */
static cm_status check_choices(const reachability *reach) {
  const machine *machine = reach->machine;
  map actions = {.arena = reach->job->arena};
  buffer key = {.arena = reach->job->arena};
  gap_count gaps = {"ambiguous-action", 0};
  for (uint32_t i = 0; i < machine->transitions.count; i++) {
    const transition *step = &machine->transitions.items[i];
    if (step->guard || step->condition || !*step->action)
      continue;
    uint32_t first = i;
    key.size = 0;
    buffer_format(&key, "%u %s", step->from, step->action);
    TRY(buffer_status(&key));
    TRY(map_intern(&actions, (slice){key.bytes, key.size}, &first));
    if (first != i && gap_is_named(reach->job, &gaps))
      note_about(
          reach->job, gaps.kind, step->where,
          ABOUT({"transition", step->action, machine->states.items[step->from].name}),
          "'%s' leaves the state '%s' by two transitions without guards, so a test cannot choose "
          "between them",
          step->action, machine->states.items[step->from].name);
  }
  return CM_OK;
}

cm_status machine_check(const request *request) {
  reachability reach;
  TRY(reachability_open(request, &reach));
  TRY(check_usage(request->job, reach.machine));
  TRY(machine_remark(request));
  TRY(reachability_explore(&reach));
  TRY(reachability_report(&reach));
  check_sinks(&reach);
  TRY(check_traps(&reach));
  return check_choices(&reach);
}
