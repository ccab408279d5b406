/* A greedy independent fault set, as Akers, Joseph and Krishnamurthy have it for circuits. */
#include "kernel/spec/slip/lower_bound.h"

#include "base/phase.h"
#include "base/sort.h"
#include "kernel/spec/slip/knobs.h"
#include "kernel/spec/slip/miter.h"

typedef struct independent_set {
  const simulated_suite *tests;
  slip_miter miter;
  wire any;             /* of its faults is revealed */
  bool *reveals_member; /* for each test */
  size_t count;
} independent_set;

/* The slips by how few tests reveal them, each as that number and then its own. */
static cm_status list_rarest_first(arena *arena, const slip_list *list, const uint64_t *wanted,
                                   const simulated_suite *tests, uint64_t **ranked) {
  ALLOC(arena, *ranked, list->slips.count);
  for (size_t fault = 0; fault < list->slips.count; fault++)
    (*ranked)[fault] = bit_get(wanted, fault) ? fault : UINT64_MAX;
  for (size_t test = 0; test < tests->count; test++)
    for (size_t word = 0; word < list->slip_words; word++)
      FOR_EACH_LANE (bit, tests->items[test].signature[word] & wanted[word])
        (*ranked)[word * WORD_BITS + bit] += UINT64_C(1) << 32;
  sort_words(*ranked, list->slips.count);
  return CM_OK;
}

static bool is_known_to_share(const independent_set *set, size_t fault) {
  for (size_t test = 0; test < set->tests->count; test++)
    if (set->reveals_member[test] && bit_get(set->tests->items[test].signature, fault))
      return true;
  return false;
}

static cm_status try_to_add(independent_set *set, size_t fault, int64_t *steps, uint64_t *budget) {
  symbolic *encoding = &set->miter.encoding;
  uint64_t given = MIN(*budget, BOUND_BUDGET_PER_FAULT), left = given;
  answer found;
  wire revealed;
  TRY(fault_revealed(&set->miter, fault, &revealed));
  TRY(symbolic_try(encoding, (wire[]){revealed, set->any}, 2, &left, steps, &found));
  *budget -= given - left;
  if (found != ANSWER_NO)
    return CM_OK;
  set->any = circuit_or(&encoding->logic, set->any, revealed);
  set->count++;
  for (size_t test = 0; test < set->tests->count; test++)
    set->reveals_member[test] |= bit_get(set->tests->items[test].signature, fault);
  return CM_OK;
}

cm_status count_independent_slips(job *job, const slip_list *list, const uint64_t *wanted,
                                  const simulated_suite *tests, size_t *count) {
  phase timed = phase_begin(job, "independent faults");
  independent_set set = {tests, .any = WIRE_FALSE};
  uint64_t *ranked, budget = BOUND_BUDGET;
  arena *scratch;
  int64_t *steps;
  NEED(scratch = arena_child(job->arena));
  ALLOC(scratch, steps, list->flow.inputs.count);
  ALLOC(scratch, set.reveals_member, tests->count);
  TRY(list_rarest_first(scratch, list, wanted, tests, &ranked));
  TRY(slip_miter_open(job, scratch, list, &set.miter));
  for (size_t i = 0; i < list->slips.count && ranked[i] != UINT64_MAX && budget; i++)
    if (!is_known_to_share(&set, (uint32_t)ranked[i]))
      TRY(try_to_add(&set, (uint32_t)ranked[i], steps, &budget));
  *count = set.count;
  arena_free(scratch);
  phase_end(&timed, BOUND_BUDGET - budget, "%zu", set.count);
  return CM_OK;
}
