#include <stdlib.h>

#include "simd/simd.h"
#include "tests/support/harness.h"
#include "tests/support/random_spec.h"
#include "tests/support/tangled_spec.h"

typedef struct slow_rule {
  uint32_t validity, outcome, free_bits;
} slow_rule;

static slow_rule *list_rules(harness *bench, const spec *spec) {
  slow_rule *rules = arena_alloc(bench->arena, (size_t)1 << spec->causes.count, sizeof *rules);
  bool rule[WORD_BITS], *gates = arena_alloc(bench->arena, spec->logic.gates.count, 1);
  for (uint64_t bits = 0; bits >> spec->causes.count == 0; bits++) {
    rule_from_bits(spec, bits, rule);
    uint32_t broken = evaluate_rule(spec, rule, gates);
    rules[bits].validity = broken == NO_INDEX ? RULE_VALID : RULE_EXCLUDED + broken;
    rules[bits].outcome = (uint32_t)outcome_bits(spec, gates);
  }
  return rules;
}

/* The published method: passes from the last cause to the first, until none merges anything. */
static void merge_slowly(slow_rule *rules, size_t causes) {
  for (bool merged = true; merged;) {
    merged = false;
    for (uint32_t bit = 1; bit >> causes == 0; bit *= 2)
      for (uint32_t lower = 0; lower >> causes == 0; lower++) {
        slow_rule *a = &rules[lower], *b = &rules[lower | bit];
        if (a == b || a->validity != RULE_VALID || memcmp(a, b, sizeof *a) != 0)
          continue;
        a->free_bits |= bit;
        b->validity = RULE_ABSORBED;
        merged = true;
      }
  }
}

static void check_merging(harness *bench, const char *text, const char *options) {
  assert_ok(harness_load(bench, "m.ceg", text));
  suite found = harness_suite(bench, options);
  const spec *spec = &bench->model->spec;
  size_t causes = spec->causes.count, next = 0;
  slow_rule *rules = list_rules(bench, spec);
  merge_slowly(rules, causes);
  for (uint32_t bits = 0; bits >> causes == 0; bits++) {
    if (rules[bits].validity != RULE_VALID && !bench->request.settings->all_rules)
      continue;
    assert_true(next < found.tests.count);
    const test *row = &found.tests.items[next++];
    slow_rule shown = {.validity = row->validity};
    for (size_t i = 0; i < spec->effects.count; i++)
      shown.outcome |= (uint32_t)row->cells[spec->first_effect + i] << i;
    for (size_t i = 0; i < causes; i++)
      shown.free_bits = 2 * shown.free_bits + spec_leaves_free(spec, row, i);
    if (row->validity == RULE_ABSORBED)
      shown.free_bits = rules[bits].free_bits;
    assert_int_equal(strtoull(row->rule, NULL, 10), bits + 1);
    assert_memory_equal(&shown, &rules[bits], sizeof shown);
  }
  assert_int_equal(next, found.tests.count);
}

static void survivors_are_those_of_the_published_method(void **state) {
  harness *bench = *state;
  for (uint64_t seed = 0; seed < 45; seed++) {
    spec_recipe recipe = {1 + seed % 13, 1 + seed % 3, seed % 5, seed % 4, seed % 2, seed % 7 == 0};
    setenv("CASEMILL_SIMD", (simd_at(seed % 3) ? simd_at(seed % 3) : simd_at(0))->name, 1);
    check_merging(bench, random_spec(bench->arena, seed, recipe), "strategy=bubble");
  }
}

static void rules_merge_across_tiles_on_any_number_of_threads(void **state) {
  harness *bench = *state;
  spec_recipe recipe = {.causes = 19, .effects = 3, .nodes = 5, .constraints = 3};
  check_merging(bench, random_spec(bench->arena, 1, recipe), "strategy=bubble threads=2");
  check_merging(bench, tangled_spec(bench->arena, 1, 19, 2), "threads=3");
}

static void all_rules_shows_the_absorbed_and_the_excluded(void **state) {
  harness *bench = *state;
  for (uint64_t seed = 0; seed < 12; seed++) {
    spec_recipe recipe = {seed ? seed : 17, 2, 2, 2, 0, seed % 4 == 1};
    check_merging(bench, random_spec(bench->arena, seed, recipe), "strategy=bubble all-rules");
  }
}

static buffer declare_causes(harness *bench, size_t count) {
  buffer text = {.arena = bench->arena};
  for (size_t i = 0; i < count; i++)
    buffer_format(&text, "cause c%zu\n", i);
  buffer_text(&text, "effect e\nif c1 then e\n");
  return text;
}

static void few_valid_rules_of_many_causes_merge(void **state) {
  harness *bench = *state;
  buffer text = declare_causes(bench, 150);
  buffer_text(&text, "O(c1");
  for (size_t i = 2; i < 149; i++)
    buffer_format(&text, ", c%zu", i);
  buffer_text(&text, ")\n");
  assert_ok(harness_load(bench, "m.ceg", buffer_string(&text)));
  suite found = harness_suite(bench, "strategy=bubble");
  assert_int_equal(found.tests.count, 148);
  for (size_t i = 0; i < found.tests.count; i++)
    for (size_t cause = 0; cause < 150; cause++) {
      assert_int_equal(found.tests.items[i].cells[cause], cause == 148 - i);
      assert_int_equal(found.tests.items[i].any[cause], cause == 0 || cause == 149);
    }
}

static void too_many_valid_rules_are_refused_with_a_way_forward(void **state) {
  harness *bench = *state;
  buffer text = declare_causes(bench, 60);
  assert_ok(harness_load(bench, "m.ceg", buffer_string(&text)));
  harness_set(bench, "strategy=bubble format=csv");
  assert_int_equal(cm_generate(bench->handle, bench->model, &bench->output), CM_OVER_LIMIT);
  assert_contains(harness_messages(bench), "--strategy merge");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      HARNESS_TEST(survivors_are_those_of_the_published_method),
      HARNESS_TEST(rules_merge_across_tiles_on_any_number_of_threads),
      HARNESS_TEST(all_rules_shows_the_absorbed_and_the_excluded),
      HARNESS_TEST(few_valid_rules_of_many_causes_merge),
      HARNESS_TEST(too_many_valid_rules_are_refused_with_a_way_forward),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
