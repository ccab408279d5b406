#include "tests/support/harness.h"
#include "tests/support/random_spec.h"

static const char *findings(harness *bench, const char *name, const char *text, cm_status status) {
  assert_ok(harness_load(bench, name, text));
  assert_int_equal(cm_check(bench->handle, bench->model), status);
  return harness_messages(bench);
}

/* On causes a, b and c and effects x and y, from line 6 on. */
static const char *findings_on(harness *bench, const char *lines, cm_status status) {
  const char *text =
      text_format(bench->arena, "cause a\ncause b\ncause c\neffect x\neffect y\n%s", lines);
  return findings(bench, "m.ceg", text, status);
}

static void sound_spec_has_no_finding(void **state) {
  assert_string_equal(findings_on(*state, "if a and b or c then x\nif not x then y\n", CM_OK), "");
}

static void contradiction_names_only_the_constraints_in_it(void **state) {
  const char *told = findings_on(*state, "E(a, b)\nI(b, c)\nR(a, b)\nrequire a\n", CM_INVALID);
  assert_contains(told, "Y[1], Y[3] and Y[4]");
  assert_null(strstr(told, "Y[2]"));
}

static void hand_test_that_no_valid_rule_meets_is_an_error(void **state) {
  const char *told = findings_on(*state, "E(a, b)\ntest both: a and b\n", CM_INVALID);
  assert_contains(told, "m.ceg:7:");
  assert_contains(told, "test both cannot keep Y[1]");
}

static void spec_without_causes_or_effects_is_an_error(void **state) {
  assert_contains(findings(*state, "m.ceg", "effect x\n", CM_INVALID), "no causes");
  assert_contains(findings(*state, "m.ceg", "cause a\n", CM_INVALID), "no effects");
}

static void constant_effect_is_told_with_what_would_change_it(void **state) {
  const char *told =
      findings_on(*state, "O(a, b)\nif a and b and c then x\nif a or b then y\n", CM_NEGATIVE);
  assert_contains(told,
                  "x never happens: it would when a and b and c, but that is ruled out by Y[1]");
  assert_contains(told, "y always happens: it would not when not a and not b");
}

static void gap_is_told_by_the_causes_that_matter(void **state) {
  assert_contains(findings_on(*state, "if a and c or b then x\nif a then y\n", CM_NEGATIVE),
                  "no effect happens when not a and not b;");
}

static void single_effect_leaves_no_gap(void **state) {
  assert_string_equal(findings(*state, "m.ceg", "cause a\neffect x\nif a then x\n", CM_OK), "");
}

static void idle_and_fixed_causes_are_told_apart(void **state) {
  const char *told = findings_on(
      *state, "require c\nif a or a and b then x\nif not a and c then y\n", CM_NEGATIVE);
  assert_contains(told, "b changes no effect");
  assert_contains(told, "c is true in every valid test, because of Y[1]");
}

static void last_of_an_exclusive_group_need_not_be_used(void **state) {
  findings_on(*state, "O(a, b, c)\nif a or b then x\nif not x then y\n", CM_OK);
}

static void conflict_names_both_relations_and_the_inputs(void **state) {
  const char *told = findings_on(
      *state, "if a then x\nif not a then y\nif b and c then y\nM(x, y)\n", CM_NEGATIVE);
  assert_contains(told, "R[1] and R[3] break Y[1] when a and b and c");
  assert_contains(told, "m.ceg:8:1: note: R[3] gives y");
}

static void dead_relation_warns_and_redundancy_only_notes(void **state) {
  const char *lines = "if a or c then x\nif not x then y\nR(b, c)\n"
                      "if a and c then x\nif b and c then y\n";
  const char *told = findings_on(*state, lines, CM_OK);
  assert_contains(told, "no effect changes if R[3] no longer gives x: R[1] on line 6 also does");
  assert_contains(told, "no effect changes without c in 'b and c', given Y[1]");
  lines = text_format(((harness *)*state)->arena, "%sif b and not c then x\n", lines);
  assert_contains(findings_on(*state, lines, CM_NEGATIVE),
                  "R[5] never applies: its condition is ruled out by Y[1]");
}

static void decision_table_shows_its_gaps_and_conflicts_by_rule(void **state) {
  const char *told = findings(*state, "fares.csv",
                              "Conditions,R1,R2,R3\nAge (0..120),< 16,> 17,>= 65\n"
                              "Actions,,,\nFare,half,full,free\n",
                              CM_NEGATIVE);
  assert_contains(told, "no rule applies when Age >= 16 and Age <= 17 (such as Age = 16)");
  assert_contains(told, "R2 and R3 conflict: both apply when Age >= 65");
}

static void effect_is_called_constant_exactly_when_no_two_valid_rules_differ(void **state) {
  harness *bench = *state;
  for (uint64_t seed = 0; seed < 150; seed++) {
    spec_recipe recipe = {4, 3, .nodes = 1, .constraints = seed % 4, .inputs = seed % 2};
    assert_ok(harness_load(bench, "m.ceg", random_spec(bench->arena, seed, recipe)));
    const spec *spec = &bench->model->spec;
    bool *rule = arena_alloc(bench->arena, spec->causes.count, sizeof *rule);
    bool *gates = arena_alloc(bench->arena, spec->logic.gates.count, sizeof *gates), gap = false;
    uint64_t ever = 0, always = UINT64_MAX;
    for (uint64_t bits = 0; bits < UINT64_C(1) << spec->causes.count; bits++) {
      rule_from_bits(spec, bits, rule);
      if (evaluate_rule(spec, rule, gates) != NO_INDEX)
        continue;
      ever |= outcome_bits(spec, gates);
      always &= outcome_bits(spec, gates);
      gap |= outcome_bits(spec, gates) == 0;
    }
    assert_in_range(cm_check(bench->handle, bench->model), CM_OK, CM_NEGATIVE);
    const char *told = harness_messages(bench);
    assert_int_equal(strstr(told, "[gap]") != NULL, gap);
    for (size_t i = 0; i < spec->effects.count; i++) {
      const char *name = spec->effects.items[i].name;
      assert_int_equal(!strstr(told, text_format(bench->arena, "%s never", name)), ever >> i & 1);
      assert_int_equal(!strstr(told, text_format(bench->arena, "%s always", name)),
                       !(always >> i & 1));
    }
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      HARNESS_TEST(sound_spec_has_no_finding),
      HARNESS_TEST(contradiction_names_only_the_constraints_in_it),
      HARNESS_TEST(hand_test_that_no_valid_rule_meets_is_an_error),
      HARNESS_TEST(spec_without_causes_or_effects_is_an_error),
      HARNESS_TEST(constant_effect_is_told_with_what_would_change_it),
      HARNESS_TEST(gap_is_told_by_the_causes_that_matter),
      HARNESS_TEST(single_effect_leaves_no_gap),
      HARNESS_TEST(idle_and_fixed_causes_are_told_apart),
      HARNESS_TEST(last_of_an_exclusive_group_need_not_be_used),
      HARNESS_TEST(conflict_names_both_relations_and_the_inputs),
      HARNESS_TEST(dead_relation_warns_and_redundancy_only_notes),
      HARNESS_TEST(decision_table_shows_its_gaps_and_conflicts_by_rule),
      HARNESS_TEST(effect_is_called_constant_exactly_when_no_two_valid_rules_differ),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
