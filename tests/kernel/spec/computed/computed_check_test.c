#include "tests/support/harness.h"

/* On these declarations, from line 7 on. */
static void load(harness *bench, const char *lines) {
  assert_ok(harness_load(bench, "m.ceg",
                         text_format(bench->arena,
                                     "input age: 0..120\ninput debt: 0..999\ninput income: 0..999\n"
                                     "cause member\noutput fare: child, adult\neffect risky\n%s",
                                     lines)));
}

#define SOUND_FARE "if age < 18 or member then fare = child\nelse fare = adult\n"
#define SOUND_RISK "if debt > income then risky\n"

static const char *findings(harness *bench, const char *lines, cm_status status) {
  load(bench, lines);
  assert_int_equal(cm_check(bench->handle, bench->model), status);
  return harness_messages(bench);
}

static cm_status generate(harness *bench, const char *options, const char *lines) {
  harness_set(bench, options);
  load(bench, lines);
  return cm_generate(bench->handle, bench->model, &bench->output);
}

static void sound_rules_have_no_finding(void **state) {
  assert_string_equal(findings(*state, SOUND_FARE SOUND_RISK, CM_OK), "");
}

static void contradiction_through_arithmetic_names_only_its_constraints(void **state) {
  const char *told = findings(*state,
                              "require debt + income < 10\nrequire member\nrequire debt > 5\n"
                              "require income > 5\n" SOUND_FARE SOUND_RISK,
                              CM_INVALID);
  assert_contains(told, "Y[1], Y[3] and Y[4] contradict each other");
  assert_null(strstr(told, "Y[2]"));
}

static void hand_test_that_no_input_meets_is_an_error(void **state) {
  assert_contains(
      findings(
          *state,
          "require debt <= 2 * income\ntest broke: debt = 9 and income = 4\n" SOUND_FARE SOUND_RISK,
          CM_INVALID),
      "test broke cannot keep Y[1]");
}

#define CONFLICT "A: if age <= 18 then fare = child\nB: if age >= 18 then fare = adult\n" SOUND_RISK

static void conflict_stops_generate_with_both_lines_and_its_input(void **state) {
  harness *bench = *state;
  assert_int_equal(generate(bench, "", CONFLICT), CM_INVALID);
  assert_contains(harness_messages(bench),
                  "m.ceg:7:1: error: A and B conflict over fare: both apply when age = 18;");
  assert_contains(harness_messages(bench), "m.ceg:8:1: note: this is B");
}

static void allowed_conflict_leaves_its_inputs_without_a_test(void **state) {
  harness *bench = *state;
  assert_ok(generate(bench, "allow=conflict strategy=full format=csv", CONFLICT));
  assert_contains(cm_job_summary(bench->handle), "the inputs on which rules conflict have no test");
  assert_null(strstr(buffer_string(&bench->written), ",18,"));
}

static void conflict_on_every_input_cannot_be_allowed(void **state) {
  assert_int_equal(generate(*state, "allow=conflict",
                            "if true then fare = child\nif true then fare = adult\n" SOUND_RISK),
                   CM_INVALID);
  assert_contains(harness_messages(*state), "rules conflict on every input");
}

static void division_by_zero_is_never_passed_over(void **state) {
  harness *bench = *state;
  static const char *const conditions[] = {"debt / income > 0.5", "debt / income != 2",
                                           "debt / income in (1, 2)"};
  for (size_t i = 0; i < COUNT_OF(conditions); i++) {
    assert_ok(generate(bench, "strategy=mcdc",
                       text_format(bench->arena, SOUND_FARE "if %s then risky\n", conditions[i])));
    assert_contains(harness_messages(bench), "'debt / income' divides by zero when income = 0;");
    assert_contains(cm_job_summary(bench->handle), "the inputs that divide by zero have no test");
  }
}

static void guarded_division_is_sound(void **state) {
  findings(*state, SOUND_FARE "if income > 0 and debt / income > 0.5 then risky\n", CM_OK);
}

static void each_gap_is_told_by_what_matters(void **state) {
  const char *told = findings(
      *state,
      "if age < 18 then fare = child\nif age > 18 and member then fare = adult\n" SOUND_RISK,
      CM_NEGATIVE);
  assert_contains(told, "fare gets no value when age >= 18 and not member (such as age = ");
  assert_contains(told, "fare gets no value when age = 18;");
}

static void output_out_of_range_is_told_with_its_value(void **state) {
  assert_contains(findings(*state, SOUND_FARE SOUND_RISK "output fee: 0..239\nlet fee = 2 * age\n",
                           CM_NEGATIVE),
                  "fee leaves its range, for example when age = 120: it is 240, not within 0..239");
}

static void hidden_rule_names_just_the_rules_that_hide_it(void **state) {
  assert_contains(
      findings(*state,
               "A: if age < 18 then fare = child\nB: else if debt > 9 then fare = adult\n"
               "C: else if member then fare = child\n"
               "D: else if age < 9 or member then fare = adult\nelse fare = adult\n" SOUND_RISK,
               CM_NEGATIVE),
      "D never applies: it is hidden by A and C,");
}

static void impossible_effect_and_value_name_the_constraint(void **state) {
  const char *told = findings(
      *state, "require debt <= income\nrequire age < 18\n" SOUND_FARE SOUND_RISK, CM_NEGATIVE);
  assert_contains(told, "risky never happens: it would when debt > income (such as");
  assert_contains(told, "but that is ruled out by Y[1]");
  assert_contains(told, "fare is always child");
  assert_contains(told, "age < 18 is true in every valid test, because of Y[2]");
}

static void input_that_cancels_out_is_idle(void **state) {
  assert_contains(
      findings(*state, SOUND_FARE "if debt + income > income + 5 then risky\n", CM_NEGATIVE),
      "income changes no result: wherever it is used");
}

static void spare_rules_and_operands_are_notes(void **state) {
  const char *told = findings(*state,
                              SOUND_FARE "A: if debt > income and debt > 0 then risky\n"
                                         "B: if debt > 2 * income then risky\n",
                              CM_OK);
  assert_contains(told, "no result changes without 'debt > 0' in");
  assert_contains(told, "no result changes without B: A on line 9 would apply too");
}

/* No two cubes add up to a third, which no solver here can show. */
static void open_question_is_never_passed_off_as_settled(void **state) {
  harness *bench = *state;
  assert_ok(harness_load(bench, "m.ceg",
                         "input a: 1..999\ninput b: 1..999\ninput c: 1..999\neffect odd\n"
                         "if a * a * a + b * b * b = c * c * c then odd\n"));
  assert_ok(cm_count(bench->handle, bench->model, NULL));
  assert_contains(harness_messages(bench), "1 combination of comparisons could be neither reached");
  assert_int_equal(cm_check(bench->handle, bench->model), CM_NEGATIVE);
  assert_contains(harness_messages(bench), "it is not known whether odd ever happens");
}

/* ---- Tables ---- */

static void merged_table_shows_ranges_comparisons_and_formulas(void **state) {
  harness *bench = *state;
  load(bench, SOUND_FARE SOUND_RISK "output fee: 0..999\nif risky then fee = debt - income\n"
                                    "else fee = 0\n");
  const char *table = harness_generate(bench, "format=decision-table");
  assert_contains(table, "18..120");
  assert_contains(table, "\ndebt > income  ");
  assert_contains(table, "debt - income  ");
}

static void kept_and_hand_written_tests_stand_for_their_rules(void **state) {
  harness *bench = *state;
  load(bench, SOUND_FARE SOUND_RISK "test rich: income = 777 and debt = 776 and age = 40\n");
  const char *kept = harness_file(bench, "s.csv", "id,age,debt,income,member\n9,3,500,499,1\n");
  const char *all =
      harness_generate(bench, text_format(bench->arena, "strategy=full format=csv keep=%s", kept));
  assert_contains(all, "\n9,3,500,499,1,child,1,\n10,40,776,777,");
  assert_contains(cm_job_summary(bench->handle), "8 tests by full");
}

static void all_rules_say_which_no_input_can_have_and_read_back(void **state) {
  harness *bench = *state;
  load(bench, SOUND_FARE SOUND_RISK "if debt > income + 5 then risky\n");
  const char *all = harness_generate(bench, "strategy=bubble format=csv all-rules");
  assert_contains(all, "\"values of debt, income\"");
  harness_set(bench, "all-rules=false");
  assert_ok(cm_coverage(bench->handle, bench->model, harness_file(bench, "s.csv", all), NULL));
}

static void empty_cell_stands_for_every_value_under_merge(void **state) {
  harness *bench = *state;
  load(bench, SOUND_FARE "if debt > 5 and income > 5 or true then risky\n");
  harness_set(bench, "strategy=merge");
  const char *head = "age,debt,income,member,fare\n,,,1,child\n3,,,0,child\n";
  const char *good = text_format(bench->arena, "%s18,,,0,adult\n", head);
  const char *bad = text_format(bench->arena, "%s,,,0,adult\n", head);
  assert_ok(cm_coverage(bench->handle, bench->model, harness_file(bench, "s.csv", good), NULL));
  assert_int_equal(
      cm_coverage(bench->handle, bench->model, harness_file(bench, "s.csv", bad), NULL),
      CM_NEGATIVE);
}

static void rules_without_a_comparison_have_one_rule(void **state) {
  harness *bench = *state;
  assert_ok(
      harness_load(bench, "m.ceg", "input n: 0..10\noutput twice: 0..20\nlet twice = 2 * n\n"));
  assert_contains(harness_count(bench, "format=json"), "\"valid\": \"1\"");
  static const char *const strategies[] = {"full", "bubble", "merge", "myers"};
  for (size_t i = 0; i < COUNT_OF(strategies); i++)
    assert_int_equal(
        harness_suite(bench, text_format(bench->arena, "strategy=%s", strategies[i])).tests.count,
        1);
}

static void group_with_too_many_combinations_is_refused(void **state) {
  harness *bench = *state;
  buffer text = {.arena = bench->arena};
  buffer_text(&text, "effect e\ninput base: 0..9\n");
  for (size_t i = 0; i < 20; i++)
    buffer_format(&text, "input n%zu: 0..9\nif n%zu > base then e\n", i, i);
  assert_ok(harness_load(bench, "m.ceg", buffer_string(&text)));
  assert_int_equal(cm_count(bench->handle, bench->model, NULL), CM_OVER_LIMIT);
  assert_contains(harness_messages(bench), "more than the limit of 20,000 combinations");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      HARNESS_TEST(sound_rules_have_no_finding),
      HARNESS_TEST(contradiction_through_arithmetic_names_only_its_constraints),
      HARNESS_TEST(hand_test_that_no_input_meets_is_an_error),
      HARNESS_TEST(conflict_stops_generate_with_both_lines_and_its_input),
      HARNESS_TEST(allowed_conflict_leaves_its_inputs_without_a_test),
      HARNESS_TEST(conflict_on_every_input_cannot_be_allowed),
      HARNESS_TEST(division_by_zero_is_never_passed_over),
      HARNESS_TEST(guarded_division_is_sound),
      HARNESS_TEST(each_gap_is_told_by_what_matters),
      HARNESS_TEST(output_out_of_range_is_told_with_its_value),
      HARNESS_TEST(hidden_rule_names_just_the_rules_that_hide_it),
      HARNESS_TEST(impossible_effect_and_value_name_the_constraint),
      HARNESS_TEST(input_that_cancels_out_is_idle),
      HARNESS_TEST(spare_rules_and_operands_are_notes),
      HARNESS_TEST(open_question_is_never_passed_off_as_settled),
      HARNESS_TEST(merged_table_shows_ranges_comparisons_and_formulas),
      HARNESS_TEST(kept_and_hand_written_tests_stand_for_their_rules),
      HARNESS_TEST(all_rules_say_which_no_input_can_have_and_read_back),
      HARNESS_TEST(empty_cell_stands_for_every_value_under_merge),
      HARNESS_TEST(rules_without_a_comparison_have_one_rule),
      HARNESS_TEST(group_with_too_many_combinations_is_refused),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
