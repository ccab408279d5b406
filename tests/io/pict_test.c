#include "base/limits.h"
#include "base/random.h"
#include "tests/support/row_text.h"

#define assert_rows(text, rows) assert_string_equal(rows_of(*state, "m.pict", text), rows)
#define assert_error(text, part) assert_contains(errors_of(*state, "m.pict", text), part)

static const parameter *parameter_at(void **state, size_t index) {
  return &((harness *)*state)->model->params.parameters.items[index];
}

static void values_are_trimmed_and_may_be_empty(void **state) {
  assert_rows("# title\n\n  Font size :  very small ,,\"big\"\n", "very small  \"big\"");
  assert_string_equal(parameter_at(state, 0)->name, "Font size");
  assert_rows("Font,Times,Arial\n", "Times Arial");
}

static void a_value_has_a_sign_aliases_and_a_weight(void **state) {
  assert_rows("A @ 3: ~ low | tiny (4), f(x), zero (0), b (-1)\n", "~low f(x) zero (0) b");
  const value *first = &parameter_at(state, 0)->values.items[0];
  assert_string_equal(first->names.items[1], "tiny");
  assert_int_equal(first->weight, 4);
  assert_int_equal(parameter_at(state, 0)->order, 3);
}

static void reuse_copies_an_earlier_parameter(void **state) {
  assert_rows("Left: a, ~b\nRight: <left>, <none>\n", "a,a a,~b a,<none> ~b,a ~b,<none>");
  assert_rows("Colour: red\nOther: <Color>\n", "red,<Color>");
  assert_contains(harness_messages(*state), "did you mean 'Colour'");
}

static void a_repeated_value_adds_to_its_weight(void **state) {
  assert_rows("A: x, y, x (2), ~x\n", "x y ~x");
  assert_int_equal(parameter_at(state, 0)->values.items[0].weight, 3);
}

static void separators_follow_the_options(void **state) {
  harness_set(*state, "value-separator=; alias-separator=/ negative-prefix=¬");
  assert_rows("A: 1,5; b/c; ¬d\nB: x\n{ A; B }\n", "1,5,x b,x ~d,x");
}

static void full_width_punctuation_reads_the_same(void **state) {
  assert_rows("城市：北京，上海\nB: 1，2\nIF ［城市］ ＝ “北京” THEN [B] ＝ 2；\n",
              "北京,2 上海,1 上海,2");
  assert_string_equal(harness_messages(*state), "");
}

static void boundaries_give_ends_neighbours_and_middle(void **state) {
  assert_rows("A: boundaries(18..65)\n", "~17 18 19 41 64 65 ~66");
  assert_rows("A: Boundaries( -1 .. 0 ), none\n", "~-2 -1 0 ~1 none");
  assert_rows("A: boundaries(0..0.25)\n", "~-0.01 0.00 0.01 0.12 0.24 0.25 ~0.26");
  assert_rows("A: boundaries(5..5)\n", "~4 5 ~6");
  assert_error("A: boundaries(9..1)\n", "write boundaries(1..9)");
  assert_error("A: boundaries(1, 9)\n", "as in boundaries(18..65)");
  assert_error("A: boundaries(1..9999999999999999999)\n", "at most 18 digits");
}

static void a_parameter_is_absent_where_its_condition_fails(void **state) {
  assert_rows("Port: 1, 2 WHEN [Proxy] = \"on\"\nProxy: on, off\n", "1,on 2,on ,off");
  assert_rows("P: on, off\nQ: 1, 2 when [P] = \"on\"\n[Q] <> 1;\n", "on,2 off,");
  assert_rows("P: on, off\nQ: 1, 2 WHEN [P] = \"on\"\n[Q] >= 1;\n", "on,1 on,2");
  assert_rows("P: ask when idle\n", "ask when idle");
  assert_error("A: 1\nP: , 2 WHEN [A] = 1\n", "name its empty value");
  assert_error("P: 1, 2 WHEN [P] = 1\n", "cannot depend on itself");
}

static void not_binds_before_and_before_or(void **state) {
  assert_rows("A: 0, 1\nB: 0, 1\nNOT [A] = 1 AND [B] = 1;\n", "0,1");
  assert_rows("A: 0, 1\nB: 0, 1\n[A] = 1 OR [A] = 0 AND [B] = 1;\n", "0,1 1,0 1,1");
  assert_rows("A: 0, 1\nB: 0, 1\nif[A]=1then[B]=1else[B]=0;", "0,0 1,1");
  assert_rows("A: 0, 1\nB: 0, 1\nIF\n# why\n([A] = 1)\nTHEN [B] = 0; [B] = 1; # note\n", "0,1");
}

static void sets_patterns_and_signs_select_values(void **state) {
  assert_rows("A: ant, Bee, beetle, ü\n[a] LIKE \"BEE*\" OR [A] LIKE \"?\";\n", "Bee beetle ü");
  assert_rows("A: abab, abb\n[A] NOT LIKE \"*ab\";\n", "abb");
  assert_rows("A: 1, 2, 3\n[A] NOT IN {1, 3.0};\n", "2");
  assert_rows("A: 1, ~2\nB: x, y\nIF IsNegative(A) THEN [B] = \"x\";\n", "1,x 1,y ~2,x");
  assert_rows("A: 1, ~2\nB: x, y\nIF IsPositive() THEN [B] = \"x\";\n", "1,x ~2,x ~2,y");
  assert_rows("A]: a\"b, c\\d\n[A\\]] IN {\"a\\\"b\", \"c\\\\d\"};\n", "a\"b c\\d");
}

static void letter_case_counts_only_when_asked(void **state) {
  assert_rows("A: Ä, ä, b\n[A] = \"ä\";\n", "Ä ä");
  assert_error("A: 1\na: 2\n", "m.pict:2:1: error: 'A' is already declared on line 1");
  harness_set(*state, "case-sensitive");
  assert_rows("A: Ä, ä, b\na: 1\n[A] = \"ä\";\n", "ä,1");
}

static void equal_numbers_go_by_spelling(void **state) {
  assert_rows("P: 3.1, 3.10\n[P] = 3.10;\n", "3.10");
  assert_rows("P: 3.1, 3.10\nQ: 3.1, 3.10\n[P] = [Q];\n", "3.1,3.1 3.10,3.10");
  assert_rows("P: 1, 2\nQ: 1.0, 3\n[P] = [Q];\n", "1,1.0");
}

static void versions_are_never_silently_misordered(void **state) {
  assert_error("P: 3.9, 3.10\n[P] >= 3.9;\n", "list the values with IN");
  assert_error("P: 1.9.0, 1.10.0\n[P] < \"1.9.0\";\n", "compare as text");
  assert_error("P: 3.8, 3.9\nQ: 3.10, 4.0\n[P] < [Q];\n", "look like versions");
  assert_rows("P: 3.9, 3.10, 4.0\n[P] < 4;\n", "3.9 3.10");
  assert_rows("P: 0.25, 0.5, 0.75\n[P] < 0.5;\n", "0.25");
  assert_string_equal(harness_messages(*state), "");
  assert_rows("P: 3.9, 3.11, 3.12\n[P] > 3.11;\n", "3.9 3.12");
  assert_contains(harness_messages(*state), "[version-order]");
  harness_set(*state, "as-pict");
  assert_rows("P: 3.9, 3.10\n[P] >= 3.9;\n", "3.9");
  assert_contains(harness_messages(*state), "[version-order]");
}

static void types_must_agree_but_for_negative_values(void **state) {
  assert_rows("A: 1, 2, ~many\n[A] > 1 OR [A] = \"many\";\n", "2 ~many");
  assert_error("A: 1, many\n[A] = 1;\n", "write \"1\" in quotes");
  assert_error("A: 1, 2\n[A] = \"1\";\n", "without quotes");
  assert_error("A: 1, 2\n[A] LIKE \"1\";\n", "LIKE is for text");
  assert_error("A: 1\nB: x\n[A] = [B];\n", "cannot be compared");
  assert_error("A: 1\n[A] = [a];\n", "compared with itself");
}

static void comparisons_agree_with_arithmetic(void **state) {
  static const char *const symbols[] = {"<", "=", "<=", ">", "<>", ">="};
  harness *bench = *state;
  rng random = rng_stream(1, 0);
  for (unsigned round = 0; round < 120; round++) {
    uint32_t a[] = {1, 2, 3, 4, 5, 9, 10, 11}, b[] = {1, 2, 3, 4, 5, 9, 10, 11};
    rng_shuffle(&random, a, COUNT_OF(a));
    rng_shuffle(&random, b, COUNT_OF(b));
    unsigned accepted = round % 6 + 1;
    bool constant = round % 12 < 6;
    buffer wanted = {.arena = bench->arena};
    for (size_t i = 0; i < 5; i++)
      for (size_t j = 0; j < 3; j++) {
        uint32_t right = constant ? b[7] : b[j];
        if (accepted & (a[i] < right ? 1 : a[i] == right ? 2 : 4))
          buffer_format(&wanted, "%s%u,%u", wanted.size ? " " : "", a[i], b[j]);
      }
    assert_rows(text_format(bench->arena, "A: %u, %u, %u, %u, %u\nB: %u, %u, %u\n[A] %s %s;", a[0],
                            a[1], a[2], a[3], a[4], b[0], b[1], b[2], symbols[accepted - 1],
                            constant ? grouped(b[7]).text : "[B]"),
                buffer_string(&wanted));
  }
}

static void comparing_wide_parameters_takes_linear_gates(void **state) {
  harness *bench = *state;
  enum { VALUES = 5000 };
  buffer text = {.arena = bench->arena};
  for (unsigned v = 0; v < VALUES; v++)
    buffer_format(&text, "%s%u", v ? "," : "A: ", v);
  buffer_text(&text, "\nB: <A>\n[A] < [B] OR [A] = [B];\n");
  assert_ok(harness_load(bench, "m.pict", buffer_string(&text)));
  assert_in_range(bench->model->params.logic.operands.count, VALUES, 30 * VALUES);
  assert_contains(harness_count(bench, "format=json"), "\"valid\": \"12502500\"");
}

static void groups_name_their_members_and_order(void **state) {
  assert_rows("A: 1\nB: 1\nC: 1\n{ A, b, A } @ 1 \n[A] = 1;\ncover {C,B}\n", "1,1,1");
  const params *model = &((harness *)*state)->model->params;
  assert_true(model->groups.items[0].members.count == 2 && model->groups.items[0].order == 1);
  assert_true(model->groups.items[1].plain && model->groups.items[1].members.items[0] == 2);
  assert_contains(harness_messages(*state), "[repeated-member]");
  assert_error("A: 1\nB: 1\n{ A, B } @ 3\n", "which is 2");
  assert_error("A: 1\n{ A }\n{ A\n", "m.pict:3:1: error: close the list");
  assert_error("Alpha: 1\n{ Alpah }\n", "did you mean 'Alpha'");
}

static void a_name_like_a_keyword_is_still_a_parameter(void **state) {
  assert_rows("Iface: a[0], b\nIf set: y\nNotes: n\nCover: c\n", "a[0],y,n,c b,y,n,c");
}

static void one_run_reports_every_faulty_constraint(void **state) {
  const char *said = errors_of(*state, "m.pict",
                               "System: linux, mac\nB: 1, 2\n"
                               "IF [Sytem] = \"mac\" THEN [B] = 1;\n"
                               "IF [System] = mac THEN [B] = 1;\n"
                               "IF [System] = \"mac\" THEN [B] = 1\n"
                               "IF [System] = \"mac THEN [B] = 1;\n"
                               "IF System = 1 THEN B = 1;\n"
                               "C: 1, 2\n");
  assert_contains(said, "m.pict:3:4: error: there is no parameter 'Sytem'; did you mean 'System'");
  assert_contains(said, "m.pict:4:15: error: expected a number, or text in double quotes");
  assert_contains(said, "m.pict:5:33: error: end the constraint with ';'");
  assert_contains(said, "m.pict:6:15: error: this is not closed");
  assert_contains(said, "m.pict:7:4: error: expected a parameter in square brackets");
  assert_contains(said, "m.pict:8:1: error: move this parameter up");
}

static void classes_and_marks_are_plain_values(void **state) {
  assert_ok(harness_load(*state, "m.pict",
                         "Age: 0-17, 18-64, 65+\nMark: (, [, \", x\nSize: 100,200,300\n"
                         "Part: [0-10), (10-20], v1..v2\n"));
  assert_string_equal(harness_messages(*state), "");
}

static void a_model_file_that_is_not_all_numbers_is_read_as_text(void **state) {
  harness *bench = *state;
  static const char *const texts[] = {"2FA: on, off\n", "2FA,on,off\n",
                                      "[Parameter]\n2FA (enum): on, off\n"};
  for (size_t i = 0; i < COUNT_OF(texts); i++) {
    assert_ok(harness_load(bench, "m.model", texts[i]));
    assert_string_equal(bench->model->columns.items[0].name, "2FA");
  }
}

static void a_likely_slip_gets_a_warning(void **state) {
  static const char *const cases[][2] = {
      {"OS: linux, mac\n[OS] <> \"linxu\";\n", "did you mean 'linux'"},
      {"OS: linux | gnu, mac\n[OS] <> \"gnu\";\n", "is an alias"},
      {"OS: linux, mac\nNOT [OS] LIKE \"win*\";\n", "is like 'win*'"},
      {"A: 1, 2,\n", "remove the last comma"},
      {"A: 1, 2 # why\n", "a line of its own"},
      {"A: 1; 2\n", "--value-separator"},
      {"A: 1, 1\n", "twice"},
      {"A: 1..5\n", "write boundaries(1..5)"},
      {"A: 0, [1..5], 9\n", "'[1..5]' is one value of 'A'"},
      {"A: 0 - 120\n", "write boundaries(0..120)"},
      {"A: \"x, y\", z\n", "group nothing"},
      {"A: {x, y}\n", "group nothing"},
      {"A: 1,000, 5,500\n", "write 1,000 as 1000"},
      {"A: x, y // why\n", "a line of its own"},
      {"// note: two of them\nA: x, y\n", "a comment starts with '#'"},
      {"OS = linux, mac\n", "has no colon"},
      {"A: 1, 2\n3, 4\n", "has no colon"},
      {"A: 1\nB: 1, 2 WHEN A = 1\n", "no condition"}};
  for (size_t c = 0; c < COUNT_OF(cases); c++) {
    assert_ok(harness_load(*state, "m.pict", cases[c][0]));
    assert_contains(harness_messages(*state), cases[c][1]);
  }
}

static void input_past_a_limit_is_refused(void **state) {
  harness *bench = *state;
  buffer text = {.arena = bench->arena};
  buffer_text(&text, "A: 1\n");
  buffer_repeat(&text, '(', LIMIT_NESTING + 1);
  buffer_text(&text, "[A] = 1");
  assert_int_equal(harness_load(bench, "m.pict", buffer_string(&text)), CM_OVER_LIMIT);
  text.size = 0;
  buffer_text(&text, "P0: 1, 2\n");
  for (unsigned p = 1; p < 40; p++)
    buffer_format(&text, "P%u: <P%u>, <P%u>\n", p, p - 1, p - 1);
  harness_set(bench, "as-pict");
  assert_int_equal(harness_load(bench, "m.pict", buffer_string(&text)), CM_OVER_LIMIT);
  assert_contains(harness_messages(bench), "at most 60,000 values");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      HARNESS_TEST(values_are_trimmed_and_may_be_empty),
      HARNESS_TEST(a_value_has_a_sign_aliases_and_a_weight),
      HARNESS_TEST(reuse_copies_an_earlier_parameter),
      HARNESS_TEST(a_repeated_value_adds_to_its_weight),
      HARNESS_TEST(separators_follow_the_options),
      HARNESS_TEST(full_width_punctuation_reads_the_same),
      HARNESS_TEST(boundaries_give_ends_neighbours_and_middle),
      HARNESS_TEST(a_parameter_is_absent_where_its_condition_fails),
      HARNESS_TEST(not_binds_before_and_before_or),
      HARNESS_TEST(sets_patterns_and_signs_select_values),
      HARNESS_TEST(letter_case_counts_only_when_asked),
      HARNESS_TEST(equal_numbers_go_by_spelling),
      HARNESS_TEST(versions_are_never_silently_misordered),
      HARNESS_TEST(types_must_agree_but_for_negative_values),
      HARNESS_TEST(comparisons_agree_with_arithmetic),
      HARNESS_TEST(comparing_wide_parameters_takes_linear_gates),
      HARNESS_TEST(groups_name_their_members_and_order),
      HARNESS_TEST(a_name_like_a_keyword_is_still_a_parameter),
      HARNESS_TEST(one_run_reports_every_faulty_constraint),
      HARNESS_TEST(classes_and_marks_are_plain_values),
      HARNESS_TEST(a_model_file_that_is_not_all_numbers_is_read_as_text),
      HARNESS_TEST(a_likely_slip_gets_a_warning),
      HARNESS_TEST(input_past_a_limit_is_refused),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
