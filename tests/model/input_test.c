#include "tests/support/harness.h"

#include "base/random.h"
#include "tests/support/random_spec.h"

enum { MOST_COMPARISONS = 8 };

/* One input, compared with constants inside its range and just outside it. */
static const spec *load_random_input(harness *bench, uint64_t seed) {
  rng random = rng_stream(seed, 0);
  int span = seed % 2 ? 4 : 30;
  buffer text = {.arena = bench->arena};
  buffer_format(&text, "input n: -2..%d\neffect x\n", span - 2);
  for (size_t i = 0; i <= seed % MOST_COMPARISONS; i++) {
    static const char *const signs[] = {"=", "!=", "<", "<=", ">", ">="};
    const char *sign = signs[rng_below(&random, 6)];
    buffer_format(&text, "if n %s %d then x\n", sign, (int)rng_below(&random, span + 5) - 4);
  }
  assert_ok(harness_load(bench, "m.ceg", buffer_string(&text)));
  return &bench->model->spec;
}

static bool agrees(const spec *read, int64_t value, const bool *rule) {
  for (size_t i = 0; i < read->causes.count; i++)
    if (comparison_holds(read->causes.items[i].compare, value, read->causes.items[i].constant) !=
        rule[i])
      return false;
  return true;
}

static void a_rule_is_valid_just_if_a_value_fits_it_and_shows_the_least(void **state) {
  harness *bench = *state;
  for (uint64_t seed = 0; seed < 600; seed++) {
    const spec *read = load_random_input(bench, seed);
    const input *number = &read->inputs.items[0];
    bool rule[MOST_COMPARISONS], *gates = arena_alloc(bench->arena, read->logic.gates.count, 1);
    for (uint64_t bits = 0; bits < UINT64_C(1) << read->causes.count; bits++) {
      rule_from_bits(read, bits, rule);
      int64_t least = number->low;
      while (least <= number->high && !agrees(read, least, rule))
        least++;
      assert_int_equal(evaluate_rule(read, rule, gates) == NO_INDEX, least <= number->high);
      cell cells[2];
      spec_set_cells(read, rule, cells);
      assert_true(least > number->high || number->samples.items[cells[0]] == least);
    }
  }
}

static void a_typed_number_counts_as_a_sample_that_no_moved_threshold_tells_from_it(void **state) {
  for (uint64_t seed = 0; seed < 300; seed++) {
    const spec *read = load_random_input(*state, seed);
    const input *number = &read->inputs.items[0];
    for (int64_t value = number->low; value <= number->high; value++) {
      int64_t sample = number->samples.items[spec_classify(number, value)];
      for (size_t i = 0; i < read->causes.count; i++) {
        const cause *compared = &read->causes.items[i];
        for (int64_t moved = compared->constant - 1; moved <= compared->constant + 1; moved++)
          assert_int_equal(comparison_holds(compared->compare, value, moved),
                           comparison_holds(compared->compare, sample, moved));
      }
    }
  }
}

static void decimals_are_exact(void **state) {
  (void)state;
  int64_t steps;
  assert_true(steps_from_text(slice_of("-0.0700"), 2, &steps));
  assert_int_equal(steps, -7);
  assert_string_equal(steps_text(steps, 2).text, "-0.07");
  assert_true(steps_from_text(slice_of("9999999999999999.99"), 2, &steps));
  assert_string_equal(steps_text(steps, 2).text, "9999999999999999.99");
  static const char *const unreadable[] = {"0.071", "10000000000000000", "", "-", "1.2.3", "1e3"};
  for (size_t i = 0; i < COUNT_OF(unreadable); i++)
    assert_false(steps_from_text(slice_of(unreadable[i]), 2, &steps));
}

static void inputs_stand_among_the_causes_as_declared(void **state) {
  harness *bench = *state;
  assert_ok(harness_load(bench, "m.ceg",
                         "cause a\ninput idle: p, q\ninput age: 0..120\ncause b\ninput last: 1..2\n"
                         "effect x\nif 18 <= age < 65 or age ≥ 18 and a and b then x\n"));
  static const char *const names[] = {"a", "idle", "age", "b", "last", "x"};
  for (size_t i = 0; i < COUNT_OF(names); i++)
    assert_string_equal(bench->model->columns.items[i].name, names[i]);
  const spec *read = &bench->model->spec;
  assert_int_equal(read->causes.count, 4);
  assert_string_equal(read->causes.items[2].name, "age >= 18");
  assert_int_equal(read->causes.items[2].column, 2);
}

static void random_specs_have_a_valid_rule(void **state) {
  harness *bench = *state;
  for (uint64_t seed = 0; seed < 50; seed++) {
    spec_recipe recipe = {4, 3, .nodes = 2, .constraints = 4, .masks = 1, .inputs = seed % 3};
    assert_ok(harness_load(bench, "m.ceg", random_spec(bench->arena, seed, recipe)));
    const spec *read = &bench->model->spec;
    bool rule[10], *gates = arena_alloc(bench->arena, read->logic.gates.count, 1);
    size_t valid = 0;
    for (uint64_t bits = 0; bits < UINT64_C(1) << read->causes.count; bits++) {
      rule_from_bits(read, bits, rule);
      valid += evaluate_rule(read, rule, gates) == NO_INDEX;
    }
    assert_true(valid > 0);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      HARNESS_TEST(a_rule_is_valid_just_if_a_value_fits_it_and_shows_the_least),
      HARNESS_TEST(a_typed_number_counts_as_a_sample_that_no_moved_threshold_tells_from_it),
      HARNESS_TEST(decimals_are_exact), HARNESS_TEST(inputs_stand_among_the_causes_as_declared),
      HARNESS_TEST(random_specs_have_a_valid_rule)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
