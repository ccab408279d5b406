#include "tests/support/harness.h"

#include "base/bits.h"
#include "base/random.h"
#include "kernel/spec/merge/care_set.h"
#include "kernel/spec/merge/task.h"
#include "tests/support/random_spec.h"

enum { MOST_CAUSES = 12, EXCLUDED = -1 };

/* The rules that have `values` wherever `fixed` has a bit. */
typedef struct bit_cube {
  uint32_t fixed, values;
  int outcome;
} bit_cube;

/* A spec's whole decision table, and a merged one. */
typedef struct twin {
  uint32_t rules;
  int *outcomes;
  bit_cube *cubes;
  size_t count;
} twin;

static bool holds(bit_cube cube, uint32_t rule) { return (rule & cube.fixed) == cube.values; }

static bool is_sound(const twin *both, bit_cube cube) {
  for (uint32_t rule = 0; rule < both->rules; rule++)
    if (holds(cube, rule) && both->outcomes[rule] != EXCLUDED &&
        both->outcomes[rule] != cube.outcome)
      return false;
  return true;
}

static bool can_be_widened(const twin *both, bit_cube cube) {
  for (uint32_t bit = 1; bit < both->rules; bit *= 2)
    if (cube.fixed & bit &&
        is_sound(both, (bit_cube){cube.fixed & ~bit, cube.values & ~bit, cube.outcome}))
      return true;
  return false;
}

static bit_cube cube_of(const harness *bench, const twin *both, const test *merged) {
  const spec *read = &bench->model->spec;
  bool rule[MOST_CAUSES];
  bit_cube cube = {0};
  spec_get_rule(read, &bench->model->columns, merged->cells, rule);
  for (size_t i = 0; i < read->causes.count; i++) {
    cube.fixed = 2 * cube.fixed + !spec_leaves_free(read, merged, i);
    cube.values = 2 * cube.values + rule[i];
  }
  for (size_t i = 0; i < read->effects.count; i++)
    cube.outcome |= merged->cells[read->first_effect + i] << i;
  assert_int_equal(both->outcomes[cube.values], cube.outcome);
  cube.values &= cube.fixed;
  return cube;
}

static twin merge_both_ways(harness *bench, const char *text, const char *options) {
  assert_ok(harness_load(bench, "m.ceg", text));
  const spec *read = &bench->model->spec;
  twin both = {.rules = 1u << read->causes.count};
  both.outcomes = arena_alloc(bench->arena, both.rules, sizeof *both.outcomes);
  bool rule[MOST_CAUSES], *gates = arena_alloc(bench->arena, read->logic.gates.count, 1);
  for (uint32_t bits = 0; bits < both.rules; bits++) {
    rule_from_bits(read, bits, rule);
    bool valid = evaluate_rule(read, rule, gates) == NO_INDEX;
    both.outcomes[bits] = valid ? (int)outcome_bits(read, gates) : EXCLUDED;
  }
  harness_set(bench, "strategy=merge");
  suite merged = harness_suite(bench, options);
  both.count = merged.tests.count;
  both.cubes = arena_alloc(bench->arena, both.count, sizeof *both.cubes);
  for (size_t i = 0; i < both.count; i++)
    both.cubes[i] = cube_of(bench, &both, &merged.tests.items[i]);
  return both;
}

static void assert_irredundant_cover(harness *bench, const twin *both) {
  bool *needed = arena_alloc(bench->arena, both->count, sizeof *needed);
  for (uint32_t rule = 0; rule < both->rules; rule++) {
    size_t holders = 0, last = 0;
    for (size_t i = 0; both->outcomes[rule] != EXCLUDED && i < both->count; i++) {
      if (holds(both->cubes[i], rule)) {
        assert_int_equal(both->cubes[i].outcome, both->outcomes[rule]);
        holders++;
        last = i;
      }
    }
    assert_true(holders > 0 || both->outcomes[rule] == EXCLUDED);
    needed[last] |= holders == 1;
  }
  for (size_t i = 0; i < both->count; i++) {
    assert_true(needed[i]);
    assert_false(can_be_widened(both, both->cubes[i]));
  }
}

/* One effect, given rule by rule, with some rules excluded: no structure at all. */
static const char *random_function(harness *bench, uint64_t seed, size_t causes) {
  rng random = rng_stream(seed, 0);
  buffer text = {.arena = bench->arena};
  buffer_text(&text, "effect x\n");
  for (size_t i = 0; i < causes; i++)
    buffer_format(&text, "cause c%zu\n", i);
  for (uint32_t rule = 1; rule < 1u << causes; rule++) {
    uint32_t fate = rng_below(&random, 8);
    for (size_t i = 0; fate < 5 && i < causes; i++)
      buffer_format(&text, "%s%sc%zu",
                    i > 0  ? ", "
                    : fate ? "AND("
                           : "require NAND(",
                    rule >> i & 1 ? "" : "not ", i);
    buffer_text(&text, fate >= 5 ? "" : fate ? ") = x\n" : ")\n");
  }
  return buffer_string(&text);
}

static void rules_are_sound_and_complete_and_none_can_be_widened_or_dropped(void **state) {
  harness *bench = *state;
  for (uint64_t seed = 0; seed < 60; seed++) {
    spec_recipe recipe = {3 + seed % 4, 1 + seed % 3, 2, seed % 4, seed % 2, .inputs = seed % 3};
    twin both = merge_both_ways(bench, random_spec(bench->arena, seed, recipe),
                                seed % 5 ? "effort=1" : "effort=0");
    assert_irredundant_cover(bench, &both);
  }
}

/* Whether `spare` more cubes can cover the rules that are `left`, by trying them all. */
static bool can_cover(const uint64_t *primes, size_t count, uint64_t left, size_t spare) {
  for (size_t i = 0; left && spare > 0 && i < count; i++)
    if (primes[i] >> lowest_one(left) & 1 && can_cover(primes, count, left & ~primes[i], spare - 1))
      return true;
  return left == 0;
}

static size_t fewest_cubes(const twin *both, int outcome) {
  uint64_t primes[3 * 3 * 3 * 3 * 3], on = 0;
  size_t count = 0, fewest = 0;
  for (uint32_t both_masks = 0; both_masks < both->rules * both->rules; both_masks++) {
    bit_cube cube = {both_masks / both->rules, both_masks % both->rules, outcome};
    if (cube.values & ~cube.fixed || !is_sound(both, cube) || can_be_widened(both, cube))
      continue;
    primes[count] = 0;
    for (uint32_t rule = 0; rule < both->rules; rule++)
      primes[count] |= (uint64_t)(holds(cube, rule) && both->outcomes[rule] == outcome) << rule;
    on |= primes[count++];
  }
  while (!can_cover(primes, count, on, fewest))
    fewest++;
  return fewest;
}

static void a_small_table_is_the_smallest_and_says_so(void **state) {
  harness *bench = *state;
  for (uint64_t seed = 0; seed < 40; seed++) {
    const char *text = random_function(bench, seed, 5);
    twin both = merge_both_ways(bench, text, "effort=1");
    assert_int_equal(both.count, fewest_cubes(&both, 0) + fewest_cubes(&both, 1));
    assert_contains(cm_job_summary(bench->handle), "no merged table has fewer rules");
    /* Too little effort to list the primes: only the samples can prove anything. */
    twin hasty = merge_both_ways(bench, text, "effort=0.0002");
    assert_true(hasty.count == both.count || !strstr(cm_job_summary(bench->handle), "fewer rules"));
  }
}

static void a_search_that_proves_nothing_still_shrinks_the_table(void **state) {
  harness *bench = *state;
  const char *text = random_function(bench, 1, 10);
  twin first = merge_both_ways(bench, text, "effort=0");
  twin searched = merge_both_ways(bench, text, "effort=0.005");
  assert_null(strstr(cm_job_summary(bench->handle), "fewer rules"));
  assert_true(searched.count < first.count);
  assert_irredundant_cover(bench, &searched);
}

static void a_search_may_end_at_any_point(void **state) {
  harness *bench = *state;
  const char *text = random_function(bench, 2, 8);
  for (int step = 1; step <= 24; step++) {
    twin both =
        merge_both_ways(bench, text, text_format(bench->arena, "effort=0.%05d", step * step));
    assert_irredundant_cover(bench, &both);
  }
}

static void the_table_is_the_same_at_any_thread_count(void **state) {
  harness *bench = *state;
  spec_recipe recipe = {22, 10, .nodes = 4, .constraints = 3};
  assert_ok(harness_load(bench, "m.ceg", random_spec(bench->arena, 3, recipe)));
  const char *alone = harness_generate(bench, "strategy=merge format=csv effort=0.02 threads=1");
  assert_non_null(strstr(alone, "\n500,"));
  alone = text_copy(bench->arena, slice_of(alone));
  assert_string_equal(alone, harness_generate(bench, "threads=5"));
}

static const char *pairs(harness *bench, int count, const char *joint) {
  buffer text = {.arena = bench->arena};
  buffer_text(&text, "effect x\n");
  for (int i = 0; i < count; i++)
    buffer_format(&text, "cause a%d, b%d\nif a%d %s b%d then x\n", i, i, i, joint, i);
  return buffer_string(&text);
}

static void hundreds_of_causes_merge_without_enumeration(void **state) {
  harness *bench = *state;
  assert_ok(harness_load(bench, "m.ceg", pairs(bench, 100, "or")));
  assert_int_equal(harness_suite(bench, "strategy=merge").tests.count, 201);
}

static void a_spec_restricted_to_its_care_set_agrees_on_valid_rules(void **state) {
  harness *bench = *state;
  for (uint64_t seed = 0; seed < 30; seed++) {
    spec_recipe recipe = {4, 3, .nodes = 2, .constraints = 1, .masks = 1, .inputs = seed % 3};
    assert_ok(harness_load(
        bench, "m.ceg",
        text_format(bench->arena, "%sM(e0, e1)\n", random_spec(bench->arena, seed, recipe))));
    const spec *plain = &bench->model->spec, *restricted;
    assert_ok(restrict_to_care_set(bench->arena, plain, &restricted));
    bool rule[MOST_CAUSES], *gates = arena_alloc(bench->arena, restricted->logic.gates.count, 1);
    for (uint64_t bits = 0; bits < UINT64_C(1) << plain->causes.count; bits++) {
      rule_from_bits(plain, bits, rule);
      bool valid = evaluate_rule(restricted, rule, gates) == NO_INDEX;
      assert_int_equal(wire_value(gates, restricted->valid), valid);
      assert_true(!valid || outcome_bits(restricted, gates) == outcome_bits(plain, gates));
    }
  }
}

static void a_table_too_large_is_refused_with_its_size(void **state) {
  harness *bench = *state;
  harness_set(bench, "strategy=merge");
  assert_ok(harness_load(bench, "m.ceg", pairs(bench, 25, "and")));
  assert_int_equal(cm_generate(bench->handle, bench->model, &bench->output), CM_OVER_LIMIT);
  assert_contains(harness_messages(bench), "about 33,554,457 rules");
  assert_contains(harness_messages(bench), "--strategy mcdc");
}

static void a_table_that_is_cut_short_says_so(void **state) {
  harness *bench = *state;
  assert_ok(harness_load(bench, "m.ceg", pairs(bench, 2, "or")));
  assert_int_equal(harness_suite(bench, "strategy=merge limit=2").tests.count, 2);
  assert_contains(harness_messages(bench), "from 5 rules to 2");
}

static void an_input_is_any_only_if_every_value_will_do(void **state) {
  harness *bench = *state;
  assert_ok(harness_load(bench, "m.ceg",
                         "input age: 0..99\ncause member\neffect x\n"
                         "if age >= 18 and age < 65 or member then x\n"));
  suite merged = harness_suite(bench, "strategy=merge");
  assert_int_equal(merged.tests.count, 4);
  for (size_t i = 0; i < merged.tests.count; i++) {
    const test *rule = &merged.tests.items[i];
    assert_int_equal(rule->any[0], !rule->any[1] && rule->cells[1] == 1);
  }
}

static void exclusive_causes_are_named_and_not_implied(void **state) {
  harness *bench = *state;
  assert_ok(harness_load(bench, "m.ceg", "cause a, b, c\neffect x\nO(a, b, c)\nif c then x\n"));
  assert_contains(harness_generate(bench, "strategy=merge format=decision-table"),
                  "a     -  -\nb     -  -\nc     1  0\n");
}

static void the_self_check_rejects_a_cover_that_takes_in_too_much_or_too_little(void **state) {
  harness *bench = *state;
  diagram *dd;
  frozen_bdd valid;
  assert_ok(diagram_open(bench->job, bench->arena, 2, NULL, 100, &dd));
  assert_ok(bdd_freeze(bench->arena, dd, BDD_TRUE, &valid));
  const uint64_t first_true = 1 << literal_of(0, true);
  uint64_t cubes[] = {first_true, 0, first_true | 1 << literal_of(1, true)};
  for (size_t i = 0; i < COUNT_OF(cubes); i++) {
    cover_task task = {bench->job, bench->arena, &valid, .cover = {&cubes[i], 1, 1}};
    assert_ok(bdd_freeze(bench->arena, dd, bdd_not(diagram_variable(dd, 0)), &task.off));
    assert_int_equal(cover_verify(&task), i == 0 ? CM_OK : CM_INTERNAL);
  }
}

static void table_with_millions_of_outcomes_is_refused_before_any_is_listed(void **state) {
  harness *bench = *state;
  buffer text = {.arena = bench->arena};
  for (size_t i = 0; i < 40; i++)
    buffer_format(&text, "cause c%zu\neffect e%zu\nif c%zu then e%zu\n", i, i, i, i);
  assert_ok(harness_load(bench, "wide.ceg", buffer_string(&text)));
  harness_set(bench, "strategy=merge verbose");
  assert_int_equal(cm_generate(bench->handle, bench->model, &bench->output), CM_OVER_LIMIT);
  assert_contains(harness_messages(bench), "at least 2,096,896 merged rules");
  assert_null(strstr(harness_messages(bench), "irredundant covers"));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      HARNESS_TEST(table_with_millions_of_outcomes_is_refused_before_any_is_listed),
      HARNESS_TEST(rules_are_sound_and_complete_and_none_can_be_widened_or_dropped),
      HARNESS_TEST(a_small_table_is_the_smallest_and_says_so),
      HARNESS_TEST(a_search_that_proves_nothing_still_shrinks_the_table),
      HARNESS_TEST(a_search_may_end_at_any_point),
      HARNESS_TEST(the_table_is_the_same_at_any_thread_count),
      HARNESS_TEST(hundreds_of_causes_merge_without_enumeration),
      HARNESS_TEST(a_spec_restricted_to_its_care_set_agrees_on_valid_rules),
      HARNESS_TEST(a_table_too_large_is_refused_with_its_size),
      HARNESS_TEST(a_table_that_is_cut_short_says_so),
      HARNESS_TEST(an_input_is_any_only_if_every_value_will_do),
      HARNESS_TEST(exclusive_causes_are_named_and_not_implied),
      HARNESS_TEST(the_self_check_rejects_a_cover_that_takes_in_too_much_or_too_little)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
