#include "kernel/machine/mutants.h"

#include "kernel/machine/fault_domain.h"

/* A step of a test. */
typedef struct occurrence {
  uint32_t test, step;
} occurrence;

typedef struct mutation_run {
  const machine *machine;
  arena *arena;
  const fault_domain *d;
  const suite *tests;
  size_t *first_occurrence; /* for each move, and one more */
  occurrence *occurrences;  /* by move, then in the suite's order */
  measure outputs, transfers;
  coverage *found;
} mutation_run;

/* Counts each move's occurrences; or, with room for them, files each at its move's mark. */
static void visit_occurrences(mutation_run *t, size_t *marks) {
  const mealy *m = &t->d->whole;
  for (uint32_t number = 0; number < t->tests->tests.count; number++) {
    const test *walk = &t->tests->tests.items[number];
    if (!walks_from_start(t->d, t->machine, walk))
      continue;
    for (uint32_t step = 0, state = 0; step < walk->step_count; step++) {
      uint32_t move = move_index(m, state, t->d->input_of[walk->steps[step]]);
      if (t->occurrences)
        t->occurrences[marks[move]] = (occurrence){number, step};
      marks[move]++;
      state = m->moves[move].next;
    }
  }
}

static cm_status index_occurrences(mutation_run *t) {
  size_t moves = move_count(&t->d->whole);
  ALLOC(t->arena, t->first_occurrence, moves + 2);
  visit_occurrences(t, t->first_occurrence + 2);
  for (size_t move = 2; move < moves + 2; move++)
    t->first_occurrence[move] += t->first_occurrence[move - 1];
  ALLOC(t->arena, t->occurrences, t->first_occurrence[moves + 1]);
  visit_occurrences(t, t->first_occurrence + 1);
  return CM_OK;
}

/* The first test that notices `mutated` leading to `wrong`, or NO_INDEX. The faulty machine runs
   only from an occurrence of that move until it is back in the model's state. */
static uint32_t first_to_kill(const mutation_run *t, uint32_t mutated, uint32_t wrong) {
  const mealy *m = &t->d->whole;
  occurrence done = {0, 0};
  for (size_t p = t->first_occurrence[mutated]; p < t->first_occurrence[mutated + 1]; p++) {
    occurrence at = t->occurrences[p];
    if (at.test == done.test && at.step < done.step)
      continue;
    const test *walk = &t->tests->tests.items[at.test];
    uint32_t right = m->moves[mutated].next, actual = wrong;
    for (at.step++; at.step < walk->step_count && actual != right; at.step++) {
      uint32_t input = t->d->input_of[walk->steps[at.step]], taken = move_index(m, actual, input);
      move expected = mealy_step(m, right, input);
      if (m->moves[taken].output != expected.output)
        return at.test;
      right = expected.next;
      actual = taken == mutated ? wrong : m->moves[taken].next;
    }
    done = at;
  }
  return NO_INDEX;
}

static cm_status report(mutation_run *t, uint32_t move, const char *fault) {
  const char *text = transition_text(t->arena, t->machine, t->d->whole.transition[move]);
  NEED(fault && text);
  return coverage_add(t->found, FINDING_MISSING, "%s: no test would notice %s", text, fault);
}

static cm_status judge_move(mutation_run *t, uint32_t move) {
  const mealy *m = &t->d->whole;
  bool taken = t->first_occurrence[move] < t->first_occurrence[move + 1];
  uint32_t unnoticed = 0, example = 0;
  t->outputs.total++;
  if (taken) {
    t->outputs.covered++;
    t->outputs.gains[t->occurrences[t->first_occurrence[move]].test]++;
  }
  for (uint32_t wrong = m->states; wrong-- > 0;) {
    if (t->d->class_of[wrong] == t->d->class_of[m->moves[move].next])
      continue;
    uint32_t test = first_to_kill(t, move, wrong);
    t->transfers.total++;
    if (test == NO_INDEX) {
      unnoticed++;
      example = wrong;
    } else {
      t->transfers.covered++;
      t->transfers.gains[test]++;
    }
  }
  if (taken && !unnoticed)
    return CM_OK;
  if (!coverage_lists(t->found, FINDING_MISSING)) {
    t->found->counts[FINDING_MISSING]++;
    return CM_OK;
  }
  if (!taken)
    return report(t, move, "any fault, since none takes it");
  const char *name = t->machine->states.items[m->origin[example]].name;
  return report(t, move,
                unnoticed == 1 ? text_format(t->arena, "it leading to '%s'", name)
                               : text_format(t->arena, "it leading to '%s' or %u other state%s",
                                             name, unnoticed - 1, plural(unnoticed - 1)));
}

cm_status judge_single_faults(const request *request, const suite *tests, coverage *found) {
  bool promised = !found->all_measures;
  fault_domain domain, *d = &domain;
  mutation_run t = {&request->model->machine,
                    arena_child(request->job->arena),
                    d,
                    tests,
                    .found = found,
                    .outputs = {"output faults", .promised = promised},
                    .transfers = {"transfer faults", .promised = promised}};
  NEED(t.arena);
  request->job->muted += !promised;
  cm_status opened = fault_domain_open(request, t.arena, d);
  request->job->muted -= !promised;
  if (opened != CM_OK)
    return promised || (opened != CM_INVALID && opened != CM_OVER_LIMIT) ? opened : CM_OK;
  ALLOC(found->arena, t.outputs.gains, tests->tests.count);
  ALLOC(found->arena, t.transfers.gains, tests->tests.count);
  TRY(index_occurrences(&t));
  for (uint32_t state = 0; state < d->whole.states; state++) {
    for (uint32_t input = 0; input < d->whole.inputs; input++)
      TRY(judge_move(&t, move_index(&d->whole, state, input)));
    TRY(progress(request->job, "trying faults", (double)state / d->whole.states));
  }
  PUSH(found->arena, found->measures, t.outputs);
  PUSH(found->arena, found->measures, t.transfers);
  arena_free(t.arena);
  return CM_OK;
}
