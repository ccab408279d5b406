#include <jansson.h>

#include "tests/support/harness.h"

/* Reads the model, and returns its outline, which must be JSON. */
static const char *outline_of(void **state, const char *name, const char *text) {
  harness *bench = *state;
  assert_ok(harness_load(bench, name, text));
  const char *outline = harness_call(bench, "", cm_outline);
  json_t *parsed = json_loads(outline, JSON_REJECT_DUPLICATES, NULL);
  assert_non_null(parsed);
  json_decref(parsed);
  return outline;
}

static void empty_model_of_each_kind_has_an_outline(void **state) {
  assert_contains(outline_of(state, "m.ceg", ""), "\"kind\": \"spec\", \"causes\": []");
  assert_contains(outline_of(state, "m.pict", ""), "\"kind\": \"params\", \"parameters\": []");
  assert_contains(outline_of(state, "m.fsm", ""), "\"exits\": [], \"entry\": \"\"");
}

static void spec_statements_come_with_their_lines_and_gates(void **state) {
  const char *outline = outline_of(state, "m.ceg",
                                   "cause a: a \"b\"\ncause b\neffect e\n"
                                   "if a and not b then e # why\nE(b, e)\n");
  assert_contains(outline, "{\"line\": 1, \"name\": \"a\", \"description\": \"a \\\"b\\\"\", "
                           "\"wire\": 2}");
  assert_contains(outline, "\"condition\": \"a and not b\", \"targets\": [\"e\"]");
  assert_contains(outline, "{\"op\": \"and\", \"operands\": [2, 5]}");
  assert_contains(outline,
                  "{\"line\": 5, \"label\": \"Y[1]\", \"text\": \"E(b, e)\", \"gates\": [");
}

static void comparison_says_on_which_side_it_holds(void **state) {
  const char *outline =
      outline_of(state, "m.ceg", "input sum: 0.00..9.99\neffect e\nif sum >= 2.50 then e\n");
  assert_contains(outline, "\"domain\": \"0.00..9.99\"");
  assert_contains(outline, "\"constant\": \"2.50\", \"holds\": [false, true, true]");
  assert_contains(outline, "\"constraints\": []");
}

static void constraint_over_several_lines_says_where_it_ends(void **state) {
  const char *outline =
      outline_of(state, "m.pict", "é: ~0, 1 | one (2)\nB: x, y\nIF [B] = \"x\"\nTHEN [é] = 1;\n");
  assert_contains(outline, "\"typed\": [\"~0\", \"1 | one (2)\"], "
                           "\"values\": [[\"0\"], [\"1\", \"one\"]]");
  assert_contains(outline, "\"line\": 3, \"column\": 1, \"endLine\": 4, \"endColumn\": 14");
}

static void transition_comes_in_the_parts_that_a_form_edits(void **state) {
  const char *outline = outline_of(state, "m.fsm",
                                   "counter n = 0\ntoken say(text)\nentry a\nexit \"b c\"\n"
                                   "a -> \"b c\": go [n < 2] / say(\"hi\"), n = n + 1 @0.5\n");
  assert_contains(outline, "\"exits\": [\"b c\"], \"entry\": \"a\", "
                           "\"entryStatements\": [{\"line\": 3}]");
  assert_contains(outline, "\"guard\": \"n < 2\", \"commands\": \"say(\\\"hi\\\"), n = n + 1\", "
                           "\"weight\": \"0.5\"");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      HARNESS_TEST(empty_model_of_each_kind_has_an_outline),
      HARNESS_TEST(spec_statements_come_with_their_lines_and_gates),
      HARNESS_TEST(comparison_says_on_which_side_it_holds),
      HARNESS_TEST(constraint_over_several_lines_says_where_it_ends),
      HARNESS_TEST(transition_comes_in_the_parts_that_a_form_edits),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
