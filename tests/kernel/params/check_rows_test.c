#include "tests/support/harness.h"
#include "tests/support/random_params.h"

static const char *checked(harness *bench, const char *text, cm_status wanted) {
  assert_ok(harness_load(bench, "m.pict", text));
  assert_int_equal(cm_check(bench->handle, bench->model), wanted);
  return harness_messages(bench);
}

static void a_stated_exclusion_is_no_finding(void **state) {
  assert_string_equal(
      checked(*state, "A: 1, 2, ~3\nB: 1, 2, ~3\nIF [A] = 1 THEN [B] = 2;\n", CM_OK), "");
}

static void a_contradiction_names_only_its_lines(void **state) {
  assert_contains(checked(*state, "A: 1, 2\nB: 1, 2\n[A] = 1;\n[B] = 1;\n[A] = 2;\n", CM_INVALID),
                  "line 3 and line 5 contradict");
}

static void a_model_needs_an_input_and_a_positive_row(void **state) {
  assert_contains(checked(*state, "# nothing\n", CM_INVALID), "declares no parameter");
  assert_contains(checked(*state, "$R: 1, 2\n", CM_INVALID), "that is not a result");
  assert_contains(checked(*state, "A: 1, ~2\n[A] = 2;\n", CM_INVALID),
                  "every row has a negative value, because of line 2");
}

static void an_implied_exclusion_is_noted_with_its_lines(void **state) {
  assert_string_equal(
      checked(*state,
              "A: 1, 2\nB: 1, 2\nC: 1, 2\nIF [A] = 1 THEN [B] = 1;\nIF [B] = 1 THEN [C] = 1;\n",
              CM_OK),
      "m.pict:1:1: note: A = 1 and C = 2 can never occur together, because of line 4 and line 5 "
      "[impossible-tuple]\n");
}

static void a_larger_tuple_is_noted_only_if_all_its_parts_can_occur(void **state) {
  const char *text = "A: 1, 2\nB: <A>\nC: <A>\nD: <A>\n"
                     "IF [A] = 1 AND [B] = 1 THEN [D] = 1;\nIF [D] = 1 THEN [C] = 1;\n";
  assert_string_equal(checked(*state, text, CM_OK), "");
  harness_set(*state, "strength=3");
  assert_string_equal(checked(*state, text, CM_OK),
                      "m.pict:1:1: note: A = 1, B = 1 and C = 2 can never occur together, because "
                      "of line 5 and line 6 [impossible-tuple]\n");
}

static void constraints_that_change_nothing_are_named(void **state) {
  assert_contains(checked(*state, "A: 1, 2\n[A] = 1 OR [A] = 2;\n", CM_NEGATIVE),
                  "m.pict:2:1: warning: this constraint changes nothing");
  assert_string_equal(checked(*state, "A: 1, 2\nB: <A>\n[A] = [B];\n[B] = [A];\n", CM_OK),
                      "m.pict:4:1: note: this constraint changes nothing, since it follows from "
                      "line 3 [redundant-constraint]\n");
}

static void impossible_values_are_those_of_brute_force(void **state) {
  harness *bench = *state;
  for (uint64_t seed = 0; seed < 150; seed++) {
    assert_ok(
        harness_load(bench, "m.pict", random_params_text(bench->arena, seed, WITH_EVERYTHING)));
    assert_in_range(cm_check(bench->handle, bench->model), CM_OK, CM_NEGATIVE);
    const params *model = &bench->model->params;
    suite rows = every_assignment(bench->arena, model);
    for (size_t p = 0; p < model->parameters.count; p++) {
      const parameter *each = &model->parameters.items[p];
      for (size_t v = 0; v < each->values.count && !each->values.items[v].absent; v++) {
        bool occurs = false;
        for (size_t r = 0; r < rows.tests.count; r++)
          occurs |= rows.tests.items[r].cells[p] == v;
        const char *finding = text_format(bench->arena, "warning: %s = %s can never occur, because",
                                          each->name, each->values.items[v].names.items[0]);
        assert_int_equal(!strstr(harness_messages(bench), finding), occurs);
      }
    }
  }
}

static void generate_names_only_the_first_impossible_values(void **state) {
  assert_ok(harness_load(*state, "m.pict", "A: 0,1,2,3,4,5,6,7,8,9,10,11,12\n[A] = 0;\n"));
  harness_generate(*state, "strategy=full");
  assert_contains(harness_messages(*state), "A = 10 can never occur, because of line 2");
  assert_contains(harness_messages(*state), "2 more values can never occur");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      HARNESS_TEST(a_stated_exclusion_is_no_finding),
      HARNESS_TEST(a_contradiction_names_only_its_lines),
      HARNESS_TEST(a_model_needs_an_input_and_a_positive_row),
      HARNESS_TEST(an_implied_exclusion_is_noted_with_its_lines),
      HARNESS_TEST(a_larger_tuple_is_noted_only_if_all_its_parts_can_occur),
      HARNESS_TEST(constraints_that_change_nothing_are_named),
      HARNESS_TEST(impossible_values_are_those_of_brute_force),
      HARNESS_TEST(generate_names_only_the_first_impossible_values),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
