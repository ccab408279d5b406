/* The second check of a table's suite. It uses no bit columns: it halves the tests by their inputs,
   as a k-d tree does, and tries on each small group the rules that may still match. */
#include "kernel/spec/decision/verify.h"

#include "base/sort.h"
#include "kernel/spec/decision/strategies.h"
#include "model/test_values.h"

enum { SMALL_GROUP = 4, DEEPEST_HALVING = 96 };

typedef struct table_verifier {
  const request *request;
  const decision_table *table;
  const suite *tests;
  arena *arena;
  int64_t *steps; /* test by test */
  bool *given;
  index_list rules; /* a stack of the lists of all groups at hand */
  index_list matches;
} table_verifier;

static const int64_t *steps_of(const table_verifier *check, uint32_t test) {
  return check->steps + test * check->table->inputs.count;
}

static bool takes_all_but(const table_verifier *check, uint32_t rule, const int64_t *steps,
                          size_t spared) {
  for (size_t i = 0; i < check->table->inputs.count; i++)
    if (i != spared && !step_set_holds(&entry_of(check->table, rule, i)->steps, steps[i]))
      return false;
  return true;
}

static uint64_t rank_at(const table_verifier *check, uint32_t rule) {
  const decision_table *table = check->table;
  return rule < table->rules.count ? rule_rank(table->policy, &table->rules.items[rule].head, rule)
                                   : UINT64_MAX;
}

static uint32_t match_at(const table_verifier *check, size_t place) {
  return place < check->matches.count ? check->matches.items[place]
                                      : (uint32_t)check->table->rules.count;
}

static bool outputs_differ(const table_verifier *check, uint32_t a, uint32_t b) {
  for (size_t i = 0; i < check->table->outputs.count; i++)
    if (!values_equal(output_of(check->table, a, i), output_of(check->table, b, i)))
      return true;
  return false;
}

static bool is_revealed(const table_verifier *check, const cell_slip *slip, const int64_t *steps) {
  uint32_t first = match_at(check, 0), second = match_at(check, 1);
  if (slip->input < check->table->inputs.count &&
      (steps[slip->input] < slip->steps.low || steps[slip->input] > slip->steps.high))
    return false;
  bool may_apply = rank_at(check, slip->rule) <= rank_at(check, first);
  if (slip->kind == CELL_WRONG_OUTPUT)
    return may_apply && takes_all_but(check, slip->rule, steps, SIZE_MAX);
  if (slip_gains(slip))
    return may_apply && takes_all_but(check, slip->rule, steps, slip->input) &&
           outputs_differ(check, slip->rule, first);
  return slip->rule == first && outputs_differ(check, first, second) &&
         (slip->kind != CELL_WRONG_ORDER || second == first + 1);
}

/* What is wrong with the test, given the rules that match it; or NULL. */
static const char *find_flaw(const table_verifier *check, uint32_t test) {
  const decision_table *table = check->table;
  const cell_slip_claim *claim = check->tests->certificate;
  uint32_t first = match_at(check, 0);
  for (size_t i = 0; i < table->inputs.count; i++)
    if (!step_set_holds(&table->inputs.items[i].allowed, steps_of(check, test)[i]))
      return "has a value that is not allowed";
  for (size_t i = 1; i < check->matches.count; i++)
    if (rank_at(check, match_at(check, i)) == rank_at(check, first) &&
        (table->policy == HIT_UNIQUE || outputs_differ(check, first, match_at(check, i))))
      return "has inputs on which rules conflict";
  for (size_t i = 0; i < table->outputs.count; i++)
    if (!values_equal(output_of(table, first, i),
                      test_get_value(check->request, &check->tests->tests.items[test],
                                     table->inputs.count + i)))
      return "expects a wrong result";
  for (uint32_t i = claim->firsts[test]; i < claim->firsts[test + 1]; i++)
    if (!is_revealed(check, &claim->slips[i], steps_of(check, test)))
      return "misses a fault that it is meant to reveal";
  return NULL;
}

static cm_status report_flaw(const table_verifier *check, uint32_t test, const char *flaw) {
  return fail(check->request->job, CM_INTERNAL, "the second check finds that %s %s",
              name_of_test(check->tests, test).text, flaw);
}

/* The rules of its group are on the stack from `from` on. */
static cm_status verify_test(table_verifier *check, uint32_t test, size_t from) {
  check->matches.count = 0;
  for (size_t i = from; i < check->rules.count; i++) {
    uint32_t rule = check->rules.items[i];
    if (check->matches.count > 1 && rank_at(check, rule) > rank_at(check, match_at(check, 0)))
      break;
    if (takes_all_but(check, rule, steps_of(check, test), SIZE_MAX))
      PUSH(check->arena, check->matches, rule);
  }
  const char *flaw = find_flaw(check, test);
  return flaw ? report_flaw(check, test, flaw) : job_poll(check->request->job);
}

static step_interval span_of(const table_verifier *check, const uint32_t *group, size_t count,
                             size_t input) {
  step_interval span = {INT64_MAX, INT64_MIN};
  for (size_t i = 0; i < count; i++) {
    span.low = MIN(span.low, steps_of(check, group[i])[input]);
    span.high = MAX(span.high, steps_of(check, group[i])[input]);
  }
  return span;
}

static cm_status verify_group(table_verifier *check, uint32_t *group, size_t count, size_t from,
                              size_t depth) {
  if (count <= SMALL_GROUP || depth == DEEPEST_HALVING) {
    for (size_t i = 0; i < count; i++)
      TRY(verify_test(check, group[i], from));
    return CM_OK;
  }
  size_t input = depth % check->table->inputs.count, lower = 0, end = check->rules.count;
  step_interval span = span_of(check, group, count, input);
  for (size_t i = 0; i < count; i++) {
    uint32_t test = group[i];
    if (steps_of(check, test)[input] > span.low + (span.high - span.low) / 2)
      continue;
    group[i] = group[lower];
    group[lower++] = test;
  }
  for (size_t size = lower; count > 0; group += size, count -= size, size = count) {
    span = span_of(check, group, size, input);
    for (size_t i = from; i < end; i++) {
      uint32_t rule = check->rules.items[i];
      if (step_sets_meet(&entry_of(check->table, rule, input)->steps, &(step_set){&span, 1, 1}))
        PUSH(check->arena, check->rules, rule);
    }
    TRY(verify_group(check, group, size, end, depth + 1));
    check->rules.count = end;
  }
  return CM_OK;
}

cm_status table_verify_slips(const request *request, const suite *tests) {
  table_verifier check = {request, request->model->spec.table, .tests = tests};
  size_t count = tests->tests.count, inputs = check.table->inputs.count;
  uint32_t *group;
  NEED(check.arena = arena_child(request->job->arena));
  NEED(group = identity_indexes(check.arena, count));
  ALLOC(check.arena, check.steps, count * inputs);
  ALLOC(check.arena, check.given, inputs);
  for (uint32_t test = 0; test < count; test++) {
    test_get_steps(request, &tests->tests.items[test], check.steps + test * inputs, check.given);
    if (memchr(check.given, false, inputs))
      return report_flaw(&check, test, "lacks an input");
  }
  for (uint32_t rule = 0; rule < check.table->rules.count; rule++)
    PUSH(check.arena, check.rules, rule);
  TRY(verify_group(&check, group, count, 0, 0));
  arena_free(check.arena);
  return CM_OK;
}
