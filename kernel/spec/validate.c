/* What makes a spec unusable for every command. */
#include "base/random.h"
#include "kernel/logic/conflict.h"
#include "kernel/spec/rules.h"
#include "kernel/spec/strategies.h"

/* Starting a solver takes longer than a small job, and 64 random rules often show enough. */
static cm_status try_random_rules(arena *arena, const rule_space *space, uint64_t **words) {
  rng random = rng_stream(0, 0);
  ALLOC(arena, *words, space->logic.gates.count);
  for (size_t i = 0; i < space->variables.count; i++)
    (*words)[wire_gate(space->variables.items[i])] = rng_next(&random);
  circuit_evaluate(&space->logic, *words);
  return CM_OK;
}

static cm_status report_hand_test(job *job, arena *arena, solver *sat, const spec *spec,
                                  const hand_test *written, wire condition) {
  index_list culprits;
  const char *labels;
  TRY(find_conflict(arena, sat, &spec->constraints, &condition, 1, &culprits));
  NEED(labels = conflict_labels(arena, &spec->constraints, &culprits));
  if (culprits.count == 0)
    send_error_of_kind(job, "impossible-test", written->where,
                       "no rule meets the condition of test %s; change it", written->name);
  else
    send_error_of_kind(job, "impossible-test", written->where,
                       "test %s cannot keep %s; change the test or the constraint%s", written->name,
                       labels, plural(culprits.count));
  return CM_OK;
}

static cm_status check_hand_tests(job *job, arena *arena, const rule_space *space,
                                  const wire *conditions, const uint64_t *words) {
  const spec *spec = space->spec;
  solver *sat = NULL;
  cm_status status = CM_OK;
  for (size_t i = 0; i < spec->hand_tests.count; i++) {
    bool possible;
    if (wire_word(words, spec->valid) & wire_word(words, conditions[i]))
      continue;
    if (!sat)
      TRY(solver_open(job, arena, &space->logic, &sat));
    TRY(solver_solve(sat, (wire[]){spec->valid, conditions[i]}, 2, &possible));
    if (!possible) {
      TRY(report_hand_test(job, arena, sat, spec, &spec->hand_tests.items[i], conditions[i]));
      status = CM_INVALID;
    }
  }
  return status;
}

cm_status spec_validate(const request *request) {
  const spec *spec = &request->model->spec;
  job *job = request->job;
  location file = {.source = request->model->source};
  if (spec->causes.count == 0)
    return invalid(job, file,
                   "the spec has no causes; declare one as 'cause NAME', or compare an input");
  if (spec->effects.count == 0)
    return invalid(job, file, "the spec has no effects; declare one as 'effect NAME'");
  arena *scratch;
  rule_space space;
  wire *conditions;
  uint64_t *words;
  NEED(scratch = arena_child(job->arena));
  TRY(rule_space_open(scratch, spec, false, &space));
  TRY(rule_space_add_tests(scratch, &space, &conditions));
  TRY(try_random_rules(scratch, &space, &words));
  if (!wire_word(words, spec->valid))
    TRY(require_consistent(job, &spec->logic, WIRE_TRUE, &spec->constraints));
  TRY(check_hand_tests(job, scratch, &space, conditions, words));
  arena_free(scratch);
  return CM_OK;
}
