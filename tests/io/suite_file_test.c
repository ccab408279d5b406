#include "tests/support/harness.h"

#include "api/produce.h"

static const char spec_text[] =
    "cause adult\ncause has_card\neffect discount\nif adult and has_card then discount\n";
static const char params_text[] =
    "Text: =1+1, -5, \"quoted, 'x, a;b, 北京\nRate: 0.50, 1.25\nid: true, false\n";
static const char quotes_text[] = "\"A\": \"x\", x, \"open, a\tb\nnegative: 1, ~2\n";

/* The tests of a file, as "id: cell cell ...;" each; or the messages, if it is refused. */
static const char *read_back(harness *bench, const char *name, const char *text) {
  suite tests;
  buffer shown = {.arena = bench->arena};
  harness_set(bench, "");
  request reading = bench->request;
  if (produce_read(&reading, harness_file(bench, name, text), NULL, &tests) != CM_OK)
    return harness_messages(bench);
  for (size_t t = 0; t < tests.tests.count; t++) {
    buffer_format(&shown, "%u:", (unsigned)tests.tests.items[t].id);
    for (size_t i = 0; i < tests.width; i++)
      buffer_format(&shown, " %s",
                    column_text(&reading.columns->items[i], tests.tests.items[t].cells[i]));
    buffer_char(&shown, ';');
  }
  return buffer_string(&shown);
}

static void a_suite_reads_the_same_however_it_was_saved(void **state) {
  static const char *const files[] = {
      "id,adult,has_card,discount\n1,1,1,1\n2,0,1,0\n",
      ("\xEF\xBB\xBFRelease 4;;\r\n;;\r\nHas card ;ADULT;Discount;Notes\r\nTRUE;yes;Y;\"a; "
       "b\"\r\n;;\r\n1;No;0;\r\n"),
      "sep=|\nadult|has_card|discount\n√|√|√\n×|√|×\n",
      "adult,has_card,discount,Validity\n1,1,1,checked\n0,1,0,yes\n",
      "adult\thas_card\tdiscount\r1\t1\t1\r0\t1\t0",
      "id,adult,has_card,discount\n1,1,1,1\nid,adult,has_card,discount\n2,0,1,0\n",
      ("{\"id\": 1, \"causes\": {\"adult\": true, \"has_card\": true}, \"effects\": {\"discount\": "
       "true}}\n\n"
       "{\"effects\": {\"discount\": 0}, \"causes\": {\"has_card\": 1, \"adult\": false}}\n"),
  };
  harness *bench = *state;
  assert_ok(harness_load(bench, "m.ceg", spec_text));
  for (size_t i = 0; i < COUNT_OF(files); i++)
    assert_string_equal(read_back(bench, "suite.csv", files[i]), "1: 1 1 1;2: 0 1 0;");
}

static void what_we_write_we_read_back(void **state) {
  static const char *const formats[] = {"format=tsv", "format=jsonl", "format=xml"};
  harness *bench = *state;
  assert_ok(harness_load(bench, "m.pict", params_text));
  const char *tests =
      read_back(bench, "suite", harness_generate(bench, "strategy=full format=csv"));
  assert_contains(tests, "1: =1+1 0.50 true;");
  assert_contains(tests, "24: 北京 1.25 false;");
  for (size_t i = 0; i < COUNT_OF(formats); i++)
    assert_string_equal(read_back(bench, "suite", harness_generate(bench, formats[i])), tests);
}

static void values_that_a_spreadsheet_has_respelt_are_known(void **state) {
  harness *bench = *state;
  assert_ok(harness_load(bench, "m.pict", params_text));
  assert_string_equal(read_back(bench, "suite.csv", "Text;Rate;id\n-5;0,5;TRUE\n"),
                      "1: -5 0.50 true;");
}

static void quotes_in_tsv_are_read_as_typed_and_as_a_spreadsheet_saves_them(void **state) {
  harness *bench = *state;
  assert_ok(harness_load(bench, "m.pict", quotes_text));
  const char *tests =
      read_back(bench, "suite", harness_generate(bench, "strategy=full format=jsonl"));
  assert_contains(tests, "1: \"x\" 1;2: \"x\" 2;3: x 1;4: x 2;5: \"open 1;6: \"open 2;7: a\tb 1;");
  assert_string_equal(read_back(bench, "suite", harness_generate(bench, "format=tsv")), tests);
  assert_string_equal(read_back(bench, "suite", "\"\"\"A\"\"\"\tnegative\n\"\"\"x\"\"\"\t\"1\"\n"),
                      "1: \"x\" 1;");
}

static void a_respelling_that_fits_two_values_is_refused(void **state) {
  harness *bench = *state;
  assert_ok(harness_load(bench, "m.pict", "Version: 3.1, 3.10, long term\n"));
  assert_string_equal(read_back(bench, "suite", "Version\nLong\u00A0Term\n3.10\n"),
                      "1: long term;2: 3.10;");
  assert_contains(read_back(bench, "suite", "Version\n3.100\n"), "'3.100' is no value");
}

static void a_doubtful_file_is_refused_with_its_line(void **state) {
  static const char *const cases[][2] = {
      {"adult,has_crad\n1,1\n", ":1:0: error: there is no column 'has_card'; is it 'has_crad'?"},
      {"adult,has_card\n1,1\n1,maybe\n", ":3:0: error: 'maybe' is no value of has_card"},
      {"adult,has_card,adult\n1,1,0\n", "two columns are called 'adult'"},
      {"adult,has_card,Adult\n1,1,0\n", "two columns are called 'Adult'"},
      {"PK\3\4\x14", "cannot be read as a workbook"},
      {"[\n {\"adult\": true}]", "this is a JSON array"},
      {"{\"adult\": true, \"adult\": false}", "duplicate object key"},
      {"adult,has_card\n1,\"1\n0,0\n", ":2:0: error: a quote in this row is never closed"},
      {"1,1\n0,1\n", "no row names the model's columns"},
      {"adult,has_card\n1,\xE9\n", ":2:0: error: this is not UTF-8 text"},
  };
  harness *bench = *state;
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    assert_ok(harness_load(bench, "m.ceg", spec_text));
    assert_contains(read_back(bench, "suite.csv", cases[i][0]), cases[i][1]);
  }
}

static void a_number_between_samples_keeps_its_spelling(void **state) {
  harness *bench = *state;
  assert_ok(
      harness_load(bench, "m.ceg", "input age: 0..120\neffect admit\nif age >= 18 then admit\n"));
  assert_string_equal(read_back(bench, "suite.csv", "age\n42\n"), "1: 42 ?;");
  assert_contains(read_back(bench, "suite.csv", "age\n121\n"), "'121' is no value of age");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      HARNESS_TEST(a_suite_reads_the_same_however_it_was_saved),
      HARNESS_TEST(what_we_write_we_read_back),
      HARNESS_TEST(values_that_a_spreadsheet_has_respelt_are_known),
      HARNESS_TEST(quotes_in_tsv_are_read_as_typed_and_as_a_spreadsheet_saves_them),
      HARNESS_TEST(a_respelling_that_fits_two_values_is_refused),
      HARNESS_TEST(a_doubtful_file_is_refused_with_its_line),
      HARNESS_TEST(a_number_between_samples_keeps_its_spelling),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
