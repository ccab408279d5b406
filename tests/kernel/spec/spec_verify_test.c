/* Each strategy's second check passes its suite, and fails once that is damaged. */
#include "kernel/spec/fault/verify.h"
#include "kernel/spec/strategies.h"
#include "tests/support/harness.h"
#include "tests/support/random_spec.h"

enum { SPECS = 40 };

static void load_small_spec(harness *bench, uint64_t seed) {
  spec_recipe recipe = {5, 2, .nodes = 1, .constraints = seed % 3, .inputs = seed % 2};
  assert_ok(harness_load(bench, "m.ceg", random_spec(bench->arena, seed, recipe)));
}

static suite built_by(harness *bench, suite_builder *build) {
  suite tests = {bench->arena, .width = bench->request.columns->count};
  assert_ok(build(&bench->request, &tests));
  return tests;
}

static suite built_by_row(harness *bench, const strategy_row *row) {
  suite tests = {bench->arena, .width = bench->request.columns->count};
  if (!row->places_kept)
    assert_ok(spec_kind.start(&bench->request, &tests));
  assert_ok(row->build(&bench->request, &tests));
  return tests;
}

static void assert_rejected(harness *bench, suite_verifier *verify, const suite *tests) {
  assert_int_equal(verify(&bench->request, tests), CM_INTERNAL);
}

static void every_strategy_notices_a_wrong_effect_an_invalid_test_and_a_lost_one(void **state) {
  harness *bench = *state;
  assert_ok(harness_load(bench, "m.ceg",
                         "cause a, b\ninput n: 0..99\neffect x\nif a or b then x\nE(a, b)\n"
                         "test mine: n = 70\n"));
  for (size_t i = 0; i < spec_kind.strategy_count; i++) {
    const strategy_row *row = &spec_kind.strategies[i];
    suite tests =
        row->build && row->verify != spec_verify_tests
            ? built_by_row(bench, row)
            : harness_suite(bench, text_format(bench->arena, "strategy=%s", row->choice.name));
    assert_ok(row->verify(&bench->request, &tests));
    cell *cells = tests.tests.items[0].cells, right[4];
    memcpy(right, cells, sizeof right);
    cells[3] ^= 1;
    assert_rejected(bench, row->verify, &tests);
    cells[0] = cells[1] = cells[3] = 1;
    assert_rejected(bench, row->verify, &tests);
    memcpy(cells, right, sizeof right);
    for (size_t k = 0; k < tests.tests.count; k++) {
      tests.tests.items[k].cells[2] = 0;
      tests.tests.items[k].texts = NULL;
    }
    assert_rejected(bench, row->verify, &tests);
  }
}

static void a_table_without_one_rule_or_with_one_widened_is_rejected(void **state) {
  static const char *const strategies[] = {"strategy=full", "strategy=bubble", "strategy=merge"};
  harness *bench = *state;
  for (uint64_t seed = 0; seed < 3 * SPECS; seed++) {
    suite_verifier *verify = seed % 3 == 2 ? spec_verify_cover : spec_verify_partition;
    load_small_spec(bench, seed / 3);
    suite tests = harness_suite(bench, strategies[seed % 3]);
    assert_ok(verify(&bench->request, &tests));
    tests.tests.count--;
    assert_rejected(bench, verify, &tests);
    bool *any = tests.tests.items[tests.tests.count++].any;
    for (size_t i = 0; any && seed / 3 % 2 == 0 && i < bench->model->spec.causes.count; i++) {
      if (any[i])
        continue;
      any[i] = true;
      assert_rejected(bench, verify, &tests);
      any[i] = false;
    }
  }
}

static void a_partition_with_a_rule_twice_is_rejected(void **state) {
  harness *bench = *state;
  load_small_spec(bench, 0);
  suite tests = harness_suite(bench, "strategy=bubble");
  test first = tests.tests.items[0];
  assert_ok(suite_add_copy(&tests, &first));
  assert_ok(spec_verify_cover(&bench->request, &tests));
  assert_rejected(bench, spec_verify_partition, &tests);
}

static void a_table_of_many_causes_is_probed_near_its_rules(void **state) {
  harness *bench = *state;
  assert_ok(harness_load(bench, "m.ceg",
                         "cause a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p\neffect x\n"
                         "if a and b or c and d then x\n"));
  suite tests = harness_suite(bench, "strategy=merge");
  assert_ok(spec_verify_cover(&bench->request, &tests));
  tests.tests.count--;
  assert_rejected(bench, spec_verify_cover, &tests);
}

static void a_fault_suite_without_one_test_is_rejected(void **state) {
  harness *bench = *state;
  for (uint64_t seed = 0; seed < SPECS; seed++) {
    load_small_spec(bench, seed);
    suite tests = built_by(bench, seed % 4 < 2 ? spec_mcdc : spec_mutation);
    assert_ok(spec_verify_faults(&bench->request, &tests));
    tests.tests.count--;
    assert_rejected(bench, spec_verify_faults, &tests);
  }
}

static void a_false_claim_that_no_test_reveals_a_fault_is_rejected(void **state) {
  harness *bench = *state;
  assert_ok(harness_load(bench, "m.ceg", "cause a\neffect x\nif a then x\n"));
  suite tests = built_by(bench, spec_mcdc);
  fault_claim claim = *(const fault_claim *)tests.certificate;
  bool value = tests.tests.items[0].cells[0];
  claim.revealable.count = 0;
  for (size_t place = 0; place < place_count(&claim.list); place++)
    claim.revealable.items[claim.revealable.count++] = stuck_fault(&claim.list, place, !value);
  tests.tests.count = 1;
  tests.certificate = &claim;
  assert_rejected(bench, spec_verify_faults, &tests);
  assert_contains(harness_messages(bench), "a test reveals a fault that none should");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      HARNESS_TEST(every_strategy_notices_a_wrong_effect_an_invalid_test_and_a_lost_one),
      HARNESS_TEST(a_table_without_one_rule_or_with_one_widened_is_rejected),
      HARNESS_TEST(a_partition_with_a_rule_twice_is_rejected),
      HARNESS_TEST(a_table_of_many_causes_is_probed_near_its_rules),
      HARNESS_TEST(a_fault_suite_without_one_test_is_rejected),
      HARNESS_TEST(a_false_claim_that_no_test_reveals_a_fault_is_rejected)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
