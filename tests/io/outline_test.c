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

static void characters_are_classed_as_their_reader_took_them(void **state) {
  assert_contains(outline_of(state, "m.ceg",
                             "input é: C#, F # why\ncause a: # b\neffect e\n"
                             "L: if a and # on\n  é = F then e\n"),
                  "\"classes\": [\"kkkkk          ccccc\", \"kkkkk\", \"kkkkkk\", "
                  "\"ll kk   kkk cccc\", \"        kkkk\"");
  assert_contains(outline_of(state, "m.pict", "# a\nA: 1, # 2\nNOT [A] = \"1\";\n"),
                  "\"classes\": [\"ccc\", \"\", \"kkk lll   ttt\"");
  assert_contains(outline_of(state, "m.fsm", "entry a\na -> b: \"#\" # c\n"),
                  "\"classes\": [\"kkkkk\", \"        ttt ccc\"");
}

static void parameters_say_which_pairs_are_not_asked_for(void **state) {
  assert_contains(outline_of(state, "m.pict", "A @ 1: 1, 2\nB: 1, 2\nC: 1, 2\n"),
                  "\"unpaired\": [[], [0], [0]]");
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

static void parameters_and_their_values_come_with_their_places(void **state) {
  const char *outline = outline_of(state, "m.pict",
                                   "é: -4, 4\nB: x, y WHEN [É] <> 4\n"
                                   "IF [é] IN {-4, 4} OR IsNegative(b)\n"
                                   "THEN [B] = \"X\" AND [é] >= 4;\n");
  assert_contains(outline, "\"é\": [[2, 14, 17], [2, 21, 22, \"4\"], [3, 4, 7], "
                           "[3, 12, 14, \"-4\"], [3, 16, 17, \"4\"], [4, 20, 23]]");
  assert_contains(outline, "\"B\": [[3, 32, 35], [4, 6, 9], [4, 12, 15, \"X\"]]");
}

static void machine_tells_data_from_values_and_calls_of_the_same_name(void **state) {
  const char *outline = outline_of(state, "m.fsm",
                                   "variable v: v1, n1\ncounter n = 0\ntoken v(n)\n"
                                   "function f(n): v(n)\n"
                                   "v -> v: v [v = v1 and n < 2] / v( n ), n = 1\n");
  assert_contains(outline, "\"uses\": {\"v\": [[5, 12, 13], [5, 16, 18, \"v1\"]], "
                           "\"n\": [[5, 23, 24], [5, 35, 36], [5, 40, 41]]}");
  assert_contains(outline, "{\"name\": \"v\", \"line\": 5, \"column\": 32, \"nameEnd\": 33, "
                           "\"endColumn\": 38, \"arguments\": [\"n\"]}");
}

static void groups_of_states_come_as_they_were_written(void **state) {
  const char *outline =
      outline_of(state, "m.fsm", "state on: a, b\nentry on\nexit on\na -> b: go\non -> c: off\n");
  assert_contains(outline,
                  "\"groups\": [{\"line\": 1, \"name\": \"on\", \"members\": [\"a\", \"b\"]}]");
  assert_contains(outline, "{\"line\": 5, \"from\": \"on\", \"to\": \"c\"");
  assert_contains(outline, "{\"line\": 5, \"from\": \"b\", \"to\": \"c\"");
  assert_contains(outline, "\"entry\": \"on\", \"exits\": [\"on\"]");
}

static void complete_line_stands_among_the_constraints(void **state) {
  assert_contains(outline_of(state, "m.ceg", "cause a\neffect e\nif a then e\nCOMPLETE(e) # all\n"),
                  "{\"line\": 4, \"label\": \"\", \"text\": \"COMPLETE(e)\"");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      HARNESS_TEST(empty_model_of_each_kind_has_an_outline),
      HARNESS_TEST(spec_statements_come_with_their_lines_and_gates),
      HARNESS_TEST(characters_are_classed_as_their_reader_took_them),
      HARNESS_TEST(parameters_say_which_pairs_are_not_asked_for),
      HARNESS_TEST(comparison_says_on_which_side_it_holds),
      HARNESS_TEST(constraint_over_several_lines_says_where_it_ends),
      HARNESS_TEST(transition_comes_in_the_parts_that_a_form_edits),
      HARNESS_TEST(parameters_and_their_values_come_with_their_places),
      HARNESS_TEST(machine_tells_data_from_values_and_calls_of_the_same_name),
      HARNESS_TEST(groups_of_states_come_as_they_were_written),
      HARNESS_TEST(complete_line_stands_among_the_constraints),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
