/* Random specs with values, against trying every input. */
#include "kernel/spec/computed/abstraction/abstraction.h"
#include "model/test_values.h"
#include "tests/support/harness.h"
#include "tests/support/random_rules.h"

static const char *const result_names[RULE_RESULTS] = {"e", "f", "grade", "amount"};
static const char *const input_names[RULE_INPUTS] = {"x", "y", "z", "kind", "a", "b"};

typedef struct twin {
  harness *bench;
  random_rules rules;
  int64_t steps[RULE_POINTS][RULE_INPUTS];
  rules_outcome outcomes[RULE_POINTS];
  size_t valid;
  spec_abstraction view;
  uint64_t causes[RULE_POINTS]; /* a bit for each cause of the abstraction */
} twin;

static twin *open_twin(harness *bench, uint64_t seed, rules_recipe recipe) {
  twin *both = arena_alloc(bench->arena, 1, sizeof *both);
  both->bench = bench;
  both->rules = make_random_rules(bench->arena, seed, recipe);
  for (size_t i = 0; i < RULE_POINTS; i++) {
    rules_point(i, both->steps[i]);
    both->outcomes[i] = evaluate_rules_at(&both->rules, both->steps[i]);
    both->valid += outcome_is_valid(&both->outcomes[i]);
  }
  if (harness_load(bench, "m.ceg", both->rules.text) != CM_OK)
    fail_msg("%s%s", both->rules.text, harness_messages(bench));
  return both;
}

static rules_recipe recipe_of(uint64_t seed) { return (rules_recipe){seed % 3 == 0, seed % 2, 0}; }

#define expect(both, holds)                                          \
  ((holds) ? (void)0                                                 \
           : (void)(fail_msg("%s\n%s%s", #holds, (both)->rules.text, \
                             harness_messages((both)->bench))))

static int64_t result_step(const dataflow *flow, size_t result, rational value) {
  const value_domain *domain = flow->nodes.items[flow->results.items[result].node].domain;
  int64_t step;
  if (rational_failed(value))
    return NO_VALUE;
  if (result != 2)
    return (int64_t)rational_round(value, result == 3).numerator;
  assert_true(domain_step(domain, value, &step));
  return step;
}

static void results_and_validity_agree_on_every_input(void **state) {
  for (uint64_t seed = 0; seed < 40; seed++) {
    twin *both = open_twin(*state, seed, recipe_of(seed));
    const dataflow *flow = both->bench->model->spec.flow;
    rational *values = arena_alloc(both->bench->arena, evaluation_size(flow), sizeof *values);
    for (size_t i = 0; i < RULE_POINTS; i++) {
      dataflow_evaluate_steps(flow, both->steps[i], values);
      expect(both, value_holds(values[flow->valid]) == outcome_is_valid(&both->outcomes[i]));
      for (size_t r = 0; r < RULE_RESULTS && outcome_is_valid(&both->outcomes[i]); r++)
        expect(both, result_step(flow, r, values[flow->results.items[r].node]) ==
                         both->outcomes[i].results[r]);
    }
  }
}

/* ---- Findings ---- */

#define tells(both, ...) \
  (strstr(harness_messages((both)->bench), text_format((both)->bench->arena, __VA_ARGS__)) != NULL)

static bool some_valid_has(const twin *both, size_t result, int64_t low, int64_t high) {
  for (size_t i = 0; i < RULE_POINTS; i++)
    if (outcome_is_valid(&both->outcomes[i]) && both->outcomes[i].results[result] >= low &&
        both->outcomes[i].results[result] <= high)
      return true;
  return false;
}

static void compare_hazards(twin *both, bool flawed) {
  bool conflict = false, divides = false;
  for (const rules_outcome *each = both->outcomes; each < both->outcomes + RULE_POINTS; each++) {
    conflict |= each->allowed && each->conflict;
    divides |= each->allowed && each->divides_by_zero;
  }
  expect(both, tells(both, "[division-by-zero]") == divides);
  expect(both, divides || tells(both, "[conflict]") == conflict);
  for (size_t r = 2; r < RULE_RESULTS; r++)
    expect(both, tells(both, "%s gets no value", result_names[r]) ==
                     some_valid_has(both, r, NO_VALUE, NO_VALUE));
  expect(both,
         tells(both, "[out-of-range]") == (flawed && (some_valid_has(both, 3, NO_VALUE + 1, -21) ||
                                                      some_valid_has(both, 3, 61, INT64_MAX))));
}

static void compare_results(twin *both) {
  static const char *const grades[] = {"low", "middle", "high"};
  for (size_t r = 0; r < 2; r++) {
    expect(both,
           tells(both, " %s never happens", result_names[r]) == !some_valid_has(both, r, 1, 1));
    expect(both,
           tells(both, " %s always happens", result_names[r]) == !some_valid_has(both, r, 0, 0));
  }
  for (int64_t i = 0; i < 3 && !tells(both, "grade is always"); i++)
    expect(both, tells(both, "grade is never %s", grades[i]) == !some_valid_has(both, 2, i, i));
}

static void compare_dead_rules(twin *both) {
  uint32_t applying = 0;
  for (const rules_outcome *each = both->outcomes; each < both->outcomes + RULE_POINTS; each++)
    for (size_t r = 0; r < RULE_RESULTS && each->allowed; r++)
      applying |= each->givers[r];
  for (size_t i = 0; i < random_rule_count(&both->rules); i++) {
    const char *label = text_format(both->bench->arena, "L%zu", i);
    bool dead = tells(both, " %s never applies", label);
    expect(both, applying >> i & 1 ? !dead : dead || tells(both, " %s gives", label));
  }
}

static bool input_matters(const twin *both, size_t input) {
  for (size_t i = 0; i < RULE_POINTS; i++)
    for (size_t end = 0; end < 2 && outcome_is_valid(&both->outcomes[i]); end++) {
      int64_t steps[RULE_INPUTS];
      memcpy(steps, both->steps[i], sizeof steps);
      steps[input] = both->steps[end ? RULE_POINTS - 1 : 0][input];
      rules_outcome changed = evaluate_rules_at(&both->rules, steps);
      if (memcmp(changed.results, both->outcomes[i].results, sizeof changed.results) != 0)
        return true;
    }
  return false;
}

static void findings_are_just_those_that_some_input_shows(void **state) {
  for (uint64_t seed = 0; seed < 60; seed++) {
    rules_recipe recipe = recipe_of(seed);
    twin *both = open_twin(*state, seed, recipe);
    cm_status status = cm_check(both->bench->handle, both->bench->model);
    expect(both, status == CM_OK || status == CM_NEGATIVE);
    if (tells(both, "warning: it is not known")) {
      expect(both, recipe.products);
      continue;
    }
    compare_hazards(both, recipe.flawed);
    if (both->valid)
      compare_results(both);
    if (recipe.flawed)
      continue;
    compare_dead_rules(both);
    /* The constraint always reads `a`, and may read others, which are then not called idle. */
    for (size_t i = 0; i < RULE_INPUTS; i++)
      if (tells(both, " %s changes no result", input_names[i]))
        expect(both, !input_matters(both, i));
    expect(both, tells(both, " b changes no result") == !input_matters(both, 5) ||
                     strstr(both->rules.text, "require a or b"));
  }
}

/* ---- Counts and strategies ---- */

/* NULL if there is no valid input, or the solver leaves something open. */
static twin *open_abstraction(harness *bench, uint64_t seed) {
  twin *both = open_twin(bench, seed, recipe_of(seed));
  harness_set(bench, "allow=conflict");
  assert_ok(spec_abstraction_open(&bench->request, bench->arena, NULL, &both->view));
  const dataflow *flow = &both->view.ask.flow;
  rational *values = arena_alloc(bench->arena, evaluation_size(flow), sizeof *values);
  for (size_t i = 0; i < RULE_POINTS; i++) {
    dataflow_evaluate_steps(flow, both->steps[i], values);
    for (size_t k = 0; k < both->view.model.spec.causes.count; k++) {
      claim meaning = both->view.meanings[k];
      both->causes[i] |=
          (uint64_t)(value_holds(values[claim_node(meaning)]) != claim_denies(meaning)) << k;
    }
  }
  return both->valid && !tells(both, "[unsettled]") ? both : NULL;
}

static size_t count_combinations(const twin *both, size_t result, int64_t value) {
  map seen = {.arena = both->bench->arena};
  for (size_t i = 0; i < RULE_POINTS; i++)
    if (outcome_is_valid(&both->outcomes[i]) &&
        (result == RULE_RESULTS || both->outcomes[i].results[result] == value))
      assert_ok(map_intern(&seen, (slice){(const char *)&both->causes[i], sizeof(uint64_t)},
                           &(uint32_t){0}));
  return seen.count;
}

/* Checks that the test is valid and right, and returns the number of its input. */
static size_t point_of(const twin *both, const test *made) {
  const request *request = &both->bench->request;
  int64_t steps[RULE_INPUTS];
  size_t point = 0;
  test_get_steps(request, made, steps, NULL);
  while (memcmp(steps, both->steps[point], sizeof steps) != 0)
    assert_true(++point < RULE_POINTS);
  expect(both, outcome_is_valid(&both->outcomes[point]));
  for (size_t r = 0; r < RULE_RESULTS; r++)
    expect(both, result_step(request->model->spec.flow, r,
                             test_get_value(request, made, RULE_INPUTS + r)) ==
                     both->outcomes[point].results[r]);
  return point;
}

static void count_and_full_have_each_combination_that_real_inputs_give(void **state) {
  harness *bench = *state;
  for (uint64_t seed = 0; seed < 30; seed++) {
    twin *both = open_abstraction(bench, seed);
    if (!both)
      continue;
    const char *counted = harness_count(bench, "format=json");
    size_t valid = count_combinations(both, RULE_RESULTS, 0);
    assert_contains(counted, text_format(bench->arena, "\"valid\": \"%zu\"", valid));
    assert_contains(counted,
                    text_format(bench->arena, "\"e\": \"%zu\"", count_combinations(both, 0, 1)));
    suite tests = harness_suite(bench, "strategy=full");
    map seen = {.arena = bench->arena};
    for (size_t i = 0; i < tests.tests.count; i++)
      assert_ok(
          map_intern(&seen,
                     (slice){(const char *)&both->causes[point_of(both, &tests.tests.items[i])],
                             sizeof(uint64_t)},
                     &(uint32_t){0}));
    expect(both, tests.tests.count == valid && seen.count == valid);
  }
}

static bool span_holds(const twin *both, const char *span, size_t input, int64_t step) {
  for (slice rest = slice_of(span), item; slice_split(&rest, ',', &item);) {
    item = slice_trim(item);
    const char *dots = memmem(item.start, item.size, "..", 2);
    slice low = {item.start, dots ? (size_t)(dots - item.start) : item.size};
    slice high = dots ? (slice){dots + 2, item.size - low.size - 2} : low;
    rational value = domain_value(input_domain(both->view.ask.model, input), step);
    if (input == 3 ? *item.start == "pqr"[step]
                   : rational_compare(value, rational_from_text(low)) >= 0 &&
                         rational_compare(value, rational_from_text(high)) <= 0)
      return true;
  }
  return false;
}

/* By what a reader of the table sees. */
static bool falls_under(const twin *both, size_t point, const test *rule, size_t own) {
  for (size_t i = 0; i < RULE_INPUTS; i++)
    if (!rule->any[i] &&
        (rule->spans[i] ? !span_holds(both, rule->spans[i], i, both->steps[point][i])
                        : both->steps[point][i] != both->steps[own][i]))
      return false;
  for (size_t i = 0; i < rule->comparison_count; i++)
    if (rule->comparisons[i].entry ==
        "10"[both->causes[point] >> (both->view.first_general + i) & 1])
      return false;
  return true;
}

static void check_merged_table(twin *both, const char *options, bool is_partition) {
  suite rules = harness_suite(both->bench, options);
  size_t under[RULE_POINTS] = {0};
  for (size_t k = 0; k < rules.tests.count; k++) {
    const test *rule = &rules.tests.items[k];
    size_t own = point_of(both, rule);
    for (size_t i = 0; i < RULE_POINTS; i++) {
      if (!falls_under(both, i, rule, own))
        continue;
      under[i]++;
      expect(both, outcome_is_valid(&both->outcomes[i]) || !is_partition);
      for (size_t r = 0; r < RULE_RESULTS && outcome_is_valid(&both->outcomes[i]); r++)
        expect(both, rule->spans[RULE_INPUTS + r] ||
                         both->outcomes[i].results[r] == both->outcomes[own].results[r]);
    }
  }
  for (size_t i = 0; i < RULE_POINTS; i++)
    expect(both,
           !outcome_is_valid(&both->outcomes[i]) || (is_partition ? under[i] == 1 : under[i] > 0));
}

static void merged_rules_stand_for_every_valid_input_with_its_results(void **state) {
  for (uint64_t seed = 100; seed < 116; seed++) {
    twin *both = open_abstraction(*state, seed);
    if (both) {
      check_merged_table(both, "strategy=bubble", true);
      check_merged_table(both, "strategy=merge effort=0", false);
    }
  }
}

static void tway_has_every_pair_of_causes_and_myers_is_right(void **state) {
  for (uint64_t seed = 200; seed < 216; seed++) {
    twin *both = open_abstraction(*state, seed);
    if (!both)
      continue;
    suite tests = harness_suite(both->bench, "strategy=tway effort=0");
    size_t width = both->view.model.spec.causes.count;
    uint64_t met[64][2][2] = {0}; /* for a cause and its value, those that are false and true */
    for (size_t i = 0; i < tests.tests.count; i++)
      for (uint64_t bits = both->causes[point_of(both, &tests.tests.items[i])], k = 0; k < width;
           k++) {
        met[k][bits >> k & 1][0] |= ~bits;
        met[k][bits >> k & 1][1] |= bits;
      }
    for (size_t i = 0; i < RULE_POINTS; i++)
      for (uint64_t bits = both->causes[i], k = 0;
           k < width && outcome_is_valid(&both->outcomes[i]); k++)
        expect(both, !(~bits & ~met[k][bits >> k & 1][0]) && !(bits & ~met[k][bits >> k & 1][1]));
    tests = harness_suite(both->bench, "strategy=myers");
    for (size_t i = 0; i < tests.tests.count; i++)
      point_of(both, &tests.tests.items[i]);
  }
}

static void saved_suite_keeps_its_promise_and_falls_short_without_a_test(void **state) {
  static const char *const strategies[] = {"full", "bubble", "merge"};
  harness *bench = *state;
  for (uint64_t seed = 300; seed < 312; seed++) {
    twin *both = open_abstraction(bench, seed);
    if (!both)
      continue;
    const char *options = text_format(bench->arena, "strategy=%s effort=0 format=%s",
                                      strategies[seed % 3], seed % 4 < 2 ? "csv" : "jsonl");
    const char *name = seed % 4 < 2 ? "s.csv" : "s.jsonl";
    char *saved = text_copy(bench->arena, slice_of(harness_generate(bench, options)));
    expect(both, cm_coverage(bench->handle, bench->model, harness_file(bench, name, saved), NULL) ==
                     CM_OK);
    saved[strlen(saved) - 1] = '\0';
    strrchr(saved, '\n')[1] = '\0';
    expect(both, cm_coverage(bench->handle, bench->model, harness_file(bench, name, saved), NULL) ==
                     CM_NEGATIVE);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      HARNESS_TEST(results_and_validity_agree_on_every_input),
      HARNESS_TEST(findings_are_just_those_that_some_input_shows),
      HARNESS_TEST(count_and_full_have_each_combination_that_real_inputs_give),
      HARNESS_TEST(merged_rules_stand_for_every_valid_input_with_its_results),
      HARNESS_TEST(tway_has_every_pair_of_causes_and_myers_is_right),
      HARNESS_TEST(saved_suite_keeps_its_promise_and_falls_short_without_a_test),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
