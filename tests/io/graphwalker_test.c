/* GraphWalker's models in and out, and tours for its test code. */
#include "io/syntax/json.h"
#include "tests/support/harness.h"

/* The fixtures have single quotes for double ones. */
static char *quoted(harness *bench, const char *text) {
  char *copy = text_copy(bench->arena, slice_of(text));
  for (char *at = copy; (at = strchr(at, '\''));)
    *at = '"';
  return copy;
}

static cm_status load_json(harness *bench, const char *models) {
  return harness_load(bench, "m.json",
                      quoted(bench, text_format(bench->arena, "{'models': [%s]}", models)));
}

static cm_status load_script(harness *bench, const char *guard, const char *action) {
  return load_json(
      bench,
      text_format(
          bench->arena,
          "{'startElementId': 'a', 'vertices': [{'id': 'a'}],\n'edges': [{'id': 'e', 'name': "
          "'e_Go', "
          "'sourceVertexId': 'a', 'targetVertexId': 'a', 'guard': '%s', 'actions': ['%s']}]}",
          guard, action));
}

/* Start, then two vertices, an edge into the first and one on to the second. */
static cm_status load_drawing(harness *bench, const char *vertex_label, const char *edge_label) {
  return harness_load(bench, "m.graphml",
                      text_format(bench->arena,
                                  "<graphml xmlns:y='http://www.yworks.com/xml/graphml'><graph>\n"
                                  "<node "
                                  "id='n0'><data><y:ShapeNode><y:NodeLabel>START</y:NodeLabel></"
                                  "y:ShapeNode></data></node>\n"
                                  "<node id='g'><graph><node "
                                  "id='n1'><data><y:ShapeNode><y:NodeLabel>v_A</y:NodeLabel></"
                                  "y:ShapeNode></data></node></graph></node>\n"
                                  "<node "
                                  "id='n2'><data><y:GenericNode><y:NodeLabel><![CDATA[%s]]><y:"
                                  "LabelModel/></y:NodeLabel></y:GenericNode></data></node>\n"
                                  "<edge id='e0' source='n0' target='n1'/>\n"
                                  "<edge id='e1' source='n1' "
                                  "target='n2'><data><y:ArcEdge><y:EdgeLabel><![CDATA[%s]]></"
                                  "y:EdgeLabel></y:ArcEdge></data></edge>\n"
                                  "</graph></graphml>",
                                  vertex_label, edge_label));
}

static const char *as_json(harness *bench) {
  return harness_call(bench, "format=graphwalker", cm_convert);
}

static const char *on_one_line(harness *bench, const char *json) {
  buffer line = {.arena = bench->arena};
  assert_ok(put_json_line(&line, json_loads(json, 0, NULL)));
  return buffer_string(&line);
}

/* The machine that was read, and not the file's own text. */
static const char *as_understood(harness *bench) {
  bench->model->format = "fsm";
  return on_one_line(bench, as_json(bench));
}

/* The names in the offline lines, with spaces between them. */
static const char *walk_of(harness *bench, const char *options) {
  static const char key[] = "{\"currentElementName\":\"";
  buffer names = {.arena = bench->arena};
  harness_set(bench, "format=graphwalker");
  for (const char *at = harness_generate(bench, options); (at = strstr(at, key));) {
    at += strlen(key);
    buffer_format(&names, "%s%.*s", names.size ? " " : "", (int)strcspn(at, "\""), at);
  }
  return buffer_string(&names);
}

#define HOME                                                                                   \
  "{'name': 'Home', 'startElementId': 'e0', 'actions': ['n = 1;'], 'vertices': [{'id': 'n0', " \
  "'name': 'v_Home', 'sharedState': 'HUB'}],"                                                  \
  "'edges': [{'id': 'e0', 'name': 'e_Open', 'targetVertexId': 'n0', 'actions': ['n++']}]}"
#define CART(vertex, edge)                                                                      \
  "{'name': 'Cart', 'vertices': [{'id': 'n0', 'name': 'v_Entry', 'sharedState': 'HUB'" vertex   \
  "}, {'id': 'n1', 'name': 'v_Full'}],"                                                         \
  "'edges': [{'id': 'e0', 'name': 'e_Add', 'sourceVertexId': 'n0', 'targetVertexId': 'n1'" edge \
  "}]}"

static void shared_vertices_are_one_state_and_a_walk_passes_both(void **state) {
  harness *bench = *state;
  assert_ok(load_json(bench, HOME "," CART("", "")));
  const machine *m = &bench->model->machine;
  assert_int_equal(m->states.count, 3);
  assert_string_equal(m->transitions.items[1].edge, "Cart.e0");
  assert_string_equal(walk_of(bench, ""), "e_Open v_Home v_Entry e_Add v_Full");
}

static void a_shared_vertex_runs_its_actions_when_it_is_jumped_to(void **state) {
  assert_ok(
      load_json(*state, HOME "," CART(", 'actions': ['ready = true']", ", 'guard': 'ready'")));
  assert_contains(walk_of(*state, "strategy=states"), "e_Open v_Home v_Entry e_Add v_Full");
}

static void each_model_has_a_scope_and_global_is_common(void **state) {
  harness *bench = *state;
  assert_ok(load_json(bench, HOME "," CART("", ", 'actions': ['n = 5', 'global.n = 7']")));
  const counter *counters = bench->model->machine.counters.items;
  assert_int_equal(bench->model->machine.counters.count, 3);
  assert_int_equal(counters[0].initial, 1);
  assert_string_equal(counters[1].name, "Cart_n");
  assert_string_equal(counters[2].name, "global_n");
}

#define RING(start, vertex)                                                     \
  "{'startElementId': '" start "', 'vertices': [{'id': 'a', 'name': 'v'" vertex \
  "}, {'id': 'b', 'name': 'v'}], 'edges': ["                                    \
  "{'id': 'ab', 'name': 'e_On', 'sourceVertexId': 'a', 'targetVertexId': 'b'}," \
  "{'id': 'ba', 'name': 'e_Off', 'sourceVertexId': 'b', 'targetVertexId': 'a'}]}"

static void a_walk_begins_with_the_start_element(void **state) {
  harness *bench = *state;
  assert_ok(load_json(bench, RING("a", ", 'actions': ['x = 3']")));
  assert_string_equal(walk_of(bench, ""), "v e_On v e_Off v");
  assert_int_equal(bench->model->machine.counters.items[0].initial, 3);
  assert_string_equal(bench->model->machine.states.items[1].name, "v (b)");
}

static void a_start_edge_with_a_source_counts_once(void **state) {
  harness *bench = *state;
  assert_ok(load_json(bench, RING("ba", "")));
  assert_string_equal(walk_of(bench, ""), "e_Off v e_On v");
  assert_contains(cm_job_summary(bench->handle), "all 2 transitions");
  assert_contains(walk_of(bench, "strategy=pairs"), "e_On v e_Off v");
}

static void a_start_edge_is_taken_first_whatever_its_guard(void **state) {
  harness *bench = *state;
  assert_ok(load_json(bench, "{'startElementId': 'e', 'vertices': [{'id': 'a', 'name': 'v'}], "
                             "'edges': [{'name': 'e_Stay', 'sourceVertexId': 'a', "
                             "'targetVertexId': 'a'}, {'id': 'e', 'name': 'e_Open', 'guard': "
                             "'false', 'sourceVertexId': 'a', 'targetVertexId': 'a'}]}"));
  assert_ok(cm_check(bench->handle, bench->model));
  assert_string_equal(walk_of(bench, ""), "e_Open v e_Stay v");
}

static void a_walk_passes_the_start_vertex_before_its_twin(void **state) {
  assert_ok(load_json(*state, "{'startElementId': 'a', 'vertices': [{'id': 'a', 'name': 'v_Home', "
                              "'sharedState': 'HUB'}]}," CART("", "")));
  assert_string_equal(walk_of(*state, ""), "v_Home v_Entry e_Add v_Full");
}

static void a_shared_state_joins_nothing_within_one_model(void **state) {
  harness *bench = *state;
  static const char *const actions[] = {"", ", 'actions': ['n = 1']"};
  for (size_t i = 0; i < COUNT_OF(actions); i++) {
    assert_ok(
        load_json(bench, text_format(bench->arena,
                                     "{'vertices': [{'id': 'a', 'sharedState': 'S'}, {'id': 'b', "
                                     "'sharedState': 'S'%s}], 'edges': [{'targetVertexId': 'a'}]}",
                                     actions[i])));
    assert_int_equal(cm_check(bench->handle, bench->model), CM_NEGATIVE);
    assert_contains(harness_messages(bench), "no test can include the state 'b'");
  }
}

static void a_variable_of_another_scope_is_explained(void **state) {
  harness *bench = *state;
  assert_ok(load_json(bench, HOME "," CART("", ", 'guard': 'n > 0'")));
  assert_int_equal(cm_check(bench->handle, bench->model), CM_NEGATIVE);
  assert_contains(harness_messages(bench), "only the model 'Home' sets 'n'");
  assert_null(strstr(harness_messages(bench), "did you mean"));
  assert_ok(load_script(bench, "n > 0", "global.n = 1"));
  assert_contains(harness_messages(bench), "write 'global.n' for the one that all models share");
}

static void each_statement_of_a_label_has_its_own_scope(void **state) {
  assert_ok(load_drawing(*state, "v_B INIT: global.g = 1; n = 2;", "e_Go [n == 2]"));
  assert_string_equal(walk_of(*state, ""), "v_A e_Go v_B");
}

static void a_model_without_a_start_converts_but_has_no_tests(void **state) {
  harness *bench = *state;
  assert_ok(load_json(bench, RING("gone", "")));
  assert_contains(as_json(bench), "e_On");
  assert_int_equal(cm_generate(bench->handle, bench->model, &bench->output), CM_INVALID);
  assert_contains(harness_messages(bench), "no model has a start element");
}

static void a_shared_state_in_two_spellings_is_warned_of(void **state) {
  assert_ok(load_json(
      *state, HOME
      ", {'vertices': [{'id': 'a', 'sharedState': ' HUB '}, {'id': 'b', 'sharedState': 'Hub'}]}"));
  assert_int_equal(((harness *)*state)->model->machine.states.count, 3);
  assert_contains(harness_messages(*state), "'Hub' is not joined to 'HUB'");
}

static void a_blocked_vertex_goes_with_its_edges(void **state) {
  harness *bench = *state;
  assert_ok(
      load_json(bench, HOME "," CART(", 'properties': {'blocked': true}", ", 'guard': 'f(x)'")));
  assert_int_equal(bench->model->machine.transitions.count, 1);
  assert_contains(harness_messages(bench), "tests leave out 1 blocked element");
  harness_set(bench, "format=fsm");
  assert_int_equal(cm_convert(bench->handle, bench->model, &bench->output), CM_INVALID);
  assert_contains(harness_messages(bench), "cannot hold a blocked element");
  harness_set(bench, "allow=dropped-ids,dropped-tags");
  assert_int_equal(cm_convert(bench->handle, bench->model, &bench->output), CM_INVALID);
  assert_contains(harness_messages(bench), "the state 'v_Full', which has no transition");
}

static void edges_without_a_weight_share_what_is_left(void **state) {
  harness *bench = *state;
  assert_ok(load_json(bench, "{'startElementId': 'a', 'vertices': [{'id': 'a'}], 'edges': ["
                             "{'sourceVertexId': 'a', 'targetVertexId': 'a', 'weight': 0.75},"
                             "{'sourceVertexId': 'a', 'targetVertexId': 'a', 'weight': 0}, "
                             "{'sourceVertexId': 'a', 'targetVertexId': 'a'}]}"));
  const char *written = as_understood(bench);
  assert_contains(written, "\"weight\": 0.75");
  assert_contains(written, "\"weight\": 0.125");
}

static void scripts_keep_their_meaning(void **state) {
  static const char *const cases[][3] = {
      {"!a||b&&n<=3;", "a=!a, b=a||b; n+=2",
       "'guard': '!a || b && n <= 3', 'actions': ['a = !a; b = a || b; n = n + 2;']"},
      {"n && !m", "var n = -1\\n--m",
       "'guard': 'n != 0 && !(m != 0)', 'actions': ['n = -1; m = m - 1;']"},
      {" (n === 1) !== b /* why */", "n = 1 - (n - -n) // so",
       "'guard': 'n == 1 != b', 'actions': ['n = 1 - (n - (0 - n));']"},
  };
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    assert_ok(load_script(*state, cases[i][0], cases[i][1]));
    assert_contains(as_understood(*state), quoted(*state, cases[i][2]));
  }
}

static void other_javascript_is_refused_by_name(void **state) {
  static const char *const cases[][3] = {
      {"isReady()", "", "m.json:2:0: error: edge 'e_Go': 'isReady()' uses a call"},
      {"list[0]", "", "an array"},
      {"list.length > 0", "", "a property"},
      {"a ? b : c", "", "a conditional"},
      {"a = true", "", "an assignment inside"},
      {"n > 0.5", "", "no 64-bit decimal integer ('0.5')"},
      {"n >", "", "ends where"},
      {"", "name = `x`", "a string"},
      {"", "n = n * 2", "multiplication"},
      {"", "if (a) n++", "a keyword ('if')"},
      {"", "n = 1; n = true", "mixes a number with a boolean"},
      {"", "n = 1; m = n || 2", "mixes"},
  };
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    assert_int_equal(load_script(*state, cases[i][0], cases[i][1]), CM_INVALID);
    assert_contains(harness_messages(*state), cases[i][2]);
  }
}

static void a_script_that_nests_too_deep_is_refused(void **state) {
  harness *bench = *state;
  static const char *const pieces[] = {"(", "!", "a&&"};
  for (size_t i = 0; i < COUNT_OF(pieces); i++) {
    buffer guard = {.arena = bench->arena};
    for (int repeat = 0; repeat < 50000; repeat++)
      buffer_text(&guard, pieces[i]);
    buffer_text(&guard, "a");
    assert_int_equal(load_script(bench, buffer_string(&guard), ""), CM_OVER_LIMIT);
  }
}

static void a_flawed_file_is_explained(void **state) {
  static const char *const cases[][2] = {
      {"", "needs a list of \"models\""},
      {"{'vertices': [}", "not valid JSON"},
      {"{'vertices': [{'id': 'a'}, {'id': 'a'}]}", "two vertices have the id 'a'"},
      {"{'edges': [{'name': 'e_X', 'targetVertexId': 'q'}]}", "edge 'e_X' names the vertex 'q'"},
      {"{'vertices': [{'actions': [1]}]}", "\"actions\" must be a list of texts"},
  };
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    assert_int_equal(load_json(*state, cases[i][0]), CM_INVALID);
    assert_contains(harness_messages(*state), cases[i][1]);
  }
}

static void the_parts_of_a_label_come_in_any_order(void **state) {
  static const char *const labels[][2] = {
      {"v_B\nSHARED: X\nINIT: n = 2;\nREQTAG: UC 1, UC 2",
       "e_Go [n > 0] / n--; weight=0.5 REQTAG=R3"},
      {"INIT:n=2; REQTAG=UC 1,UC 2 SHARED:X v_B // a remark",
       "REQTAG:R3\ndependency=80 e_Go/n--;[n>0] /* x */"},
  };
  for (size_t i = 0; i < COUNT_OF(labels); i++) {
    assert_ok(load_drawing(*state, labels[i][0], labels[i][1]));
    const char *written = on_one_line(*state, as_json(*state));
    assert_contains(written, quoted(*state, "'startElementId': 'e0', 'actions': ['n"));
    assert_contains(written,
                    quoted(*state, "'v_B', 'sharedState': 'X', 'requirements': ['UC 1', 'UC 2']"));
    assert_contains(written, quoted(*state, "'name': 'e_Go'"));
    assert_contains(written, quoted(*state, "'actions': ['n--;'], 'requirements': ['R3']"));
    const machine *read = &((harness *)*state)->model->machine;
    assert_int_equal(read->counters.items[0].initial, 2);
    assert_int_equal(read->transitions.items[1].guard->op, TERM_GREATER);
  }
}

static void a_label_can_block_and_can_be_wrong(void **state) {
  harness *bench = *state;
  assert_ok(load_drawing(bench, "v_B", "e_Go BLOCKED"));
  assert_int_equal(bench->model->machine.transitions.count, 1);
  assert_int_equal(load_drawing(bench, "v_B", "e_Go [a"), CM_INVALID);
  assert_contains(harness_messages(bench), "m.graphml:6:0: error: the guard '[a' lacks its ']'");
}

static void a_json_file_converts_to_its_own_text_comments_and_all(void **state) {
  const char *text = quoted(*state, "/* Licence\n */ {'models': [{'generator': 'a_star()', // x\n"
                                    "'startElementId': 'a', 'vertices': [{'id': 'a', 'name': "
                                    "'v_//', 'properties': {'x': 1.5}}]}]}\n");
  harness *bench = *state;
  assert_ok(harness_load(bench, "m.json", text));
  assert_string_equal(bench->model->machine.states.items[0].name, "v_//");
  assert_int_equal(bench->model->machine.states.items[0].where.line, 3);
  assert_string_equal(as_json(bench), text);
}

static void a_converted_drawing_keeps_what_is_no_part_of_the_machine(void **state) {
  assert_ok(harness_load(
      *state, "m.graphml",
      "<graphml><key id='d' attr.name='description'/><graph>"
      "<node id='s'><data><Shape><NodeLabel>Start</NodeLabel></Shape></data></node>"
      "<node id='a'><data key='d'>why</data><data><Shape><Geometry x='-30.0' y='7.0'/>"
      "<NodeLabel>v_A / n++;</NodeLabel></Shape></data></node>"
      "<edge id='e' source='s' target='a'/><edge id='f' source='a' target='a'><data><Arc>"
      "<EdgeLabel>e_Off weight=0.3 dependency=80 BLOCKED</EdgeLabel></Arc></data></edge>"
      "</graph></graphml>"));
  const char *json = on_one_line(*state, as_json(*state));
  assert_contains(json, quoted(*state, "'actions': ['n++;'], 'properties': {'blocked': false, "
                                       "'x': -30, 'y': 7, 'description': 'why'}"));
  assert_contains(json, quoted(*state, "0.3, 'dependency': 80, 'properties': {'blocked': t"));
}

static void a_converted_machine_walks_the_same(void **state) {
  assert_ok(harness_load(*state, "m.fsm",
                         "counter n = 1\nentry a\na -> a: up [n < 3] / n = n + 1 @3\n"
                         "a -> b: leave [n = 3]\n"));
  const char *before = harness_generate(*state, "format=graphwalker"), *json = as_json(*state);
  assert_contains(json, "\"weight\": 0.75");
  assert_ok(harness_load(*state, "m.json", json));
  assert_string_equal(harness_generate(*state, "format=graphwalker"), before);
}

static void conversion_refuses_what_graphwalker_cannot_hold(void **state) {
  harness *bench = *state;
  static const char *const cases[][2] = {
      {"entry a\nexit b\na -> b: go\n", "an exit state"},
      {"entry a\na -> a: go => ok\n", "an output"},
      {"variable v: 1, 2\nentry a\na -> a: go\n", "a variable"},
      {"counter new = 0\nentry a\na -> a: go\n", "a counter whose name"}};
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    assert_ok(harness_load(bench, "m.fsm", cases[i][0]));
    harness_set(bench, "format=graphwalker");
    assert_int_equal(cm_convert(bench->handle, bench->model, &bench->output), CM_INVALID);
    assert_contains(harness_messages(bench), cases[i][1]);
  }
}

static void a_reset_stands_between_two_tests(void **state) {
  assert_ok(harness_load(*state, "door.fsm", "entry a\na -> b: in\na -> c: out\n"));
  assert_string_equal(walk_of(*state, "strategy=tours"), "a in b reset_system a out c");
  assert_contains(
      harness_generate(*state, "format=altwalker"),
      quoted(*state,
             "'door'},\n  {'id':'reset_system','name':'reset_system','modelName':'door'},\n"));
}

static void steps_carry_data_and_outputs(void **state) {
  assert_ok(harness_load(*state, "m.fsm",
                         "variable v: 1\ntoken t(x)\nentry a\na -> b: go => ok / t(v)\n"));
  assert_string_equal(harness_generate(*state, "format=graphwalker"),
                      quoted(*state, "{'currentElementName':'a','data':[{'v':'1'}]}\n"
                                     "{'currentElementName':'go','properties':[{'output':'ok'}]}\n"
                                     "{'currentElementName':'b'}\n"));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      HARNESS_TEST(shared_vertices_are_one_state_and_a_walk_passes_both),
      HARNESS_TEST(a_shared_vertex_runs_its_actions_when_it_is_jumped_to),
      HARNESS_TEST(each_model_has_a_scope_and_global_is_common),
      HARNESS_TEST(a_walk_begins_with_the_start_element),
      HARNESS_TEST(a_start_edge_with_a_source_counts_once),
      HARNESS_TEST(a_start_edge_is_taken_first_whatever_its_guard),
      HARNESS_TEST(a_walk_passes_the_start_vertex_before_its_twin),
      HARNESS_TEST(a_shared_state_joins_nothing_within_one_model),
      HARNESS_TEST(a_variable_of_another_scope_is_explained),
      HARNESS_TEST(each_statement_of_a_label_has_its_own_scope),
      HARNESS_TEST(a_model_without_a_start_converts_but_has_no_tests),
      HARNESS_TEST(a_shared_state_in_two_spellings_is_warned_of),
      HARNESS_TEST(a_blocked_vertex_goes_with_its_edges),
      HARNESS_TEST(edges_without_a_weight_share_what_is_left),
      HARNESS_TEST(scripts_keep_their_meaning),
      HARNESS_TEST(other_javascript_is_refused_by_name),
      HARNESS_TEST(a_script_that_nests_too_deep_is_refused),
      HARNESS_TEST(a_flawed_file_is_explained),
      HARNESS_TEST(the_parts_of_a_label_come_in_any_order),
      HARNESS_TEST(a_label_can_block_and_can_be_wrong),
      HARNESS_TEST(a_json_file_converts_to_its_own_text_comments_and_all),
      HARNESS_TEST(a_converted_drawing_keeps_what_is_no_part_of_the_machine),
      HARNESS_TEST(a_converted_machine_walks_the_same),
      HARNESS_TEST(conversion_refuses_what_graphwalker_cannot_hold),
      HARNESS_TEST(a_reset_stands_between_two_tests),
      HARNESS_TEST(steps_carry_data_and_outputs),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
