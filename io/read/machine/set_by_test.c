#include "io/read/machine/set_by_test.h"

static slice list_of(const char *names) { return names ? slice_of(names) : (slice){0}; }

bool is_set_by_test(const char *names, const char *name) {
  for (slice rest = list_of(names), each; slice_split(&rest, ',', &each);)
    if (slice_is(slice_trim(each), name))
      return true;
  return false;
}

cm_status check_set_by_test(job *job, const char *names, const map *known) {
  for (slice rest = list_of(names), each; slice_split(&rest, ',', &each);)
    if (map_find(known, slice_trim(each)) == NO_INDEX)
      return invalid(job, NOWHERE, "--set-by-test names '%.*s', which no guard or action has",
                     SLICE_ARGS(slice_trim(each)));
  return CM_OK;
}

typedef struct guard_divider {
  arena *arena;
  const machine *machine;
  notation language;
  bool *outside; /* for each counter */
  LIST(const term *) followed, left;
} guard_divider;

static void put_leaf(buffer *out, const void *model, const term *leaf) {
  const machine *machine = model;
  buffer_text(out, leaf->op == TERM_COUNTER    ? machine->counters.items[leaf->number].name
                   : leaf->op == TERM_VARIABLE ? machine->variables.items[leaf->number].name
                                               : leaf->text);
}

static bool reads_outside(const bool *outside, const term *tree) {
  return tree && (tree->op == TERM_COUNTER
                      ? outside[tree->number]
                      : reads_outside(outside, tree->left) || reads_outside(outside, tree->right));
}

static cm_status spread_outside(job *job, const machine *machine, bool *outside) {
  for (bool changed = true; changed;) {
    changed = false;
    for (size_t t = 0; t < machine->transitions.count; t++) {
      const command_list *commands = &machine->transitions.items[t].commands;
      for (size_t i = 0; i < commands->count; i++)
        if (reads_outside(outside, commands->items[i].value) &&
            !outside[commands->items[i].counter])
          changed = outside[commands->items[i].counter] = true;
    }
    TRY(job_poll(job));
  }
  return CM_OK;
}

static cm_status sort_conjuncts(guard_divider *divider, const term *tree) {
  if (tree->op == TERM_AND) {
    TRY(sort_conjuncts(divider, tree->left));
    return sort_conjuncts(divider, tree->right);
  }
  if (reads_outside(divider->outside, tree))
    PUSH(divider->arena, divider->left, tree);
  else
    PUSH(divider->arena, divider->followed, tree);
  return CM_OK;
}

static cm_status divide_guard(guard_divider *divider, transition *step) {
  buffer condition = {.arena = divider->arena}, words = condition;
  divider->followed.count = divider->left.count = 0;
  TRY(sort_conjuncts(divider, step->guard));
  if (step->condition)
    put_premise(&condition, step->condition, true, false);
  for (size_t i = 0; i < divider->left.count; i++) {
    const term *part = divider->left.items[i];
    words.size = 0;
    put_term(&words, &divider->language, divider->machine,
             part->op == TERM_NOT ? part->left : part);
    NEED(buffer_string(&words));
    put_premise(&condition, words.bytes, part->op != TERM_NOT,
                divider->left.count == 1 && !step->condition);
  }
  NEED(step->condition = buffer_string(&condition));
  step->guard = NULL;
  if (divider->followed.count)
    NEED(step->guard =
             guard_conjunction(divider->arena, divider->followed.items, divider->followed.count));
  return CM_OK;
}

cm_status leave_to_tests(job *job, arena *arena, const char *names, const operator_row *operators,
                         machine *machine) {
  guard_divider divider = {arena, machine, .language = {operators, .put_leaf = put_leaf}};
  map known = {.arena = job->arena};
  if (!names)
    return CM_OK;
  ALLOC(job->arena, divider.outside, machine->counters.count);
  for (size_t c = 0; c < machine->counters.count; c++) {
    divider.outside[c] = is_set_by_test(names, machine->counters.items[c].name);
    TRY(map_intern(&known, slice_of(machine->counters.items[c].name), &(uint32_t){0}));
  }
  TRY(check_set_by_test(job, names, &known));
  TRY(spread_outside(job, machine, divider.outside));
  for (size_t c = 0; c < machine->counters.count; c++)
    machine->counters.items[c].set_by_test = divider.outside[c];
  for (size_t t = 0; t < machine->transitions.count; t++)
    if (reads_outside(divider.outside, machine->transitions.items[t].guard))
      TRY(divide_guard(&divider, &machine->transitions.items[t]));
  return CM_OK;
}
