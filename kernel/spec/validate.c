/* What makes a spec unusable for every command. */
#include "base/random.h"
#include "kernel/logic/conflict.h"
#include "kernel/suite/strategies.h"

/* Starting a solver takes longer than a small job, and 64 random rules often show enough. */
static cm_status try_random_rules(arena *arena, const spec *spec, uint64_t **words) {
  rng random = rng_stream(0, 0);
  ALLOC(arena, *words, spec->logic.gates.count);
  for (size_t i = 0; i < spec->causes.count; i++)
    (*words)[wire_gate(cause_wire(i))] = rng_next(&random);
  circuit_evaluate(&spec->logic, *words);
  return CM_OK;
}

static cm_status report_hand_test(job *job, arena *arena, solver *sat, const spec *spec,
                                  const hand_test *written) {
  index_list culprits;
  const char *labels;
  TRY(find_conflict(arena, sat, &spec->constraints, &written->condition, 1, &culprits));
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

static cm_status check_hand_tests(job *job, arena *arena, const spec *spec, const uint64_t *words) {
  solver *sat = NULL;
  cm_status status = CM_OK;
  for (size_t i = 0; i < spec->hand_tests.count; i++) {
    const hand_test *written = &spec->hand_tests.items[i];
    bool possible;
    if (wire_word(words, spec->valid) & wire_word(words, written->condition))
      continue;
    if (!sat)
      TRY(solver_open(job, arena, &spec->logic, &sat));
    TRY(solver_solve(sat, (wire[]){spec->valid, written->condition}, 2, &possible));
    if (!possible) {
      TRY(report_hand_test(job, arena, sat, spec, written));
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
  uint64_t *words;
  NEED(scratch = arena_child(job->arena));
  TRY(try_random_rules(scratch, spec, &words));
  if (!wire_word(words, spec->valid))
    TRY(require_consistent(job, &spec->logic, WIRE_TRUE, &spec->constraints));
  TRY(check_hand_tests(job, scratch, spec, words));
  arena_free(scratch);
  return CM_OK;
}
