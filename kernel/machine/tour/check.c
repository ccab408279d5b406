/* What `check` finds in a machine. */
#include "base/bits.h"
#include "kernel/machine/tour/goals.h"
#include "kernel/suite/strategies.h"
#include "model/term.h"

/* A bit for each token, function, variable or counter. */
typedef struct usage {
  uint64_t *tokens, *functions, *variables, *read, *set;
} usage;

static void note_call(const call *made, usage *used) {
  bit_set(made->function ? used->functions : used->tokens, made->callee);
  for (size_t i = 0; i < made->arguments.count; i++) {
    term_mark(&made->arguments.items[i], TERM_VARIABLE, used->variables);
    term_mark(&made->arguments.items[i], TERM_COUNTER, used->read);
  }
}

/* A counter's own updates do not count as reading it. */
static void note_update(const command *update, usage *used) {
  bool was_read = bit_get(used->read, update->counter);
  bit_set(used->set, update->counter);
  term_mark(update->value, TERM_VARIABLE, used->variables);
  term_mark(update->value, TERM_COUNTER, used->read);
  if (!was_read)
    bit_clear(used->read, update->counter);
}

static cm_status find_usage(arena *arena, const machine *machine, usage *used) {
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
static void check_counters(job *job, const machine *machine, const usage *used) {
  for (size_t i = 0; i < machine->counters.count; i++) {
    const counter *count = &machine->counters.items[i];
    nearest guess = {.wanted = slice_of(count->name)};
    if (!bit_get(used->read, i)) {
      note(job, "unread-counter", count->where, "nothing reads the counter '%s'", count->name);
    } else if (!bit_get(used->set, i)) {
      for (size_t j = 0; j < machine->counters.count; j++)
        if (bit_get(used->set, j))
          nearest_offer(&guess, machine->counters.items[j].name);
      warn(job, "unset-counter", count->where,
           "the counter '%s' is read, but no transition sets it%s", count->name,
           nearest_hint(job->arena, &guess));
    }
  }
}

static cm_status check_usage(job *job, const machine *machine) {
  usage used;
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

/* With exits, the survey has named these already. */
static void check_sinks(const atlas *land) {
  gap_count gaps = {"dead-end", "states", 0};
  for (size_t i = 0; !land->has_exits && i < land->machine->states.count; i++)
    if (land->of_states[i] != STANDING_UNREACHED &&
        land->states.first_out[i] == land->states.first_out[i + 1] && gap_is_named(&gaps))
      warn(land->job, gaps.kind, land->machine->states.items[i].where,
           "no transition leaves the state '%s'; add one, or make it an exit",
           land->machine->states.items[i].name);
  gaps_close(land->job, &gaps);
}

/* A state that tests pass through, but in which some counters or data leave no way to an exit. */
static cm_status check_traps(const atlas *land) {
  const graph *places = &land->situations;
  arena *arena = land->job->arena;
  bool *told;
  ALLOC(arena, told, land->machine->states.count);
  gap_count gaps = {"trap", "states", 0};
  for (size_t i = 0; !is_cut(&land->cut) && i < places->by_depth.count; i++) {
    const node *place = &places->nodes.items[places->by_depth.items[i]];
    if (place->to_end != FAR || told[place->state] ||
        land->of_states[place->state] < STANDING_TOO_LONG ||
        places->nodes.items[places->arcs.items[place->way_in].from].to_end == FAR)
      continue;
    told[place->state] = true;
    if (!gap_is_named(&gaps))
      break;
    index_list steps = {0};
    buffer path = {.arena = arena};
    TRY(append_way_in(arena, places, places->by_depth.items[i], &steps));
    for (size_t j = 0; j < steps.count; j++)
      steps.items[j] = places->arcs.items[steps.items[j]].transition;
    put_path(&path, land->machine, steps.items, steps.count);
    NEED(buffer_string(&path));
    note(land->job, gaps.kind, land->machine->states.items[place->state].where,
         "after '%s', the guards can leave no way to an exit", path.bytes);
  }
  return CM_OK;
}

/* Two unguarded transitions for one action: the system under test, not the test, picks one. */
static cm_status check_choices(const atlas *land) {
  const machine *machine = land->machine;
  map actions = {.arena = land->job->arena};
  buffer key = {.arena = land->job->arena};
  gap_count gaps = {"ambiguous-action", "transitions", 0};
  for (uint32_t i = 0; i < machine->transitions.count; i++) {
    const transition *step = &machine->transitions.items[i];
    if (step->guard || !*step->action)
      continue;
    uint32_t first = i;
    key.size = 0;
    buffer_format(&key, "%u %s", step->from, step->action);
    TRY(buffer_status(&key));
    TRY(map_intern(&actions, (slice){key.bytes, key.size}, &first));
    if (first != i && gap_is_named(&gaps))
      note(land->job, gaps.kind, step->where,
           "'%s' leaves the state '%s' by two transitions without guards, so a test cannot choose "
           "between them",
           step->action, machine->states.items[step->from].name);
  }
  return CM_OK;
}

cm_status machine_check(const request *request) {
  atlas land;
  TRY(atlas_open(request, &land));
  TRY(check_usage(request->job, land.machine));
  TRY(machine_remark(request));
  TRY(atlas_survey(&land));
  TRY(atlas_report(&land));
  check_sinks(&land);
  TRY(check_traps(&land));
  return check_choices(&land);
}
