#include "tests/support/harness.h"

/* The entry, then each transition as "from|action|output|to". */
static const char *outline_of(harness *bench) {
  const machine *m = &bench->model->machine;
  buffer text = {.arena = bench->arena};
  buffer_text(&text, m->states.items[m->entry].name);
  for (const transition *t = m->transitions.items; t < m->transitions.items + m->transitions.count;
       t++)
    buffer_format(&text, " %s|%s|%s|%s", m->states.items[t->from].name, t->action,
                  t->output ? t->output : "-", m->states.items[t->to].name);
  return buffer_string(&text);
}

static const char *read_as(harness *bench, const char *dot) {
  if (harness_load(bench, "m.dot", dot) != CM_OK)
    return harness_messages(bench);
  return outline_of(bench);
}

static void a_label_splits_at_its_first_slash(void **state) {
  assert_string_equal(
      read_as(*state,
              "digraph { 1 -> 0 [label=\"ACK(V,0) / a|b/c\"]; __start0 -> 1 [label=\"x/y\"] }"),
      "1 1|ACK(V,0)|a|b/c|0");
}

static void an_html_label_has_a_transition_for_each_input(void **state) {
  assert_string_equal(
      read_as(*state,
              "digraph { __start0->a; a->a [label=<x | <b>y</b>&lt;&#x4e2d;<br />p / q>] }"),
      "a a|x|p / q|a a|y<中|p / q|a");
}

static void stacked_lines_are_transitions_but_a_wrapped_label_is_one(void **state) {
  assert_string_equal(
      read_as(*state,
              "digraph { __start0->a; a->a [label=\"x/1\\ny/2\"]; a->b [label=\"z /\\n3\"] }"),
      "a a|x|1|a a|y|2|a a|z|3|b");
}

static void edges_are_read_as_they_are_drawn(void **state) {
  assert_string_equal(read_as(*state, "digraph { edge [label=go]; __start0->a; a->{b c}; b->c "
                                      "[style=invis]; a->b [dir=back, label=\"\"] }"),
                      "a a|go|-|b a|go|-|c b|to a|-|a");
}

static void a_double_circle_is_an_exit(void **state) {
  harness *bench = *state;
  read_as(bench, "digraph { __start0->a; a->b; b [shape=doublecircle] }");
  assert_false(bench->model->machine.states.items[0].exit);
  assert_true(bench->model->machine.states.items[1].exit);
}

static void the_entry_is_found_without_start0(void **state) {
  assert_string_equal(read_as(*state, "digraph { i [shape=point]; a->b; b->a; i->b }"),
                      "b a|to b|-|b b|to a|-|a");
  assert_string_equal(read_as(*state, "digraph { a->n; n->a; n [label=Start] }"),
                      "n a|to n|-|n n|to a|-|a");
  assert_string_equal(read_as(*state, "digraph { b->b; a->b }"), "a b|to b|-|b a|to b|-|b");
  assert_contains(read_as(*state, "digraph { a->b->a }"), "nothing marks the entry state");
  harness_set(*state, "start=b");
  assert_string_equal(read_as(*state, "digraph { a->b->a }"), "b a|to b|-|b b|to a|-|a");
}

static void an_output_may_stand_on_only_some_edges(void **state) {
  assert_string_equal(read_as(*state, "digraph { a -> b [label=\"x / 1\"]; b -> b [label=y] }"),
                      "a a|x|1|b b|y||b");
}

static void guards_and_updates_in_labels_are_followed(void **state) {
  read_as(*state, "digraph { i [shape=point]; i -> a [label=\"/ n = 1\"]\n"
                  "a -> a [label=\"try [n < 3] / n++\"]; a -> b [label=\"try[n==3]\\n/ lock\"]\n"
                  "b -> a [label=\"open [has key]\"] }");
  assert_string_equal(harness_generate(*state, "format=csv"),
                      "id,step,from,action,to,output,condition\n1,1,a,try,a,,\n1,2,a,try,a,,\n"
                      "1,3,a,try,b,lock,\n1,4,b,open,a,,has key\n");
}

static void brackets_in_a_learned_input_are_no_guard(void **state) {
  assert_string_equal(read_as(*state,
                              "digraph { __start0 -> a; a -> a [label=\"Alert [fatal]/x\"]\n"
                              "a -> a [label=\"Hello[RSA]/y\"] }"),
                      "a a|Alert [fatal]|x|a a|Hello[RSA]|y|a");
}

static void a_port_names_an_edge_without_a_label(void **state) {
  assert_string_equal(read_as(*state,
                              "digraph { a [shape=record, label=\"a|{<p> x \\| y|<q>z}\"]\n"
                              "b [label=<<table><tr><td port=\"r\"><b>w</b></td></tr></table>>]\n"
                              "a:p:s -> b; a:q -> b [label=v]; b:r -> c; a:n -> c }"),
                      "a a|x | y|-|b a|v|-|b b|w|-|c a|to c|-|c");
}

static void escapes_in_a_label_are_expanded(void **state) {
  assert_string_equal(
      read_as(*state, "digraph g { \"a/1\" -> b [label=\"\\G: \\T &amp; \\H, \\\\H\"] }"),
      "a/1 a/1|g: a/1 & b, \\H|-|b");
}

static void start_chooses_one_of_several_machines(void **state) {
  const char *two =
      "digraph { node [shape=point]; i; j; node [shape=box]; i -> a -> b; j -> c -> d }";
  assert_contains(read_as(*state, two), "add --start c");
  harness_set(*state, "start=c");
  assert_string_equal(read_as(*state, two), "c c|to d|-|d");
  assert_int_equal(((harness *)*state)->model->machine.states.count, 2);
}

static void transitions_know_their_lines_with_or_without_semicolons(void **state) {
  harness *bench = *state;
  read_as(bench, "digraph {\n__start0->a\na->b\n\nb->a [\nlabel=x];\nb->b\n}");
  const transition *steps = bench->model->machine.transitions.items;
  assert_int_equal(steps[0].where.line, 3);
  assert_int_equal(steps[1].where.line, 5);
  assert_int_equal(steps[2].where.line, 7);
}

static void a_flawed_file_gets_a_message_and_leaves_the_next_unharmed(void **state) {
  static const char *const cases[][2] = {
      {"digraph {\na -> ;\n}", "m.dot:2:0: error: this is not valid DOT near ';'"},
      {"digraph { a -> b [label=\"x] }", "each quote"},
      {"digraph { a -> b [label=\"x]; b -> a [label=\"y\"] }", "error"},
      {"/* digraph { a -> b }", "holds no graph"},
      {"<<< digraph { a -> b }", "each quote"},
      {"digraph { 1st -> 2nd }", "needs quotes"},
      {"graph { a -- b }", "undirected"},
      {"digraph { a -> b } digraph { c -> d }", "several graphs"},
      {"digraph { a -> b }\n\n]", "m.dot:3:0: error: this is not valid DOT near ']'"},
      {"digraph { a -> b [label=<<b>x] }", "each quote"},
      {"digraph { a -> b }/* open", "a a|to b|-|b"},
      {"digraph { }", "no states"},
      {"digraph { __start0 -> a; __start1 -> b }", "'a' is already the entry"},
      {"digraph { a -> b [label=\"/1\"] }", "no input"},
  };
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    assert_contains(read_as(*state, cases[i][0]), cases[i][1]);
    assert_string_equal(read_as(*state, "digraph { a -> b }"), "a a|to b|-|b");
  }
}

static void a_strict_graph_that_loses_an_edge_is_warned_of(void **state) {
  read_as(*state, "strict digraph { a -> b [label=x]; a -> b [label=y] }");
  assert_contains(harness_messages(*state), "[strict-graph]");
}

static void any_name_survives_conversion(void **state) {
  harness *bench = *state;
  assert_ok(harness_load(bench, "m.fsm",
                         "entry \"%1\"\nexit \"__start0\"\n"
                         "\"%1\" -> \"__start0\": \"I/O \\\"x\\\"\" => \"<b>\\\\n/\\\\\"\n"
                         "\"__start0\" -> \"node\\\\\": 取钱 => \"\"\n\"node\\\\\" -> \"%1\": \"a "
                         "[x] &amp; \\\\T\" => b\n"));
  const char *before = outline_of(bench);
  assert_string_equal(read_as(bench, harness_call(bench, "format=dot", cm_convert)), before);
  assert_true(bench->model->machine.states.items[1].exit);
}

static void a_drawing_converts_to_its_own_text(void **state) {
  const char *text = "digraph { rankdir=LR // wide\n__start0 -> a; a -> a [label=x, color=red] }\n";
  read_as(*state, text);
  assert_string_equal(harness_call(*state, "format=dot", cm_convert), text);
}

static void conversion_refuses_what_dot_cannot_hold(void **state) {
  harness *bench = *state;
  static const char *const cases[][2] = {
      {"a -> b: go\n", "needs an entry state"},
      {"entry a\na -> a: go @2\n", "a weight"},
      {"counter n = 0\nentry a\na -> a: go [n = 0]\n", "a counter"},
      {"token t()\nentry a\na -> a: go / t()\n", "a token"}};
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    assert_ok(harness_load(bench, "m.fsm", cases[i][0]));
    harness_set(bench, "format=dot");
    assert_int_equal(cm_convert(bench->handle, bench->model, &bench->output), CM_INVALID);
    assert_contains(harness_messages(bench), cases[i][1]);
  }
}

static void a_drawing_numbers_the_steps_of_one_tour(void **state) {
  harness *bench = *state;
  assert_ok(harness_load(
      bench, "m.fsm",
      "counter n = 0\nentry a\nexit z\na -> z: skip\na -> b: go [n < 1]\nb -> z: stop\n"));
  const char *drawn = harness_generate(bench, "strategy=tours format=dot highlight=2");
  assert_contains(drawn, "[label=\"skip\"];");
  assert_contains(drawn, "[label=\"1: go [n < 1]\", color=");
  assert_contains(drawn, "[label=\"2: stop\", color=");
  harness_set(bench, "highlight=3");
  assert_int_equal(cm_generate(bench->handle, bench->model, &bench->output), CM_INVALID);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      HARNESS_TEST(a_label_splits_at_its_first_slash),
      HARNESS_TEST(an_html_label_has_a_transition_for_each_input),
      HARNESS_TEST(stacked_lines_are_transitions_but_a_wrapped_label_is_one),
      HARNESS_TEST(edges_are_read_as_they_are_drawn),
      HARNESS_TEST(a_double_circle_is_an_exit),
      HARNESS_TEST(the_entry_is_found_without_start0),
      HARNESS_TEST(an_output_may_stand_on_only_some_edges),
      HARNESS_TEST(guards_and_updates_in_labels_are_followed),
      HARNESS_TEST(brackets_in_a_learned_input_are_no_guard),
      HARNESS_TEST(a_port_names_an_edge_without_a_label),
      HARNESS_TEST(escapes_in_a_label_are_expanded),
      HARNESS_TEST(start_chooses_one_of_several_machines),
      HARNESS_TEST(transitions_know_their_lines_with_or_without_semicolons),
      HARNESS_TEST(a_flawed_file_gets_a_message_and_leaves_the_next_unharmed),
      HARNESS_TEST(a_strict_graph_that_loses_an_edge_is_warned_of),
      HARNESS_TEST(any_name_survives_conversion),
      HARNESS_TEST(a_drawing_converts_to_its_own_text),
      HARNESS_TEST(conversion_refuses_what_dot_cannot_hold),
      HARNESS_TEST(a_drawing_numbers_the_steps_of_one_tour),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
