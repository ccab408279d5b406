#include "kernel/machine/verify.h"

#include "base/bits.h"
#include "model/term.h"

typedef struct walk_check {
  valuation now;
  const layout *columns;
  cell *values;
  adjacency leaving; /* if there are refusals */
  uint32_t start;
  uint64_t *uses, *given; /* the variables of each transition; those of the test at hand */
  bool needs_exit;
  uint64_t max_length; /* or 0 */
} walk_check;

void test_values_of(const layout *columns, const test *walk, cell *values) {
  for (size_t i = 0; i < columns->count; i++)
    values[i] = column_value(&columns->items[i], walk->cells[i]);
}

/* By the machine's own guards. A condition in words is for the refusal to deny. */
static bool is_accepted(walk_check *check, const transition *refusal) {
  const transition *steps = check->now.machine->transitions.items;
  for (uint32_t t = check->leaving.first[refusal->from]; t != NO_INDEX; t = check->leaving.next[t])
    if (strcmp(steps[t].action, refusal->action) == 0 &&
        !(steps[t].condition && refusal->condition) &&
        term_truth(&check->now, steps[t].guard) != TRUTH_NO)
      return true;
  return false;
}

/* NULL if there is none. */
static const char *flaw_of(walk_check *check, const test *walk) {
  const machine *machine = check->now.machine;
  size_t words = words_for(machine->variables.count);
  test_values_of(check->columns, walk, check->values);
  valuation_reset(&check->now);
  for (size_t i = 0; i < machine->variables.count; i++)
    (walk->cells[i] == CELL_NONE ? bit_clear : bit_set)(check->given, i);
  for (size_t i = 0; i < machine->requirements.count; i++)
    if (term_truth(&check->now, machine->requirements.items[i].condition) == TRUTH_NO)
      return "its data breaks a requirement";
  uint32_t at = check->start;
  for (size_t i = 0; i < walk->step_count; i++) {
    const transition *step = &machine->transitions.items[walk->steps[i]];
    for (size_t word = 0; word < words; word++)
      if (check->uses[walk->steps[i] * words + word] & ~check->given[word])
        return "it lacks data";
    if (step->from != at || term_truth(&check->now, step->guard) != TRUTH_YES)
      return "it has a step that cannot be taken";
    if (step->refused && (step->to != at || is_accepted(check, step)))
      return "it expects a refusal of what the machine accepts";
    valuation_update(&check->now, step);
    at = step->to;
  }
  if (!walk->step_count || (check->max_length && walk->step_count > check->max_length))
    return "it is empty or too long";
  return check->needs_exit && !machine->states.items[at].exit ? "it ends in no exit" : NULL;
}

cm_status verify_walks(const request *request, const suite *tests, bool must_end) {
  job *job = request->job;
  const machine *machine = &request->model->machine;
  walk_check check = {.now.machine = machine,
                      .columns = request->columns,
                      .needs_exit = must_end && machine_has_exits(machine),
                      .max_length = must_end ? request->settings->max_length : 0};
  TRY(machine_start(job, machine, request->settings->start, &check.start));
  TRY(machine_uses(job->arena, machine, &check.uses));
  if (machine->refusals)
    TRY(adjacency_open(job->arena, machine, false, &check.leaving));
  ALLOC(job->arena, check.values, machine->variables.count);
  check.now.values = check.values;
  ALLOC(job->arena, check.given, words_for(machine->variables.count));
  ALLOC(job->arena, check.now.counters, machine->counters.count);
  for (size_t i = 0; i < tests->tests.count; i++) {
    const char *flaw = flaw_of(&check, &tests->tests.items[i]);
    if (flaw)
      return fail(job, CM_INTERNAL, "test %zu was built wrong: %s", i + 1, flaw);
    TRY(job_poll(job));
  }
  return CM_OK;
}

cm_status adjacency_open(arena *arena, const machine *machine, bool entering, adjacency *lists) {
  ALLOC(arena, lists->first, machine->states.count);
  ALLOC(arena, lists->next, machine->transitions.count);
  memset(lists->first, 0xff, machine->states.count * sizeof *lists->first);
  for (uint32_t i = (uint32_t)machine->transitions.count; i-- > 0;) {
    const transition *step = &machine->transitions.items[i];
    uint32_t *first = &lists->first[entering ? step->to : step->from];
    lists->next[i] = *first;
    *first = i;
  }
  return CM_OK;
}
