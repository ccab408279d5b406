/* The .fsm language, read and written. */
#include "base/limits.h"
#include "io/write/model/fsm.h"
#include "model/term.h"
#include "tests/support/harness.h"

#define HEAD \
  "variable size: 1, 2\nvariable colour: red, green\ncounter n = 0\ntoken put(x)\nentry a\n"

static const machine *load(harness *bench, const char *text) {
  if (harness_load(bench, "m.fsm", text) != CM_OK)
    fail_msg("%s", harness_messages(bench));
  return &bench->model->machine;
}

static const char *guard_text(harness *bench, const char *guard) {
  const machine *read = load(bench, text_format(bench->arena, HEAD "a -> a: go [%s]\n", guard));
  buffer text = {.arena = bench->arena};
  put_fsm_term(&text, read, read->transitions.items->guard);
  return buffer_string(&text);
}

static void a_transition_has_all_its_parts(void **state) {
  const machine *read =
      load(*state, "a -> \"b c\": go => done [n < 2] / twice(size), n = n + 1 @2.5 # why\n"
                   "function twice(y): put(y), put(\"y\")\nexit \"b c\"\n" HEAD);
  const transition *step = read->transitions.items;
  assert_string_equal(read->states.items[step->to].name, "b c");
  assert_true(read->states.items[step->to].exit && read->mealy && step->weight == 2.5);
  assert_string_equal(step->output, "done");
  assert_int_equal(step->guard->op, TERM_LESS);
  assert_true(step->commands.items[0].call.function && step->commands.items[1].value);
  assert_int_equal(read->functions.items->calls.items[0].arguments.items->op, TERM_PARAMETER);
  assert_int_equal(read->functions.items->calls.items[1].arguments.items->op, TERM_TEXT);
}

static void operators_bind_as_documented(void **state) {
  static const char *const guards[][2] = {
      {"not n = 1 or n > 2 and size != 1", "not (n = 1) or n > 2 and size != 1"},
      {"(n = 1 || n = 2) && !n", "(n = 1 or n = 2) and not n"},
      {"n - 1 - (size - 2) >= -3", "n - 1 - (size - 2) >= -3"},
      {"-n <> 1 AND colour == red", "0 - n != 1 and colour = \"red\""},
  };
  for (size_t i = 0; i < COUNT_OF(guards); i++) {
    assert_string_equal(guard_text(*state, guards[i][0]), guards[i][1]);
    assert_string_equal(guard_text(*state, guards[i][1]), guards[i][1]);
  }
}

static void full_width_syntax_leaves_the_text_as_typed(void **state) {
  const machine *read = load(
      *state,
      "ENTRY 待机\n待机 -> exit：“插卡，开始” ＠３\nexit -> 待机: \"say “hi” \\\"x\\\" C:\\d\"\n");
  assert_string_equal(read->transitions.items[0].action, "插卡，开始");
  assert_true(read->transitions.items[0].weight == 3);
  assert_string_equal(read->transitions.items[1].action, "say “hi” \"x\" C:\\d");
}

static void each_mistake_is_named_with_its_place(void **state) {
  static const char *const mistakes[][2] = {
      {"a -> b: go [colour = gren]",
       "6:22: error: 'gren' is no value of the variable 'colour'; did you mean 'green'?"},
      {"a -> b: go [sise > 1]",
       "6:13: error: no counter or variable is called 'sise'; did you mean 'size'?"},
      {"a -> b: go [colour < 1]", "'colour' must be a number here"},
      {"a -> b: go [colour]", "'colour' must be true or false here"},
      {"a -> b: go [0 < n < 2]", "comparisons do not chain"},
      {"a -> b: go / putt(1)", "did you mean 'put'?"},
      {"a -> b: go / put()", "'put' takes 1 argument, as line 4 declares, but gets 0"},
      {"a -> b: go / size = 1", "keeps its value for a whole test"},
      {"a -> b: go / n++", "an update reads like 'n = n + 1'"},
      {"a -> b: go @-1", "expected a weight"},
      {"a -> b: log in", "quote a name"},
      {"a -> b: \"go", "never closed"},
      {"require n > 1", "'require' is about variables"},
      {"varable x: 1", "did you mean 'variable'?"},
      {"variable x: 1, 1", "'1' is listed twice"},
      {"counter size = 0", "'size' is declared twice"},
      {"entry b", "line 5 already names the entry"},
  };
  harness *bench = *state;
  for (size_t i = 0; i < COUNT_OF(mistakes); i++) {
    assert_int_equal(
        harness_load(bench, "m.fsm", text_format(bench->arena, HEAD "%s\n", mistakes[i][0])),
        CM_INVALID);
    assert_contains(harness_messages(bench), mistakes[i][1]);
  }
}

static void one_run_reports_several_lines(void **state) {
  harness *bench = *state;
  assert_int_equal(harness_load(bench, "m.fsm", HEAD "a -> b\ncounter k\na -> b: go [m]\n"),
                   CM_INVALID);
  assert_contains(harness_messages(bench), "m.fsm:6:");
  assert_contains(harness_messages(bench), "m.fsm:7:");
  assert_contains(harness_messages(bench), "m.fsm:8:");
}

static void depth_is_limited_however_it_arises(void **state) {
  harness *bench = *state;
  static const char *const pieces[] = {"(", "not ", "n + ", "-"};
  for (size_t i = 0; i < COUNT_OF(pieces); i++) {
    buffer text = {.arena = bench->arena};
    buffer_text(&text, HEAD "a -> b: go [");
    for (size_t depth = 0; depth < 10 * (size_t)LIMIT_NESTING; depth++)
      buffer_text(&text, pieces[i]);
    buffer_text(&text, "n]\n");
    assert_int_equal(harness_load(bench, "m.fsm", buffer_string(&text)), CM_OVER_LIMIT);
  }
}

static void values_are_equal_as_typed_and_ordered_as_numbers(void **state) {
  (void)state;
  assert_false(datum_apply(TERM_EQUAL, datum_of("3.10"), datum_of("3.1")).number);
  assert_false(datum_apply(TERM_EQUAL, datum_of("007"), datum_of("7")).number);
  assert_true(datum_apply(TERM_LESS, datum_of("9.5"), datum_of("10")).number);
  assert_true(datum_apply(TERM_ADD, datum_of("9223372036854775807"), datum_of("1")).number ==
              INT64_MAX);
}

static void converting_keeps_the_text_of_a_fsm(void **state) {
  static const char text[] = "# a remark\nentry   a\na -> b: go\n";
  load(*state, text);
  assert_string_equal(harness_call(*state, "format=fsm", cm_convert), text);
}

static void a_written_machine_gives_the_same_suite(void **state) {
  harness *bench = *state;
  load(bench,
       HEAD "counter on = true\nrequire size = 1 or colour = red\nexit \"z z\"\n"
            "function both(p, q): put(p), put(q), put(\"size\"), put(n)\n"
            "a -> a: \"a\\\"b\" => x [on and size > 1] / on = false, both(colour, 1.5) @0.25\n"
            "a -> \"z z\": stop [not on]\n");
  const char *suite_text = harness_generate(bench, "format=jsonl");
  bench->model->format = "xml";
  load(bench, harness_call(bench, "format=fsm", cm_convert));
  assert_true(bench->model->machine.transitions.items->weight == 0.25);
  assert_string_equal(harness_generate(bench, "format=jsonl"), suite_text);
}

static void what_fsm_cannot_hold_is_an_error(void **state) {
  static const char *const drawings[][2] = {
      {"digraph { __start0 -> a; a -> b [label=go]; lone }", "'lone'"},
      {"digraph { __start0 -> a; a -> \"b\nc\" [label=go] }", "line break"},
  };
  harness *bench = *state;
  harness_set(bench, "format=fsm");
  for (size_t i = 0; i < COUNT_OF(drawings); i++) {
    assert_ok(harness_load(bench, "m.dot", drawings[i][0]));
    assert_int_equal(cm_convert(bench->handle, bench->model, &bench->output), CM_INVALID);
    assert_contains(harness_messages(bench), drawings[i][1]);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      HARNESS_TEST(a_transition_has_all_its_parts),
      HARNESS_TEST(operators_bind_as_documented),
      HARNESS_TEST(full_width_syntax_leaves_the_text_as_typed),
      HARNESS_TEST(each_mistake_is_named_with_its_place),
      HARNESS_TEST(one_run_reports_several_lines),
      HARNESS_TEST(depth_is_limited_however_it_arises),
      HARNESS_TEST(values_are_equal_as_typed_and_ordered_as_numbers),
      HARNESS_TEST(converting_keeps_the_text_of_a_fsm),
      HARNESS_TEST(a_written_machine_gives_the_same_suite),
      HARNESS_TEST(what_fsm_cannot_hold_is_an_error),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
