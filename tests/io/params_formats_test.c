/* Parameter models in the formats of other tools, in and out. */
#include <stdio.h>

#include "io/write/model/pict.h"
#include "tests/support/random_params.h"
#include "tests/support/row_text.h"

static const char *acts_rows(harness *bench, const char *constraint) {
  return rows_of(bench, "m.acts",
                 text_format(bench->arena,
                             "[System]\nName: demo\n\n[Parameter]\n-- three of them\n"
                             "n (int): 0, 2, 3\nok (boolean): TRUE, FALSE\nos (enum): a, b\n"
                             "[Constraint]\n%s\n",
                             constraint));
}

static void acts_operators_bind_as_in_c(void **state) {
  assert_string_equal(acts_rows(*state, "C1: n = 2 && ok = true || n == 3 && os != \"a\" && !ok"),
                      "2,TRUE,a 2,TRUE,b 3,FALSE,b");
  assert_string_equal(acts_rows(*state, "ok => os = a => n > 2\n2 <= n\n!(os = 'b')\nok"),
                      "3,TRUE,a");
  assert_string_equal(acts_rows(*state, "(n = 0) = ok\nos = \"a\""),
                      "0,TRUE,a 2,FALSE,a 3,FALSE,a");
}

static void acts_arithmetic_is_on_whole_numbers(void **state) {
  assert_string_equal(acts_rows(*state, "ok && os = a && 1 + n * n - n % 2 = 9"), "3,TRUE,a");
  assert_string_equal(acts_rows(*state, "ok && os = a && 7 / n >= n - -1"), "2,TRUE,a");
  assert_contains(
      errors_of(*state, "m.acts", "[Parameter]\nx (enum): a\n[Constraint]\nx + 1 = 2\n"),
      "m.acts:4:1: error: expected a parameter whose values are numbers");
}

static void acts_has_invalid_values_and_relations(void **state) {
  harness *bench = *state;
  assert_string_equal(
      rows_of(bench, "m.acts",
              "[Relation]\nR1 : (a, b, 2)\n[Parameter]\na (int) : [1], 2 ; 9\nb: x\n"
              "[Test Set]\na,b\n1,x\n"),
      "1,x 2,x ~9,x");
  assert_true(bench->model->params.groups.items[0].plain);
  assert_contains(harness_messages(bench), "[ignored-tests]");
  assert_contains(errors_of(bench, "m.acts", "[Parameter]\nspeed: 1\n[Constraint]\nsped = 1\n"),
                  "did you mean 'speed'");
}

static void acts_xml_has_a_default_strength(void **state) {
  harness *bench = *state;
  assert_string_equal(
      rows_of(bench, "m.xml",
              "<System><Parameters>"
              "<Parameter name='a'><values><value>1</value><value> 2 </value></values>"
              "<invalidValues><invalidValue>0</invalidValue></invalidValues></Parameter>"
              "<Parameter name='b'><values><value>x</value><value>y</value></values></Parameter>"
              "</Parameters><Relations><Relation Strength='1' Default='true'/></Relations>"
              "<Constraints><Constraint text='a &lt; 2 =&gt; b = \"y\"'/></Constraints></System>"),
      "1,y 2,x 2,y ~0,y");
  assert_int_equal(bench->model->params.strength, 1);
}

static cm_status load_casa(harness *bench, const char *sizes, const char *clauses) {
  const char *path = harness_file(bench, "m.model", sizes);
  const char *beside = text_format(bench->arena, "%.*sconstraints", (int)strlen(path) - 5, path);
  assert_int_equal(rename(harness_file(bench, "other", clauses), beside), 0);
  cm_model_free(bench->model);
  cm_status status = cm_model_load(bench->handle, path, &bench->model);
  remove(beside);
  return status;
}

static void casa_numbers_values_straight_through(void **state) {
  harness *bench = *state;
  assert_ok(load_casa(bench, "3\n2\n2 3\n", "2\n2\n- 0 - 4\n2\n-1 +2\n"));
  assert_string_equal(row_text(bench), "0,0 0,1 1,0");
  assert_int_equal(bench->model->params.strength, 3);
  assert_int_equal(load_casa(bench, "2 1 2", "1 1 - 2"), CM_INVALID);
  assert_contains(harness_messages(bench), "m.constraints:1:7: error: the model's values are");
}

static void dimacs_names_come_from_comments(void **state) {
  harness *bench = *state;
  assert_string_equal(
      rows_of(bench, "m.cnf",
              "c 1 usb bool\nc 2$ usb\np cnf 3 3\n1 -2\n1 0 3 -3 0\nc x\n-1 0\n%\n0\n"),
      "0,0,0 0,0,1");
  assert_string_equal(bench->model->columns.items[0].name, "usb");
  assert_string_equal(bench->model->columns.items[1].name, "usb#2");
  assert_string_equal(bench->model->columns.items[2].name, "3");
}

static void a_truncated_dimacs_file_is_an_error(void **state) {
  assert_contains(errors_of(*state, "m.cnf", "p cnf 2 3\n1 2 0\n"), "has 1 clause, not 3");
  assert_contains(errors_of(*state, "m.cnf", "p cnf 2 1\n1 -3 0\n"), "declares only 2 variables");
  assert_contains(errors_of(*state, "m.cnf", "1 2 0\n"), "p cnf VARIABLES CLAUSES");
}

static const char *printed(harness *bench) {
  buffer text = {.arena = bench->arena};
  assert_ok(put_pict(bench->job, &bench->model->params, &text));
  return buffer_string(&text);
}

static void a_printed_model_has_the_same_rows(void **state) {
  harness *bench = *state;
  for (uint64_t seed = 0; seed < 150; seed++) {
    const char *rows =
        rows_of(bench, "m.pict", random_params_text(bench->arena, seed, WITH_EVERYTHING));
    assert_string_equal(rows_of(bench, "m.pict", printed(bench)), rows);
  }
}

static void a_printed_model_keeps_all_that_it_declares(void **state) {
  const char *text = "A @ 3: x | y (2), ~z\nB: 1, 2, 3, 4 WHEN [A] = \"x\"\n$R: r, s\n\n"
                     "{ A, B } @ 1\nCOVER { B, A }\n\n[B] NOT IN {1, 2} OR [$R] = \"r\";\n";
  assert_ok(harness_load(*state, "m.pict", text));
  assert_string_equal(printed(*state), text);
}

static const char *converted(harness *bench, const char *format) {
  return harness_call(bench, text_format(bench->arena, "format=%s", format), cm_convert);
}

static void a_converted_model_has_the_same_rows(void **state) {
  harness *bench = *state;
  for (uint64_t seed = 0; seed < 100; seed++) {
    const char *rows =
        rows_of(bench, "m.pict", random_params_text(bench->arena, seed, WITH_CONSTRAINTS));
    size_t count = every_row(bench->arena, &bench->model->params).tests.count;
    assert_string_equal(rows_of(bench, "m.acts", converted(bench, "acts")), rows);
    assert_string_equal(rows_of(bench, "m.xml", converted(bench, "acts-xml")), rows);
    assert_string_equal(rows_of(bench, "m.pict", converted(bench, "pict")), rows);
    assert_ok(harness_load(bench, "m.cnf", converted(bench, "dimacs")));
    assert_contains(harness_count(bench, "format=json"),
                    text_format(bench->arena, "\"valid\": \"%zu\"", count));
  }
}

static void a_pict_model_keeps_its_text(void **state) {
  const char *text = "# why\nA:1,2\n\n[A]=1;  # so\n";
  assert_ok(harness_load(*state, "m.pict", text));
  assert_string_equal(converted(*state, "pict"), text);
}

static void names_that_look_like_syntax_survive(void **state) {
  harness *bench = *state;
  const char *rows = rows_of(bench, "m.acts",
                             "[Parameter]\na: x\nb: Win (10), <a>, c\\d\n"
                             "[Constraint]\nb != \"c\\d\"\n");
  assert_string_equal(rows_of(bench, "m.pict", converted(bench, "pict")), rows);
}

static void what_a_format_cannot_hold_is_an_error(void **state) {
  static const char *const cases[][4] = {
      {"m.pict", "A: a | b", "acts", "an alias"},
      {"m.pict", "A: a (2)", "acts-xml", "a weight"},
      {"m.pict", "A: a\n$R: r", "acts", "a result parameter"},
      {"m.pict", "A: 1\nB: 1 WHEN [A] = 1", "acts", "a WHEN condition"},
      {"m.pict", "A: 1\n{ A }", "acts", "a sub-model"},
      {"m.pict", "Page size: 1", "acts", "the name 'Page size'"},
      {"m.pict", "A: a;b, c", "acts", "the value 'a;b'"},
      {"m.pict", "A: a, ~b", "dimacs", "a negative value"},
      {"m.model", "3 3 2 2 2", "dimacs", "the model's strength"},
      {"m.acts", "[Parameter]\nA: a|b", "pict", "the value 'a|b'"},
      {"m.acts", "[Parameter]\nA: a, A", "pict", "cannot tell 'A'"},
      {"m.acts", "[Parameter]\nA: x WHEN [A] = 1", "pict", "as something else"}};
  harness *bench = *state;
  for (size_t c = 0; c < COUNT_OF(cases); c++) {
    assert_ok(harness_load(bench, cases[c][0], cases[c][1]));
    harness_set(bench, text_format(bench->arena, "format=%s", cases[c][2]));
    assert_int_equal(cm_convert(bench->handle, bench->model, &bench->output), CM_INVALID);
    assert_contains(harness_messages(bench), cases[c][3]);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      HARNESS_TEST(acts_operators_bind_as_in_c),
      HARNESS_TEST(acts_arithmetic_is_on_whole_numbers),
      HARNESS_TEST(acts_has_invalid_values_and_relations),
      HARNESS_TEST(acts_xml_has_a_default_strength),
      HARNESS_TEST(casa_numbers_values_straight_through),
      HARNESS_TEST(dimacs_names_come_from_comments),
      HARNESS_TEST(a_truncated_dimacs_file_is_an_error),
      HARNESS_TEST(a_printed_model_has_the_same_rows),
      HARNESS_TEST(a_printed_model_keeps_all_that_it_declares),
      HARNESS_TEST(a_converted_model_has_the_same_rows),
      HARNESS_TEST(a_pict_model_keeps_its_text),
      HARNESS_TEST(names_that_look_like_syntax_survive),
      HARNESS_TEST(what_a_format_cannot_hold_is_an_error),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
