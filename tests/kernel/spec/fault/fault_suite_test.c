/* mcdc, mutation and myers as their users see them. */
#include "kernel/spec/fault/x_filling.h"
#include "tests/support/harness.h"
#include "tests/support/random_spec.h"

static const char three_causes[] = "cause a\ncause b\ncause c\neffect x\n"
                                   "if a and b and c then x\n";

static const char *with(harness *bench, const char *text, const char *more) {
  return text_format(bench->arena, "%s%s", text, more);
}

/* Too many rules to list, so that its suite comes from the search. */
static const char *large_spec(harness *bench, size_t causes) {
  spec_recipe recipe = {.causes = causes, .effects = causes / 3, .nodes = causes / 3};
  return with(bench, random_spec(bench->arena, 3, recipe), "E(c0, c1, c2)\n");
}

static const char *keep_option(harness *bench, const char *options, const char *csv) {
  return text_format(bench->arena, "%s keep=%s", options, harness_file(bench, "old.csv", csv));
}

static void and_of_three_takes_four_tests(void **state) {
  harness *bench = *state;
  assert_ok(harness_load(bench, "m.ceg", three_causes));
  const char *csv = harness_generate(bench, "strategy=mcdc format=csv");
  assert_contains(csv, "1,1,1,1,1\n");
  assert_contains(csv, ",0,1,1,0\n");
  assert_contains(csv, ",1,0,1,0\n");
  assert_contains(csv, ",1,1,0,0\n");
  assert_contains(cm_job_summary(bench->handle), "4 tests by mcdc, provably minimal");
}

static void mutation_tests_both_sides_of_every_threshold(void **state) {
  harness *bench = *state;
  assert_ok(harness_load(bench, "m.ceg",
                         "input price: 0.00..99.99\neffect free\neffect prize\n"
                         "if price > 50 then free\nif price = 7.77 then prize\n"));
  const char *csv = harness_generate(bench, "strategy=mutation format=csv");
  const char *rows[] = {",50.00,0,0\n", ",50.01,1,0\n", ",7.76,0,0\n", ",7.77,0,1\n",
                        ",7.78,0,0\n"};
  for (size_t i = 0; i < COUNT_OF(rows); i++)
    assert_contains(csv, rows[i]);
}

static void purpose_tells_a_fault_in_the_words_of_the_spec(void **state) {
  harness *bench = *state;
  assert_ok(harness_load(bench, "m.ceg",
                         "input age: 0..120\ncause banned\neffect admit\n"
                         "if age >= 18 and not banned then admit\n"));
  const char *text = harness_generate(bench, "strategy=mutation format=jsonl explain");
  assert_contains(text, "'not banned' in 'age >= 18 and not banned' stuck at true (R[1], line 4)");
  assert_contains(text, "'age >= 18' with 17 for 18 (R[1], line 4)");
}

static void every_explained_test_has_a_purpose(void **state) {
  harness *bench = *state;
  for (uint64_t seed = 0; seed < 30; seed++) {
    spec_recipe recipe = {.causes = 5, .effects = 2, .nodes = seed % 3, .masks = seed % 2};
    assert_ok(harness_load(bench, "m.ceg", random_spec(bench->arena, seed, recipe)));
    suite tests = harness_suite(bench, "strategy=mcdc explain");
    for (size_t i = 0; i < tests.tests.count; i++)
      assert_contains(tests.tests.items[i].purpose, " stuck at ");
  }
}

static void hand_test_that_leaves_causes_open_costs_no_further_test(void **state) {
  harness *bench = *state;
  assert_ok(harness_load(bench, "m.ceg", with(bench, three_causes, "test no_b: not b\n")));
  assert_contains(harness_generate(bench, "strategy=mcdc format=csv"), "\n1,1,0,1,0,no_b\n");
  assert_contains(cm_job_summary(bench->handle), "4 tests");
}

static void a_threshold_at_an_end_of_the_range_is_tested(void **state) {
  harness *bench = *state;
  assert_ok(harness_load(bench, "m.ceg",
                         "input score: 0..100\neffect low, top\n"
                         "if score >= 0 and score < 50 then low\n"
                         "if score >= 90 and score <= 100 then top\n"));
  const char *tests = harness_generate(bench, "format=csv");
  assert_contains(tests, ",0,1,0\n");
  assert_contains(tests, ",100,0,1\n");
}

static void hand_tests_that_one_rule_meets_stay_two(void **state) {
  harness *bench = *state;
  const char *text =
      with(bench, three_causes, "test one: a and b and c\ntest two: a and b and c\n");
  assert_ok(harness_load(bench, "m.ceg", text));
  assert_contains(harness_generate(bench, "strategy=mcdc format=csv"),
                  "\n1,1,1,1,1,one\n2,1,1,1,1,two\n");
}

static void hand_tests_that_the_minimum_would_join_leave_no_needless_test(void **state) {
  harness *bench = *state;
  const char *text = with(bench, three_causes, "test with_a: a\ntest with_b: b\ntest with_c: c\n");
  assert_ok(harness_load(bench, "m.ceg", text));
  assert_int_equal(harness_suite(bench, "strategy=mcdc").tests.count, 4);
}

static void search_never_changes_what_a_hand_test_asks_for(void **state) {
  harness *bench = *state;
  const char *tests = "test first: c0 and not c5\ntest second: c7 xor c8\n";
  assert_ok(harness_load(bench, "m.ceg", with(bench, large_spec(bench, 30), tests)));
  suite made = harness_suite(bench, "strategy=mutation effort=0.02");
  const test *first = &made.tests.items[0], *second = &made.tests.items[1];
  assert_string_equal(first->name, "first");
  assert_true(first->cells[0] && !first->cells[5] && second->cells[7] != second->cells[8]);
}

static void kept_tests_are_completed_corrected_or_dropped(void **state) {
  harness *bench = *state;
  assert_ok(harness_load(bench, "m.ceg", with(bench, three_causes, "I(a, b)\n")));
  const char *old = "id,a,b,x\n7,0,1,1\n9,0,0,0\n";
  const char *csv = harness_generate(bench, keep_option(bench, "strategy=mcdc format=csv", old));
  assert_contains(csv, "x\n7,0,1,1,0\n10,");
  assert_contains(cm_job_summary(bench->handle), "4 tests");
  assert_contains(harness_messages(bench),
                  "kept test 9 (line 3) is dropped: it breaks Y[1]: I(a, b)");
  assert_contains(harness_messages(bench),
                  "kept test 7 (line 2) is corrected: it now expects no x");
}

static void new_cause_leaves_what_a_kept_test_expects(void **state) {
  harness *bench = *state;
  assert_ok(harness_load(bench, "m.ceg", three_causes));
  harness_set(bench, keep_option(bench, "format=csv", "a,b,x\n1,1,1\n"));
  assert_contains(harness_generate(bench, "strategy=mcdc"), "x\n1,1,1,1,1\n");
  assert_contains(harness_generate(bench, "strategy=tway"), "x\n1,1,1,1,1\n");
  assert_null(strstr(harness_messages(bench), "now expects"));
}

static void assert_kept_unchanged(harness *bench, size_t causes) {
  const char *extra = "input age: 0..99\nif age < 30 then e0\ntest named: c3\n";
  assert_ok(harness_load(bench, "m.ceg", with(bench, large_spec(bench, causes), extra)));
  const char *first = with(bench, harness_generate(bench, "format=csv effort=0.01"), "");
  assert_string_equal(harness_generate(bench, keep_option(bench, "seed=2", first)), first);
}

static void keeping_a_complete_small_suite_changes_nothing(void **state) {
  assert_kept_unchanged(*state, 6);
}

static void keeping_a_complete_large_suite_changes_nothing(void **state) {
  assert_kept_unchanged(*state, 30);
}

static void suite_is_the_same_on_any_number_of_threads(void **state) {
  harness *bench = *state;
  buffer text = {.arena = bench->arena};
  for (size_t i = 0; i < 240; i++)
    buffer_format(&text, "cause c%zu\n", i);
  buffer_text(&text, "effect x\n");
  for (size_t first = 0; first < 240; first += 4)
    for (size_t i = 0; i < 20; i++)
      buffer_format(&text, "%s%sc%zu%s", i ? " and " : "if ", (first + i * i) % 3 ? "" : "not ",
                    (first + i) % 240, i == 19 ? " then x\n" : "");
  assert_ok(harness_load(bench, "m.ceg", buffer_string(&text)));
  const char *options = "strategy=mcdc format=csv effort=0.005 threads=1";
  const char *alone = with(bench, harness_generate(bench, options), "");
  assert_string_equal(harness_generate(bench, "threads=3"), alone);
}

static void effort_that_time_names_repeats_its_suite(void **state) {
  harness *bench = *state;
  assert_ok(harness_load(bench, "m.ceg", large_spec(bench, 40)));
  const char *timed = with(bench, harness_generate(bench, "format=csv time=0.05"), "");
  const char *named = strstr(cm_job_summary(bench->handle), "--effort ");
  assert_non_null(named);
  named += strlen("--effort ");
  const char *options =
      text_format(bench->arena, "time=0 effort=%.*s", (int)strcspn(named, " "), named);
  assert_string_equal(harness_generate(bench, options), timed);
}

static void too_many_faults_are_refused_with_a_way_forward(void **state) {
  harness *bench = *state;
  buffer text = {.arena = bench->arena};
  for (size_t i = 0; i < 2000; i++)
    buffer_format(&text, "cause c%zu\nif c%zu and c%zu then x\n", i, i, (i + 1) % 2000);
  assert_ok(harness_load(bench, "m.ceg", with(bench, buffer_string(&text), "effect x\n")));
  assert_int_equal(cm_generate(bench->handle, bench->model, &bench->output), CM_OVER_LIMIT);
  assert_contains(harness_messages(bench), "use --strategy mcdc");
}

static void myers_makes_one_operand_of_an_or_true_at_a_time(void **state) {
  harness *bench = *state;
  assert_ok(harness_load(bench, "m.ceg",
                         "cause a\ncause b\ncause c\neffect x\n"
                         "if a or b xor c then x\nrequire not c or a\n"));
  assert_string_equal(harness_generate(bench, "strategy=myers format=csv"),
                      "id,a,b,c,x\n1,1,0,0,1\n2,0,1,0,1\n");
}

static void myers_tries_every_way_for_an_and_to_fail(void **state) {
  harness *bench = *state;
  assert_ok(harness_load(bench, "m.ceg",
                         "cause a\ncause b\ncause c\neffect x\n"
                         "if not (a and b and c) then x\n"));
  assert_int_equal(harness_suite(bench, "strategy=myers").tests.count, 7);
}

static void myers_adds_choices_that_are_too_many_to_multiply(void **state) {
  harness *bench = *state;
  buffer text = {.arena = bench->arena}, all = {.arena = bench->arena};
  for (size_t i = 0; i < 20; i++) {
    buffer_format(&text, "cause a%zu\ncause b%zu\n", i, i);
    buffer_format(&all, "%sa%zu or b%zu", i ? ", " : "", i, i);
  }
  buffer_format(&text, "effect x\nif AND(%s) then x\nrequire not a7\n", buffer_string(&all));
  assert_ok(harness_load(bench, "m.ceg", buffer_string(&text)));
  assert_int_equal(harness_suite(bench, "strategy=myers").tests.count, 1 + 19);
}

static void myers_refuses_an_and_with_too_many_ways_to_fail(void **state) {
  harness *bench = *state;
  buffer text = {.arena = bench->arena}, all = {.arena = bench->arena};
  for (size_t i = 0; i < 70; i++) {
    buffer_format(&text, "cause c%zu\n", i);
    buffer_format(&all, "%sc%zu", i ? ", " : "", i);
  }
  buffer_format(&text, "effect x\nif NAND(%s) then x\n", buffer_string(&all));
  assert_ok(harness_load(bench, "m.ceg", buffer_string(&text)));
  harness_set(bench, "strategy=myers");
  assert_int_equal(cm_generate(bench->handle, bench->model, &bench->output), CM_OVER_LIMIT);
}

static void free_causes_get_valid_values_that_reveal_faults(void **state) {
  harness *bench = *state;
  assert_ok(harness_load(bench, "m.ceg", with(bench, three_causes, "cause d\nE(b, d)\n")));
  bool rules[] = {false, false, false, true, false, false, false, false};
  const bool any[] = {false, true, true, true, true, false, true, false};
  assert_ok(fill_free_causes(bench->job, &bench->model->spec, rules, any, 2));
  const bool best[] = {false, true, true, false, true, false, true, false};
  assert_memory_equal(rules, best, sizeof best);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      HARNESS_TEST(and_of_three_takes_four_tests),
      HARNESS_TEST(mutation_tests_both_sides_of_every_threshold),
      HARNESS_TEST(purpose_tells_a_fault_in_the_words_of_the_spec),
      HARNESS_TEST(every_explained_test_has_a_purpose),
      HARNESS_TEST(hand_test_that_leaves_causes_open_costs_no_further_test),
      HARNESS_TEST(a_threshold_at_an_end_of_the_range_is_tested),
      HARNESS_TEST(hand_tests_that_one_rule_meets_stay_two),
      HARNESS_TEST(hand_tests_that_the_minimum_would_join_leave_no_needless_test),
      HARNESS_TEST(search_never_changes_what_a_hand_test_asks_for),
      HARNESS_TEST(kept_tests_are_completed_corrected_or_dropped),
      HARNESS_TEST(new_cause_leaves_what_a_kept_test_expects),
      HARNESS_TEST(keeping_a_complete_small_suite_changes_nothing),
      HARNESS_TEST(keeping_a_complete_large_suite_changes_nothing),
      HARNESS_TEST(suite_is_the_same_on_any_number_of_threads),
      HARNESS_TEST(effort_that_time_names_repeats_its_suite),
      HARNESS_TEST(too_many_faults_are_refused_with_a_way_forward),
      HARNESS_TEST(myers_makes_one_operand_of_an_or_true_at_a_time),
      HARNESS_TEST(myers_tries_every_way_for_an_and_to_fail),
      HARNESS_TEST(myers_adds_choices_that_are_too_many_to_multiply),
      HARNESS_TEST(myers_refuses_an_and_with_too_many_ways_to_fail),
      HARNESS_TEST(free_causes_get_valid_values_that_reveal_faults),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
