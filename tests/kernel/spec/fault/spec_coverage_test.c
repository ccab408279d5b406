#include "kernel/spec/strategies.h"
#include "tests/support/harness.h"
#include "tests/support/random_spec.h"

static const char shipping[] = "cause paid\ncause stocked\ncause gift\neffect ship\n"
                               "if paid and stocked then ship\nR(gift, paid)\n";

static const char *report(harness *bench, const char *options, const char *csv, cm_status status) {
  harness_set(bench, options);
  bench->written.size = 0;
  const char *path = harness_file(bench, "suite.csv", csv);
  assert_int_equal(cm_coverage(bench->handle, bench->model, path, &bench->output), status);
  return buffer_string(&bench->written);
}

static void hole_is_told_as_the_fault_that_slips_through(void **state) {
  harness *bench = *state;
  assert_ok(harness_load(bench, "m.ceg", shipping));
  assert_contains(report(bench, "strategy=mcdc", "stocked,paid,gift\n1,1,0\n1,0,0\n", CM_NEGATIVE),
                  "stocked in 'paid and stocked' stuck at true (R[1], line 5)");
}

static void invalid_wrong_and_needless_tests_are_named(void **state) {
  harness *bench = *state;
  assert_ok(harness_load(bench, "m.ceg", shipping));
  const char *text = report(bench, "strategy=mcdc",
                            "paid,stocked,gift,ship\n0,0,0,0\n1,1,0,\n0,1,0,0\n1,0,0,1\n"
                            "0,1,1,0\n1,,0,0\n",
                            CM_NEGATIVE);
  assert_contains(text, "test 1 (line 2) reveals no fault of its own");
  assert_contains(text, "test 4 (line 5) expects ship, but the spec says otherwise");
  assert_contains(text, "test 5 (line 6) breaks Y[1]: R(gift, paid)");
  assert_contains(text, "test 6 (line 7) has no value for stocked");
  assert_null(strstr(text, "test 2"));
}

static void number_far_from_a_threshold_does_not_test_it(void **state) {
  harness *bench = *state;
  assert_ok(harness_load(bench, "m.ceg", "input age: 0..120\neffect x\nif age >= 18 then x\n"));
  report(bench, "strategy=mcdc", "age\n18\n11\n", CM_OK);
  assert_contains(report(bench, "strategy=mutation", "age\n18\n11\n", CM_NEGATIVE),
                  "'age >= 18' with 17 for 18");
  report(bench, "strategy=mutation", "age\n18\n17\n60\n", CM_OK);
}

static void merged_rule_must_hold_for_all_that_it_stands_for(void **state) {
  harness *bench = *state;
  assert_ok(harness_load(bench, "m.ceg", shipping));
  report(bench, "strategy=merge", "paid,stocked,gift,ship\n0,,,0\n,0,,0\n1,1,,1\n", CM_OK);
  const char *text =
      report(bench, "strategy=merge", "paid,stocked,gift,ship\n0,,,0\n1,,0,0\n", CM_NEGATIVE);
  assert_contains(text, "test 2 (line 3) stands for a rule in which ship happens");
  assert_contains(text, "the rule with paid, gift and no other cause");
}

/* The valid rules that agree with some test on all that it does not leave free. */
static uint64_t count_rules_under(harness *bench, const suite *tests, uint64_t *valid) {
  const spec *spec = &bench->model->spec;
  bool *rule = arena_alloc(bench->arena, spec->causes.count, sizeof *rule);
  bool *gates = arena_alloc(bench->arena, spec->logic.gates.count, sizeof *gates);
  uint64_t covered = 0;
  for (uint64_t bits = 0; bits < UINT64_C(1) << spec->causes.count; bits++) {
    rule_from_bits(spec, bits, rule);
    bool is_valid = evaluate_rule(spec, rule, gates) == NO_INDEX, is_under = false;
    for (size_t i = 0; i < tests->tests.count && !is_under; i++) {
      const test *merged = &tests->tests.items[i];
      is_under = true;
      for (size_t k = 0; k < spec->causes.count; k++)
        is_under &= (merged->any && merged->any[k]) || merged->cells[k] == rule[k];
    }
    *valid += is_valid;
    covered += is_valid && is_under;
  }
  return covered;
}

static void rules_covered_by_part_of_a_table_are_counted_exactly(void **state) {
  harness *bench = *state;
  const char *strategies[] = {"full", "bubble", "merge"};
  for (uint64_t seed = 0; seed < 45; seed++) {
    spec_recipe recipe = {.causes = 7, .effects = 2, .nodes = 1, .constraints = seed % 4};
    assert_ok(harness_load(bench, "m.ceg", random_spec(bench->arena, seed, recipe)));
    const char *strategy = strategies[seed % 3];
    suite tests = harness_suite(bench, text_format(bench->arena, "strategy=%s", strategy));
    tests.tests.count -= tests.tests.count * (seed % 5) / 5;
    coverage found = {.arena = bench->arena};
    uint64_t valid = 0, covered = count_rules_under(bench, &tests, &valid);
    assert_ok(spec_judge_rules(&bench->request, &tests, &found));
    assert_int_equal(found.measures.items[0].covered, covered);
    assert_int_equal(found.measures.items[0].total, valid);
    assert_int_equal(found.findings.count, valid - covered);
  }
}

static void every_suite_keeps_its_promise_when_it_is_read_back(void **state) {
  harness *bench = *state;
  const char *strategies[] = {"full", "bubble", "merge", "mcdc", "mutation", "myers", "tway"};
  const char *formats[] = {"csv", "tsv", "jsonl", "xml"};
  for (uint64_t seed = 0; seed < 3 * COUNT_OF(strategies) * COUNT_OF(formats); seed++) {
    spec_recipe recipe = {.causes = 2, .effects = 2, .constraints = seed % 2, .inputs = seed % 3};
    assert_ok(harness_load(bench, "m.ceg", random_spec(bench->arena, seed, recipe)));
    const char *options =
        text_format(bench->arena, "effort=0 strategy=%s format=%s",
                    strategies[seed % COUNT_OF(strategies)], formats[seed % COUNT_OF(formats)]);
    const char *written = text_copy(bench->arena, slice_of(harness_generate(bench, options)));
    report(bench, "format=table", written, CM_OK);
  }
}

static void one_missing_rule_in_2_to_the_80_is_not_rounded_away(void **state) {
  harness *bench = *state;
  buffer text = {.arena = bench->arena}, csv = {.arena = bench->arena};
  for (size_t i = 0; i < 80; i++) {
    buffer_format(&text, "cause c%zu\nif c%zu then x\n", i, i);
    buffer_format(&csv, "c%zu,", i);
  }
  buffer_text(&text, "effect x\n");
  buffer_text(&csv, "x\n");
  for (size_t i = 0; i < 80; i++) {
    buffer_repeat(&csv, ',', i);
    buffer_char(&csv, '1');
    buffer_repeat(&csv, ',', 80 - i);
    buffer_text(&csv, "1\n");
  }
  assert_ok(harness_load(bench, "m.ceg", buffer_string(&text)));
  assert_contains(report(bench, "strategy=merge", buffer_string(&csv), CM_NEGATIVE),
                  "the rule with no cause at all");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      HARNESS_TEST(hole_is_told_as_the_fault_that_slips_through),
      HARNESS_TEST(invalid_wrong_and_needless_tests_are_named),
      HARNESS_TEST(number_far_from_a_threshold_does_not_test_it),
      HARNESS_TEST(merged_rule_must_hold_for_all_that_it_stands_for),
      HARNESS_TEST(rules_covered_by_part_of_a_table_are_counted_exactly),
      HARNESS_TEST(every_suite_keeps_its_promise_when_it_is_read_back),
      HARNESS_TEST(one_missing_rule_in_2_to_the_80_is_not_rounded_away),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
