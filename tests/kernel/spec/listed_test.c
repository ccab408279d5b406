#include "tests/support/harness.h"

#include "tests/support/random_spec.h"

static const char *const strategies[] = {"strategy=full", "strategy=bubble", "strategy=merge"};

#define EITHER "cause a, b, c\neffect x\nif a or b and c then x\n"

static const char *generate(harness *bench, const char *options) {
  return text_copy(bench->arena, slice_of(harness_generate(bench, options)));
}

static void keep(harness *bench, const char *name, const char *text) {
  assert_ok(cm_job_set(bench->handle, "keep", harness_file(bench, name, text)));
}

static const test *named(const suite *tests, const char *name) {
  for (size_t i = 0; i < tests->tests.count; i++)
    if (tests->tests.items[i].name && strcmp(tests->tests.items[i].name, name) == 0)
      return &tests->tests.items[i];
  fail_msg("no test is named %s\n", name);
  return NULL;
}

static void a_hand_test_names_its_rule_and_gives_it_its_values(void **state) {
  harness *bench = *state;
  for (size_t i = 0; i < COUNT_OF(strategies); i++) {
    assert_ok(harness_load(bench, "m.ceg", EITHER));
    size_t count = harness_suite(bench, strategies[i]).tests.count;
    assert_ok(harness_load(bench, "m.ceg", EITHER "test mine: a and not b and c\n"));
    suite tests = harness_suite(bench, "");
    assert_int_equal(tests.tests.count, count);
    assert_memory_equal(named(&tests, "mine")->cells, ((cell[]){1, 0, 1, 1}), 4 * sizeof(cell));
  }
}

static void a_second_hand_test_under_one_merged_rule_is_a_test_of_its_own(void **state) {
  harness *bench = *state;
  assert_ok(harness_load(bench, "m.ceg",
                         EITHER "test p: a and not b and c\ntest q: a and b and not c\n"));
  suite tests = harness_suite(bench, "strategy=merge");
  assert_int_equal(tests.tests.count, 5);
  assert_true(named(&tests, "p")->any[1]);
  assert_false(named(&tests, "q")->any[1]);
  assert_int_equal(named(&tests, "q")->cells[1], 1);
}

static void hand_tests_of_one_plain_rule_share_it(void **state) {
  harness *bench = *state;
  assert_ok(harness_load(bench, "m.ceg", EITHER "test p: a and b and c\ntest q: c and b and a\n"));
  suite tests = harness_suite(bench, "strategy=full");
  assert_int_equal(tests.tests.count, 8);
  assert_string_equal(named(&tests, "p, q")->rule, "8");
  const char *first = generate(bench, "format=csv");
  keep(bench, "old.csv", first);
  assert_string_equal(generate(bench, ""), first);
  assert_ok(harness_load(bench, "m.ceg", EITHER "test p: c\ntest q: c\n"));
  bench->handle->settings.keep = NULL;
  first = generate(bench, "");
  keep(bench, "loose.csv", first);
  assert_string_equal(generate(bench, ""), first);
}

#define ADULT "input age: 0..120\ninput plan: a, b, c\neffect x\nif age >= 18 and plan = a then x\n"
#define NUMBERS "test p: age = 70 and plan = c\ntest q: age = 80 and plan = c\ntest r: age > 119\n"

static const char *shown(harness *bench, const suite *tests, const char *name, size_t column) {
  return column_text(&bench->request.columns->items[column], named(tests, name)->cells[column]);
}

static void a_number_in_a_hand_test_adds_no_cause_rule_or_fault(void **state) {
  harness *bench = *state;
  assert_ok(harness_load(bench, "m.ceg", ADULT));
  const char *plain = text_copy(bench->arena, slice_of(harness_count(bench, "")));
  generate(bench, "strategy=mutation");
  assert_contains(cm_job_summary(bench->handle), "all 30 faults revealed");
  assert_ok(harness_load(bench, "m.ceg", ADULT NUMBERS));
  assert_string_equal(harness_count(bench, ""), plain);
  generate(bench, "strategy=mutation");
  assert_contains(cm_job_summary(bench->handle), "all 30 faults revealed");
}

static void every_strategy_gives_a_hand_test_its_numbers(void **state) {
  static const char *const all[] = {"full", "bubble", "merge", "mcdc", "mutation", "myers", "tway"};
  harness *bench = *state;
  assert_ok(harness_load(bench, "m.ceg", ADULT NUMBERS));
  for (size_t i = 0; i < COUNT_OF(all); i++) {
    suite tests = harness_suite(bench, text_format(bench->arena, "strategy=%s", all[i]));
    assert_string_equal(shown(bench, &tests, "p", 0), "70");
    assert_string_equal(shown(bench, &tests, "q", 0), "80");
    assert_string_equal(shown(bench, &tests, "q", 1), "c");
    assert_string_equal(shown(bench, &tests, "r", 0), "120");
  }
}

static void a_number_that_the_constraints_exclude_is_an_error(void **state) {
  harness *bench = *state;
  harness_load(bench, "m.ceg", ADULT "require age < 65\ntest p: age = 70\n");
  assert_int_equal(cm_generate(bench->handle, bench->model, &bench->output), CM_INVALID);
  assert_contains(harness_messages(bench), "test p cannot keep Y[1]");
}

static void all_rules_lists_impossible_inputs_beside_a_hand_test(void **state) {
  harness *bench = *state;
  assert_ok(harness_load(bench, "m.ceg",
                         "input n: 0..9\neffect x\nif n > 6 or n < 2 then x\ntest p: n = 4\n"));
  suite tests = harness_suite(bench, "strategy=full all-rules");
  assert_int_equal(tests.tests.count, 4);
  assert_int_equal(tests.tests.items[3].cells[0], CELL_NONE);
  assert_string_equal(shown(bench, &tests, "p", 0), "4");
}

static void kept_tests_lead_with_their_ids_and_only_missing_rules_follow(void **state) {
  harness *bench = *state;
  assert_ok(harness_load(bench, "m.ceg", "cause a, b\neffect x\nif a then x\nE(a, b)\n"));
  keep(bench, "old.csv", "id,a,b\n7,1,0\n9,1,1\n");
  assert_string_equal(generate(bench, "strategy=full format=csv"),
                      "id,a,b,x\n7,1,0,1\n10,0,0,0\n11,0,1,0\n");
  assert_contains(generate(bench, "format=jsonl"), "\"rule\": \"3\"");
  assert_string_equal(generate(bench, "format=csv limit=2"), "id,a,b,x\n7,1,0,1\n10,0,0,0\n");
}

static void keeping_a_table_changes_nothing(void **state) {
  harness *bench = *state;
  for (uint64_t seed = 0; seed < 30; seed++) {
    spec_recipe recipe = {5, 2, .nodes = 1, .constraints = seed % 2, .inputs = seed / 15};
    assert_ok(harness_load(bench, "m.ceg", random_spec(bench->arena, seed, recipe)));
    harness_set(bench, strategies[seed % 3]);
    bench->handle->settings.keep = NULL;
    const char *first = generate(bench, "format=csv");
    keep(bench, text_format(bench->arena, "%u.csv", (unsigned)seed), first);
    assert_string_equal(generate(bench, ""), first);
  }
}

static void shards_join_into_the_whole(void **state) {
  harness *bench = *state;
  assert_ok(harness_load(bench, "m.ceg", EITHER "test mine: not a and b\n"));
  keep(bench, "old.csv", "id,a,b,c\n4,1,1,1\n2,1,0,0\n3,1,0,0\n");
  for (size_t i = 0; i < COUNT_OF(strategies); i++) {
    harness_set(bench, strategies[i]);
    const char *whole = generate(bench, "format=jsonl shard=1/1");
    buffer joined = {.arena = bench->arena};
    for (int part = 1; part <= 4; part++)
      buffer_text(&joined, generate(bench, text_format(bench->arena, "shard=%d/4", part)));
    assert_string_equal(buffer_string(&joined), whole);
  }
}

static void a_name_finds_its_rule_in_a_table_of_many_tiles(void **state) {
  harness *bench = *state;
  assert_ok(
      harness_load(bench, "m.ceg",
                   "cause a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p\neffect x\nif a then x\n"
                   "test last: AND(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p)\n"));
  const char *table = harness_generate(bench, "strategy=full format=csv threads=3");
  assert_contains(table, "\n1,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,\n");
  assert_contains(table, "\n65536,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,last\n");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      HARNESS_TEST(a_hand_test_names_its_rule_and_gives_it_its_values),
      HARNESS_TEST(a_second_hand_test_under_one_merged_rule_is_a_test_of_its_own),
      HARNESS_TEST(hand_tests_of_one_plain_rule_share_it),
      HARNESS_TEST(a_number_in_a_hand_test_adds_no_cause_rule_or_fault),
      HARNESS_TEST(every_strategy_gives_a_hand_test_its_numbers),
      HARNESS_TEST(a_number_that_the_constraints_exclude_is_an_error),
      HARNESS_TEST(all_rules_lists_impossible_inputs_beside_a_hand_test),
      HARNESS_TEST(kept_tests_lead_with_their_ids_and_only_missing_rules_follow),
      HARNESS_TEST(keeping_a_table_changes_nothing),
      HARNESS_TEST(shards_join_into_the_whole),
      HARNESS_TEST(a_name_finds_its_rule_in_a_table_of_many_tiles)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
