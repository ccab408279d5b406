#include "tests/support/harness.h"

#define DOOR                                                                  \
  "cause badge: a badge is shown\ncause alarm\neffect open: the door opens\n" \
  "if badge or alarm then open\n"

static void text_gives_the_true_causes_in_the_specs_own_words(void **state) {
  harness *bench = *state;
  assert_ok(harness_load(bench, "m.ceg", DOOR "test visit: badge and not alarm\n"));
  const char *text = harness_generate(bench, "strategy=full format=text");
  assert_contains(text, "Test 1, rule 1\n  given   no cause\n  expect  no effect\n\n");
  assert_contains(text,
                  "Test 3, rule 3: visit\n  given   a badge is shown\n  expect  the door opens\n");
  assert_contains(text, "  given   a badge is shown\n          alarm\n");
}

static void all_causes_marks_each_as_true_false_or_free(void **state) {
  harness *bench = *state;
  assert_ok(harness_load(bench, "m.ceg", DOOR));
  const char *text = harness_generate(bench, "strategy=merge format=text all-causes");
  assert_contains(text, "√ a badge is shown\n          ○ alarm (here false)\n");
  assert_contains(text, "× a badge is shown\n          × alarm\n");
}

static void all_causes_gives_jsonl_the_ranges_and_comparisons(void **state) {
  harness *bench = *state;
  assert_ok(harness_load(bench, "m.ceg", "input a: 0..9\neffect e\nif a < 3 then e\n"));
  assert_contains(harness_generate(bench, "strategy=merge format=jsonl all-causes"),
                  "\"ranges\": [[\"a\", \"3..9\"]], \"comparisons\": []}\n");
  assert_ok(harness_load(bench, "m.ceg",
                         "input a: 0..9\ninput b: 0..9\neffect e\nif a + b > 5 then e\n"));
  assert_contains(harness_generate(bench, "strategy=mutation"),
                  "{\"e\": true}, \"ranges\": [], \"comparisons\": [[\"a + b > 5\", \"1\"]]}\n");
}

static void comparisons_are_listed_once_and_only_if_they_were_written(void **state) {
  harness *bench = *state;
  assert_ok(harness_load(bench, "m.ceg",
                         "input a: 0..9\ninput b: 0..9\noutput c: 0..9\neffect e\n"
                         "if a + b > 5 then e\nif a + b > 5 then c = a\nelse c = b\n"));
  assert_contains(harness_generate(bench, "strategy=mutation format=jsonl all-causes"),
                  "\"comparisons\": [[\"a + b > 5\", \"1\"]]}\n");
  assert_contains(harness_generate(bench, "strategy=full"),
                  "\"comparisons\": [[\"a + b > 5\", \"1\"]]}\n");
}

static void a_rule_that_no_value_fits_still_has_its_comparisons(void **state) {
  harness *bench = *state;
  assert_ok(harness_load(
      bench, "m.ceg", "input a: 0..9\noutput b: 0..9\nif a < 3 or a > 6 then b = 1\nelse b = 2\n"));
  const char *last =
      harness_generate(bench, "strategy=full format=jsonl all-causes all-rules only=4");
  assert_contains(last, "\"validity\": \"input a\"");
  assert_contains(last, "\"1\"], [");
  assert_contains(last, "\"1\"]]}");
}

static void a_document_names_the_options_that_chose_its_tests(void **state) {
  harness *bench = *state;
  assert_ok(harness_load(bench, "m.ceg", DOOR));
  assert_contains(harness_generate(bench, "strategy=tway format=xml"), "<suite strategy=\"tway\">");
  assert_contains(harness_generate(bench, "strength=1 limit=9 effort=0.5"),
                  "<suite strategy=\"tway\" strength=\"1\" limit=\"9\" effort=\"0.500\">");
}

static void explain_says_what_a_test_is_for(void **state) {
  harness *bench = *state;
  assert_ok(harness_load(bench, "m.ceg", DOOR));
  assert_contains(harness_generate(bench, "strategy=mcdc format=text explain"), "\n  for     ");
  assert_contains(harness_generate(bench, "format=decision-table"), "\nrule 3: ");
}

static void control_characters_never_reach_the_terminal(void **state) {
  harness *bench = *state;
  assert_ok(
      harness_load(bench, "m.ceg", "cause a: \033[2Jx\neffect \"\033y\"\nif a then \"\033y\"\n"));
  assert_null(strchr(harness_generate(bench, "strategy=full format=text"), '\033'));
  assert_null(strchr(harness_generate(bench, "format=decision-table"), '\033'));
}

static void text_gives_a_parameter_models_values(void **state) {
  harness *bench = *state;
  assert_ok(harness_load(bench, "m.pict", "Size: 1, ~0\nProxy: off\nPort: 80 WHEN [Size] = 1\n"));
  const char *text = harness_generate(bench, "strategy=full format=text");
  assert_contains(text, "  given   Size = 1\n          Proxy = off\n          Port = 80\n\n");
  assert_contains(text, "  given   Size = 0 (invalid)\n          Proxy = off\n\n");
}

static void all_rules_shows_the_absorbed_and_excluded_ones_and_chinese_lines_up(void **state) {
  harness *bench = *state;
  assert_ok(harness_load(bench, "m.ceg",
                         "C[1]: 投币\nC[2]: press\nE[1]: 出货\nC[1] = E[1]\nE(C[1], C[2])\n"));
  assert_string_equal(harness_generate(bench, "format=decision-table all-rules"),
                      "rule             1  2  3  4\n"
                      "validity         1  H  1  Y[1]\n"
                      "==============================\n"
                      "C[1]      投币   0  0  1  1\n"
                      "C[2]      press  -  1  0  1\n"
                      "==============================\n"
                      "E[1]      出货   0  0  1  1\n");
}

static void a_merged_rule_shows_the_values_that_it_allows_an_input(void **state) {
  harness *bench = *state;
  assert_ok(harness_load(bench, "m.ceg",
                         "input sum: 0.0..9.9\ninput plan: free, plus, pro\neffect x\n"
                         "if sum != 5 and plan != free then x\n"));
  const char *table = harness_generate(bench, "format=decision-table");
  assert_contains(table, "sum   0.0..4.9, 5.1..9.9");
  assert_contains(table, "plan  plus, pro");
  assert_contains(harness_generate(bench, "strategy=merge format=text"),
                  "plan = plus (any of plus, pro)");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      HARNESS_TEST(text_gives_the_true_causes_in_the_specs_own_words),
      HARNESS_TEST(all_causes_marks_each_as_true_false_or_free),
      HARNESS_TEST(all_causes_gives_jsonl_the_ranges_and_comparisons),
      HARNESS_TEST(comparisons_are_listed_once_and_only_if_they_were_written),
      HARNESS_TEST(a_rule_that_no_value_fits_still_has_its_comparisons),
      HARNESS_TEST(a_document_names_the_options_that_chose_its_tests),
      HARNESS_TEST(explain_says_what_a_test_is_for),
      HARNESS_TEST(control_characters_never_reach_the_terminal),
      HARNESS_TEST(text_gives_a_parameter_models_values),
      HARNESS_TEST(all_rules_shows_the_absorbed_and_excluded_ones_and_chinese_lines_up),
      HARNESS_TEST(a_merged_rule_shows_the_values_that_it_allows_an_input)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
