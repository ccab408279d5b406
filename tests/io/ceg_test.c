#include "tests/support/harness.h"

#include "base/limits.h"
#include "io/syntax/ceg_words.h"
#include "tests/support/random_spec.h"

static const spec *load(harness *bench, const char *text) {
  if (harness_load(bench, "m.ceg", text) != CM_OK)
    fail_msg("%s\n%s", text, harness_messages(bench));
  return &bench->model->spec;
}

/* A digit for each rule: its effects as bits, the first lowest; or "." where it is excluded. */
static const char *outcomes(harness *bench, const char *text) {
  const spec *read = load(bench, text);
  bool rule[16], *gates = arena_alloc(bench->arena, read->logic.gates.count, sizeof *gates);
  buffer digits = {.arena = bench->arena};
  for (uint64_t bits = 0; bits < UINT64_C(1) << read->causes.count; bits++) {
    rule_from_bits(read, bits, rule);
    bool valid = evaluate_rule(read, rule, gates) == NO_INDEX;
    assert_int_equal(valid, wire_value(gates, read->valid));
    buffer_char(&digits, valid ? "01234567"[outcome_bits(read, gates)] : '.');
  }
  return buffer_string(&digits);
}

static const char *over_three(harness *bench, const char *lines) {
  return outcomes(bench, text_format(bench->arena, "cause a, b, c\neffect x, y\n%s\n", lines));
}

static const char *errors(harness *bench, const char *text) {
  assert_int_equal(harness_load(bench, "m.ceg", text), CM_INVALID);
  return harness_messages(bench);
}

static void operators_mean_what_they_say(void **state) {
  static const char *const cases[][2] = {
      {"if a or b and c then x", "00011111"},     {"if a xor b or c then x", "01111101"},
      {"if a and b xor c then x", "01010110"},    {"if not a and b then x", "00110000"},
      {"XOR(a, b, c) = x", "01101001"},           {"NAND(a, b) = (x, y)", "33333300"},
      {"nor(a, NEG(b)) = y", "00220000"},         {"a = x\nb = x\nx and c = y", "00131313"},
      {"if a or false, then x", "00001111"},      {"IF true THEN x AND y.", "33333333"},
      {"if O(a, b, c) then x # one", "01101000"}, {"if E(a, b) and R(c, a) then x", "10101100"}};
  for (size_t i = 0; i < COUNT_OF(cases); i++)
    assert_string_equal(over_three(*state, cases[i][0]), cases[i][1]);
}

static void constraints_exclude_and_masks_force_false(void **state) {
  static const char *const cases[][2] = {{"E(a, b, c)", "000.0..."},
                                         {"I(a, b)", "..000000"},
                                         {"O(a, b and c)", "...0000."},
                                         {"R(a, b)", "0000..00"},
                                         {"a = x\nb = y\nM(x, y)", "002211.."},
                                         {"a = x\nb = y\nMASK(x, y)", "00221111"},
                                         {"require not c", "0.0.0.0."},
                                         {"Y[7]: a or b", "..000000"}};
  for (size_t i = 0; i < COUNT_OF(cases); i++)
    assert_string_equal(over_three(*state, cases[i][0]), cases[i][1]);
}

static void full_width_syntax_reads_the_same_and_text_stays_as_typed(void **state) {
  harness *bench = *state;
  assert_string_equal(outcomes(bench, "R[1]：　and（Ｃ［１］，c[2]）＝E[1]。\n"
                                      "C[1]：字符是＃，或*\nC[2]：\nE[1]：输出“N”\n"),
                      "0001");
  assert_string_equal(bench->model->spec.causes.items[0].description, "字符是＃，或*");
  assert_null(bench->model->spec.causes.items[1].description);
}

static void letter_case_matters_only_between_names_that_it_tells_apart(void **state) {
  assert_string_equal(outcomes(*state, "cause Größe, a, A\neffect x\nif größe and A then X\n"),
                      "00000101");
  assert_contains(errors(*state, "cause ab, AB\neffect x\nif Ab then x\n"), "'Ab' is not declared");
}

static void any_text_can_be_a_name(void **state) {
  static const char *const names[] = {"if",   "two words", "a \"b\" ”c", "#1", "e",
                                      "test", "1",         "True",       "，"};
  harness *bench = *state;
  for (size_t i = 0; i < COUNT_OF(names); i++) {
    buffer quoted = {.arena = bench->arena};
    put_ceg_name(&quoted, names[i]);
    const char *name = buffer_string(&quoted);
    const spec *read = load(bench, text_format(bench->arena,
                                               "cause %s\ninput v: %s, other\neffect x\n"
                                               "%s and v = %s = x\n",
                                               name, name, name, name));
    assert_string_equal(read->causes.items[0].name, names[i]);
    assert_string_equal(read->inputs.items[0].choices.items[0], names[i]);
  }
}

static void a_number_can_be_a_name_and_a_full_stop_is_no_part_of_a_value(void **state) {
  assert_string_equal(
      outcomes(*state, "cause 1\ninput v: p, 2.5.\neffect x\n1 = x\nrequire v = p。\n"), ".0.1");
  assert_string_equal(((harness *)*state)->model->spec.inputs.items[0].choices.items[1], "2.5");
}

static void each_target_has_the_gates_of_its_relations_as_written(void **state) {
  const spec *read =
      load(*state, "cause a, b\neffect x, y\nnode unused\n"
                   "if (a and a) and not b then x, y\nMASK(b, y)\nif a then unused\n");
  assert_int_equal(read->relation_gates, 1 + 2 + 2 * 3 + 1);
  size_t written = 0;
  for (size_t i = 0; i < read->relation_gates; i++)
    written += read->origins[i].written;
  assert_int_equal(written, 4);
  assert_string_equal(read->origins[3].text, "a and a");
  assert_string_equal(read->relations.items[0].condition_text, "(a and a) and not b");
  assert_int_equal(read->effects.items[0].joined, read->effects.items[0].value);
  assert_int_not_equal(read->effects.items[1].joined, read->effects.items[1].value);
  assert_true(wire_gate(read->nodes.items[0].value) >= read->relation_gates);
}

static void unlabelled_lines_never_take_the_label_of_another(void **state) {
  const spec *read = load(*state, "cause a, b\neffect x\nE(a, b)\nI(a, b)\nY[2]: R(a, b)\na = x\n");
  assert_string_equal(read->constraints.items[0].label, "Y[1]");
  assert_string_equal(read->constraints.items[1].label, "Y[4]");
  assert_string_equal(read->constraints.items[2].label, "Y[2]");
  assert_string_equal(read->relations.items[0].label, "R[1]");
}

static void one_run_reports_every_faulty_line_with_the_nearest_name(void **state) {
  const char *said = errors(*state, "cause member\ncause expired\neffect discount\n"
                                    "if membr and not expird then discount\n"
                                    "AND(member, expired = discount\n"
                                    "efect badge\nif member then expired\nmember or expired\n");
  assert_contains(said, "m.ceg:4:4: error: 'membr' is not declared; did you mean 'member'?");
  assert_contains(said, "m.ceg:4:18: error: 'expird' is not declared; did you mean 'expired'?");
  assert_contains(said, "m.ceg:5:21: error: expected ',' or ')'");
  assert_contains(said, "did you mean 'effect'?");
  assert_contains(said, "m.ceg:7:16: error: 'expired' is a cause");
  assert_contains(said, "a constraint starts with 'require'");
}

static void slips_get_a_message_that_names_their_cause(void **state) {
  static const char *const cases[][2] = {{"cause a", "declared on line 1 already"},
                                         {"R[1]: a = x\nR[1]: a = x", "R[1] is on line 5"},
                                         {"test t: a\ntest t: a", "test 't' is on line 5"},
                                         {"R(a, a, a)", "two operands"},
                                         {"if \"a then x", "not closed"},
                                         {"if age then x", "'age' is an input"},
                                         {"if age = 1.5 then x", "steps of 1"},
                                         {"if plan = pros then x", "did you mean 'pro'?"},
                                         {"if plan > pro then x", "have no order"},
                                         {"input n: 9..1", "write it as 1..9"},
                                         {"input v: a b, c", "goes in quotes"},
                                         {"if ANY(a) then x", "'ANY' is no operator"}};
  harness *bench = *state;
  for (size_t i = 0; i < COUNT_OF(cases); i++)
    assert_contains(errors(bench, text_format(bench->arena,
                                              "cause a\ninput age: 0..9\ninput plan: free, pro\n"
                                              "effect x\n%s\n",
                                              cases[i][0])),
                    cases[i][1]);
}

static void a_mistyped_range_is_not_taken_for_a_choice(void **state) {
  static const char *const ranges[] = {
      "0-120", "0 – 120.", "0 to 120 # years", "0~120", "[0, 120]", "[0..120]", "0…120"};
  harness *bench = *state;
  for (size_t i = 0; i < COUNT_OF(ranges); i++)
    assert_contains(errors(bench, text_format(bench->arena, "input age: %s\n", ranges[i])),
                    "m.ceg:1:12: error: write a range as 0..120");
  load(bench,
       "input a: 0-17, 18-64\ninput b: \"0-120\"\neffect x\nif a = 0-17 and b = 0-120 then x\n");
  assert_string_equal(harness_messages(bench), "");
  load(bench, "input a: none, 1..5\neffect x\nif a = none then x\n");
  assert_contains(harness_messages(bench), "m.ceg:1:16: warning: '1..5' is taken as one value");
}

static void a_cycle_is_named_link_by_link(void **state) {
  assert_contains(errors(*state, "cause a\nnode up, down\neffect x\n"
                                 "if a and down then up\nif up then down\nif up then x\n"),
                  "m.ceg:5:4: error: 'up' depends on itself: up -> down -> up");
  assert_contains(errors(*state, "cause a\neffect x, y\na = x\nx = y\nMASK(y, x)\n"),
                  "x -> y -> x");
}

static void a_long_chain_of_nodes_needs_no_stack(void **state) {
  enum { LINKS = 100000 };
  harness *bench = *state;
  buffer text = {.arena = bench->arena};
  buffer_format(&text, "cause a\neffect x\nnode n%d\nn0 = x\na = n%d\n", LINKS, LINKS);
  for (int i = 0; i < LINKS; i++)
    buffer_format(&text, "node n%d\nnot n%d = n%d\n", i, i + 1, i);
  assert_string_equal(outcomes(bench, buffer_string(&text)), "01");
}

static void nesting_past_the_limit_is_refused(void **state) {
  harness *bench = *state;
  buffer text = {.arena = bench->arena};
  buffer_text(&text, "cause a\neffect x\nif ");
  buffer_repeat(&text, '(', 100 * LIMIT_NESTING);
  assert_int_equal(harness_load(bench, "m.ceg", buffer_string(&text)), CM_OVER_LIMIT);
  assert_contains(harness_messages(bench), "give a part of it a node");
}

static void converting_keeps_the_text_and_its_comments(void **state) {
  harness *bench = *state;
  const char *text = "# Why\ncause a:  spaced\n\neffect x\nif a  then x # so\n";
  load(bench, text);
  bench->output.name = "out.ceg";
  assert_ok(cm_convert(bench->handle, bench->model, &bench->output));
  assert_string_equal(buffer_string(&bench->written), text);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      HARNESS_TEST(operators_mean_what_they_say),
      HARNESS_TEST(constraints_exclude_and_masks_force_false),
      HARNESS_TEST(full_width_syntax_reads_the_same_and_text_stays_as_typed),
      HARNESS_TEST(letter_case_matters_only_between_names_that_it_tells_apart),
      HARNESS_TEST(any_text_can_be_a_name),
      HARNESS_TEST(a_number_can_be_a_name_and_a_full_stop_is_no_part_of_a_value),
      HARNESS_TEST(each_target_has_the_gates_of_its_relations_as_written),
      HARNESS_TEST(unlabelled_lines_never_take_the_label_of_another),
      HARNESS_TEST(one_run_reports_every_faulty_line_with_the_nearest_name),
      HARNESS_TEST(slips_get_a_message_that_names_their_cause),
      HARNESS_TEST(a_mistyped_range_is_not_taken_for_a_choice),
      HARNESS_TEST(a_cycle_is_named_link_by_link),
      HARNESS_TEST(a_long_chain_of_nodes_needs_no_stack),
      HARNESS_TEST(nesting_past_the_limit_is_refused),
      HARNESS_TEST(converting_keeps_the_text_and_its_comments)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
