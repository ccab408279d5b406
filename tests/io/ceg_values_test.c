/* The .ceg language's values, and `evaluate`, by what records come to. */
#include "tests/support/harness.h"

#include <time.h>

#include "base/random.h"
#include "model/date.h"
#include "model/test_values.h"

static const spec *load(harness *bench, const char *text) {
  if (harness_load(bench, "m.ceg", text) != CM_OK)
    fail_msg("%s\n%s", text, harness_messages(bench));
  return &bench->model->spec;
}

static cm_status evaluate(harness *bench, const char *options, const char *records) {
  harness_set(bench, options);
  bench->written.size = 0;
  return cm_evaluate(bench->handle, bench->model, harness_file(bench, "in.txt", records),
                     &bench->output);
}

static const char *evaluated(harness *bench, const char *options, const char *records) {
  if (evaluate(bench, options, records) != CM_OK)
    fail_msg("%s", harness_messages(bench));
  return text_copy(bench->arena, slice_of(buffer_string(&bench->written)));
}

static const char *last_cell(harness *bench, const char *csv) {
  const char *start = strrchr(csv, ',') + 1;
  return text_copy(bench->arena, slice_trim(slice_of(start)));
}

#define DECLARED \
  "input a: -99.9..99.9\ninput d: 2028-01-01..2028-12-31\ninput p: x, y+, z\ncause c\n"
#define RECORD "a,d,p,c\n-2.5,2028-02-28,y+,1\n"

static void expressions_are_exact_and_only_outputs_round(void **state) {
  static const char *const cases[][3] = {
      {"0..9", "let o = a", "-3"},
      {"0.00..9.99", "let o = 1 / 3 * 3 + 0.1 + 0.2", "1.30"},
      {"0.00..9.99", "let o = -a * 2 - -1 - 2 * (1 + 1)", "2.00"},
      {"0..9", "let o = floor(a) + abs(a) * 2 + min(1, a, 0) - max(a, -3)", "2"},
      {"0.0..9.9", "let o = r * 10\noutput r: 0..9\nlet r = 0.5", "10.0"},
      {"2028-01-01..2028-12-31", "let o = max(2 + d, 2028-01-05)", "2028-03-01"},
      {"0..999", "let o = d - 2027-02-28", "365"},
      {"x, y+, z", "let o = p", "y+"},
      {"u, v, w", "if a > 0 then o = u\nelse if p in (z, y+) then o = v\nelse o = w", "v"},
      {"u, v", "let low = -3 < a < 2 * a + 3\nif low and p not in (x) then o = u", "u"},
      {"u, v", "if not c then o = u", ""},
      {"u, v", "A-1.b: if (c # so\n\n# and\n and p = y+) and\n  true\n then o =\n v", "v"},
      {"u, v", "if O(c, a > 0, p = x) and NAND(c, a > 0) then o = u", "u"}};
  harness *bench = *state;
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    load(bench, text_format(bench->arena, DECLARED "%s\noutput o: %s\n", cases[i][1], cases[i][0]));
    assert_string_equal(last_cell(bench, evaluated(bench, "format=csv", RECORD)), cases[i][2]);
  }
}

static void what_the_release_could_say_stays_plain(void **state) {
  static const char *const texts[] = {
      "cause let, output, in, else\neffect max\nlet and output or in = max\nelse = max\n",
      "input g: A+, B-, <\neffect x\nrequire g != <\ntest t (1: g = B-\ng = A+ = x\n",
      "cause a: this, or\ncause b,\n c\neffect x\nUW-1: if a and\n b then x\nUW-1: c = x\n",
      "input v: C#, F#\neffect x\nif (v = C#) then x # (\nrequire v = F# or x\n"};
  for (size_t i = 0; i < COUNT_OF(texts); i++)
    assert_int_equal(load(*state, texts[i])->sort, SPEC_PLAIN);
}

static void constraints_that_share_a_label_are_counted_together(void **state) {
  load(*state, "cause a, b, c\neffect x\nif c then x\nS-1: require a\nS-1: require b\n");
  assert_contains(harness_count(*state, "format=json"), "\"excluded\": {\"S-1\": \"6\"}");
}

static void mistakes_are_told_at_their_place(void **state) {
  static const char *const cases[][2] = {
      {"if d + d > 3 then e", "7:8: error: a date + a date has no meaning"},
      {"if d > 3 then e", "7:8: error: 'd' is a date, and cannot be compared"},
      {"if d + a > d then e", "whole days"},
      {"if d > 2028-02-30 then e", "7:8: error: there is no day 2028-02-30"},
      {"if c + 1 > 0 then e", "a condition + a number"},
      {"if a + 1 then e", "'a + 1' is a number; compare it"},
      {"if c then o = d", "'o' takes a number, and this is a date"},
      {"if c then e = 1", "declare it as an output"},
      {"if c then o", "expected '=' and its value"},
      {"o = 5", "start this with 'let'"},
      {"else o = 1", "has no 'if' above it"},
      {"if c then e\nelse o = 1\nelse o = 2", "9:1: error: the 'else' above has no condition"},
      {"let o = 1\nif c then o = 2", "set on line 7 already"},
      {"let x = y\nlet y = x + 1", "x -> y -> x"},
      {"if o > 1 then e\nelse o = 1", "'o' depends on itself"},
      {"if abs(a, a) > 1 then e", "abs takes one value"},
      {"if a > 1 and\n  b then e", "8:3: error: 'b' is not declared"},
      {"let o = 1234567890123456789", "7:9: error: this number is past the limit of 18 digits"},
      {"let x = a * 999999999999999999\nlet o = x * x", "8:13: error: to be exact"}};
  harness *bench = *state;
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    const char *text =
        text_format(bench->arena, DECLARED "effect e\noutput o: 0..9\n%s\n", cases[i][0]);
    assert_int_not_equal(harness_load(bench, "m.ceg", text), CM_OK);
    assert_contains(harness_messages(bench), cases[i][1]);
  }
}

static void values_that_were_hardly_meant_draw_a_warning(void **state) {
  static const struct {
    const char *line, *warning;
  } cases[] = {{"let o = min(a, 1,000)", "6:16: warning: a comma within a number"},
               {"if a in (1,000, 2) then o = 1", "6:10: warning: a comma within a number"},
               {"input n: 1,500, 2,750", "6:10: warning: a comma within a number"},
               {"input n: Integer", "6:10: warning: 'integer' is taken as the only value"},
               {"let o = min(1, 100) + max(1,20,3000) + min(1000,200) + min(0.5,100)", NULL},
               {"input n: 100,200,300", NULL},
               {"input n: int, float\ninput m: \"int\"", NULL}};
  harness *bench = *state;
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    bench->messages.size = 0;
    load(bench, text_format(bench->arena, DECLARED "output o: 0..9\n%s\n", cases[i].line));
    if (cases[i].warning)
      assert_contains(harness_messages(bench), cases[i].warning);
    else
      assert_string_equal(harness_messages(bench), "");
  }
}

static void a_division_is_a_flaw_only_where_something_depends_on_it(void **state) {
  static const struct {
    const char *rules;
    bool flawed;
  } cases[] = {{"if a != 0 and 1 / a > 1 then e\nlet o = 1", false},
               {"let q = 1 / a\nif a = 0 then o = 0\nelse o = q, e", false},
               {"let q = 1 / a\nif c then o = q, e\nelse o = 0", true},
               {"if 1 / a > 1 or not c then e\nlet o = 1", true}};
  harness *bench = *state;
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    load(bench,
         text_format(bench->arena, DECLARED "effect e\noutput o: -99..99\n%s\n", cases[i].rules));
    evaluated(bench, "format=csv", "a,d,p,c\n0,2028-01-01,x,1\n");
    assert_int_equal(strstr(harness_messages(bench), "divides by zero") != NULL, cases[i].flawed);
  }
}

static void put_random_formula(buffer *out, rng *random, unsigned depth) {
  static const char *const leaves[] = {"a", "b", "n", "3", "0.007", "999999999.9", "-7"};
  static const char *const forms[][3] = {
      {"(", "+", ")"},    {"(", "-", ")"},    {"(", "*", ")"},    {"(", "/", ")"},
      {"min(", ",", ")"}, {"max(", ",", ")"}, {"abs(", "/", ")"}, {"floor(", "*", ")"}};
  if (!depth) {
    buffer_text(out, leaves[rng_below(random, COUNT_OF(leaves))]);
    return;
  }
  const char *const *form = forms[rng_below(random, COUNT_OF(forms))];
  for (size_t side = 0; side < 2; side++) {
    buffer_format(out, "%s ", form[side]);
    put_random_formula(out, random, depth - 1 - (depth > 1 && rng_below(random, 3) == 0));
  }
  buffer_text(out, form[2]);
}

static void a_spec_that_is_read_never_overflows(void **state) {
  harness *bench = *state;
  size_t read = 0, refused = 0;
  for (uint64_t seed = 0; seed < 400; seed++) {
    rng random = rng_stream(seed, 0);
    buffer text = {.arena = bench->arena};
    buffer_text(&text, "input a: -9999999.999..9999999.999\ninput b: 0.01..99999.99\n"
                       "input n: 0..999999999989\noutput o: 0.00..9.99\nlet o = ");
    put_random_formula(&text, &random, 4);
    cm_status status = harness_load(bench, "m.ceg", buffer_string(&text));
    assert_true(status == CM_OK || status == CM_OVER_LIMIT);
    refused += status != CM_OK;
    read += status == CM_OK;
    for (int round = 0; status == CM_OK && round < 40; round++) {
      const dataflow *flow = bench->model->spec.flow;
      rational inputs[3], values[200];
      assert_true(flow->nodes.count <= COUNT_OF(values));
      for (size_t i = 0; i < COUNT_OF(inputs); i++) {
        const value_domain *range = input_domain(flow, i);
        int64_t inward = (int64_t)rng_below(&random, 30);
        inputs[i] =
            domain_value(range, rng_below(&random, 3) ? range->high - inward : range->low + inward);
      }
      dataflow_evaluate(flow, inputs, values);
      for (size_t node = 0; node < flow->nodes.count; node++)
        assert_false(rational_overflowed(values[node]));
    }
  }
  assert_true(read > 100 && refused > 20);
}

static void days_are_those_of_the_c_library(void **state) {
  (void)state;
  for (int64_t day = FIRST_DAY, back; day <= LAST_DAY; day += day % 1000 ? 1 : 7) {
    struct tm time;
    gmtime_r(&(time_t){day * 86400}, &time);
    date_parts parts = date_split(day);
    if (parts.year != time.tm_year + 1900 || parts.month != time.tm_mon + 1 ||
        parts.day != time.tm_mday || !date_join(parts, &back) || back != day)
      fail_msg("day %lld is not %s", (long long)day, date_text(day).text);
  }
}

static void a_date_is_read_as_spreadsheets_save_it(void **state) {
  static const char *const spellings[] = {"2028-03-13 00:00:00", "13/3/2028",
                                          "3/13/2028",           "13-Mar-2028",
                                          "13 March 2028",       "\"Mar 13, 2028\""};
  harness *bench = *state;
  load(bench, "input d: 2028-01-01..2028-12-31\neffect e\nif d = 2028-03-13 then e\n");
  for (size_t i = 0; i < COUNT_OF(spellings); i++)
    assert_string_equal(
        evaluated(bench, "format=csv", text_format(bench->arena, "id,d\n1,%s\n", spellings[i])),
        "id,d,e\n1,2028-03-13,1\n");
}

static void a_table_gives_its_records_the_results_of_its_suite(void **state) {
  harness *bench = *state;
  assert_ok(harness_load(bench, "m.csv",
                         "Conditions,R1,R2,R3\nage,< "
                         "18,18..64,18..60\nmember,-,yes,no\nActions\nfare,child,reduced,full\n"));
  const char *tests = text_copy(bench->arena, slice_of(harness_generate(bench, "format=csv")));
  assert_string_equal(evaluated(bench, "format=csv", tests), tests);
  assert_contains(evaluated(bench, "format=csv", "age,member\n17.5,0\n"), "17.5,0,child");
}

static const char BILL[] =
    "input sum: 0.00..9999999999999999.99\ninput on: 2027-01-01..2027-12-31\n"
    "output fee: 0.00..9999999999999999.99\noutput due: 2027-01-01..2028-12-31\n"
    "if sum > 10 then fee = sum / 2\nlet due = on + 30\nrequire sum != 7\n";

static void a_suite_reads_back_from_every_format(void **state) {
  static const char *const formats[] = {"format=csv", "format=tsv", "format=jsonl", "format=xml"};
  harness *bench = *state;
  load(bench, BILL);
  const char *lines = evaluated(bench, "format=jsonl",
                                "note;on;sum\nx;1.3.2027;9999999999999999,97\ny;2027/12/31;3\n");
  assert_string_equal(
      lines, "{\"id\": 1, \"causes\": {\"sum\": 9999999999999999.97, \"on\": \"2027-03-01\"}, "
             "\"any\": [], "
             "\"effects\": {\"fee\": 4999999999999999.99, \"due\": \"2027-03-31\"}}\n"
             "{\"id\": 2, \"causes\": {\"sum\": 3.00, \"on\": \"2027-12-31\"}, \"any\": [], "
             "\"effects\": {\"fee\": null, \"due\": \"2028-01-30\"}}\n");
  for (size_t i = 0; i < COUNT_OF(formats); i++)
    assert_string_equal(evaluated(bench, "format=jsonl", evaluated(bench, formats[i], lines)),
                        lines);
}

static void a_wrong_record_is_named_with_its_cause(void **state) {
  static const char *const cases[][2] = {
      {"5,-1,2027-01-01", "record 5: '-1' is no value of sum; it runs from 0.00"},
      {"5,1.234,2027-01-01", "write the number plainly"},
      {"5,1,1/3/2027", "either way round"},
      {"5,,2027-01-01", "in.txt:2:0: error: record 5: sum has no value"}};
  harness *bench = *state;
  load(bench, BILL);
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    assert_int_equal(
        evaluate(bench, "format=csv", text_format(bench->arena, "id,sum,on\n%s\n", cases[i][0])),
        CM_INVALID);
    assert_contains(harness_messages(bench), cases[i][1]);
  }
  assert_contains(evaluated(bench, "format=csv", "id,sum,on\nL-1,7,2027-01-01\n"), ",L-1\n");
  assert_contains(harness_messages(bench), "this record breaks Y[1]: require sum != 7");
}

static void a_long_file_keeps_its_order_and_its_lines_on_any_threads(void **state) {
  enum { RECORDS = 9000, WRONG = 8000 };
  harness *bench = *state;
  buffer records = {.arena = bench->arena}, expected = {.arena = bench->arena};
  load(bench, "input n: 0..99999\neffect big\nif n >= 4000 then big\n");
  buffer_text(&records, "\xEF\xBB\xBFTitle\r\nremark,n\r\n");
  buffer_text(&expected, "id,n,big\n");
  for (int i = 1; i <= RECORDS; i++) {
    buffer_format(&records, "\"two \"\"long\"\"\r\nlines, 5\",%d\r\n", i == WRONG ? -1 : i);
    if (i != WRONG)
      buffer_format(&expected, "%d,%d,%d\n", i, i, i >= 4000);
  }
  for (int threads = 1; threads <= 3; threads += 2) {
    const char *options =
        text_format(bench->arena, "format=csv allow=invalid-record threads=%d", threads);
    bench->messages.size = 0;
    assert_string_equal(evaluated(bench, options, buffer_string(&records)),
                        buffer_string(&expected));
    assert_contains(harness_messages(bench), "in.txt:16001:0: note: record is left out");
  }
}

static void names_beyond_ascii_stay_readable_in_excel(void **state) {
  load(*state, "cause c\neffect e\nif c then e\n");
  assert_string_equal(evaluated(*state, "format=csv", "id,c\nZoë,1\n"),
                      "\xEF\xBB\xBFid,c,e,name\n1,1,1,Zoë\n");
}

static void parameters_get_their_results(void **state) {
  harness *bench = *state;
  assert_ok(
      harness_load(bench, "m.pict",
                   "A: 0.1, 0.2\nB: 0, 0.2\n$R: low, high\n\n"
                   "IF 10 * ([A] + [B]) / [B] = 15 THEN [$R] = \"high\" ELSE [$R] = \"low\";\n"));
  assert_string_equal(evaluated(bench, "format=csv", "B,A\n0.2,0.1\n0,0.1\n"),
                      "id,A,B,$R\n1,0.1,0.2,high\n2,0.1,0,low\n");
}

static void arithmetic_among_parameters_counts_exactly(void **state) {
  static const char *const cases[][2] = {
      {"[A] + [B] = 0.3", "2"},        {"2 * [A] > [B] - -0.1", "4"},
      {"[A] / [B] <> 1", "7"},         {"max([A], [B]) - min([A], [B]) = abs([A] - [B])", "9"},
      {"-[A] + 0.2 IN {0, 0.1}", "6"}, {"[B] = floor([A] * 5) / 5", "3"}};
  harness *bench = *state;
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    assert_ok(harness_load(
        bench, "m.pict",
        text_format(bench->arena, "A: 0, 0.1, 0.2\nB: 0, 0.1, 0.2\n%s;\n", cases[i][0])));
    assert_contains(harness_count(bench, "format=json"),
                    text_format(bench->arena, "\"valid\": \"%s\"", cases[i][1]));
  }
}

static void records_in_memory_come_back_with_typed_values(void **state) {
  harness *bench = *state;
  load(bench, BILL);
  const cm_field fields[] = {
      {.name = "on", "2027-01-01"}, {.name = "other", "x"}, {.name = "sum", "2.5"}};
  cm_suite *results;
  assert_ok(cm_evaluate_tests(bench->handle, bench->model,
                              &(cm_test){.fields = fields, COUNT_OF(fields)}, 1, &results));
  const cm_test *record = cm_suite_test_at(results, 0);
  cm_value sum = cm_test_value(record, 0), due = cm_test_value(record, 3);
  assert_true(sum.type == CM_DECIMAL && sum.number == 250 && sum.decimals == 2);
  assert_int_equal(cm_test_value(record, 2).type, CM_NULL);
  assert_true(due.type == CM_DATE && due.number == cm_test_value(record, 1).number + 30);
  cm_suite_free(results);
}

static void the_outline_has_outputs_chains_and_the_place_of_each_use(void **state) {
  harness *bench = *state;
  load(bench,
       "input a: 0..9\noutput o: u, v\nL-1: let b = a * 2\nif b >\n 3 then o = u\nelse o = v\n");
  const char *outline = harness_call(bench, "", cm_outline);
  assert_contains(outline, "\"values\": [\"u\"], \"isElse\": false, \"lastLine\": 5");
  assert_contains(outline, "\"label\": \"L-1\", \"name\": \"b\", \"value\": \"a * 2\"");
  assert_contains(outline, "\"b\": [[3, 10, 11], [4, 4, 5]]");
  assert_contains(outline, "\"outputs\": [{\"name\": \"o\", \"choices\": [\"u\", \"v\"]");
  assert_contains(outline, "\"comparisons\": [{\"name\": \"b > 3\"");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      HARNESS_TEST(expressions_are_exact_and_only_outputs_round),
      HARNESS_TEST(what_the_release_could_say_stays_plain),
      HARNESS_TEST(constraints_that_share_a_label_are_counted_together),
      HARNESS_TEST(mistakes_are_told_at_their_place),
      HARNESS_TEST(values_that_were_hardly_meant_draw_a_warning),
      HARNESS_TEST(a_division_is_a_flaw_only_where_something_depends_on_it),
      HARNESS_TEST(a_spec_that_is_read_never_overflows),
      HARNESS_TEST(days_are_those_of_the_c_library),
      HARNESS_TEST(a_date_is_read_as_spreadsheets_save_it),
      HARNESS_TEST(a_table_gives_its_records_the_results_of_its_suite),
      HARNESS_TEST(a_suite_reads_back_from_every_format),
      HARNESS_TEST(a_wrong_record_is_named_with_its_cause),
      HARNESS_TEST(a_long_file_keeps_its_order_and_its_lines_on_any_threads),
      HARNESS_TEST(names_beyond_ascii_stay_readable_in_excel),
      HARNESS_TEST(parameters_get_their_results),
      HARNESS_TEST(arithmetic_among_parameters_counts_exactly),
      HARNESS_TEST(records_in_memory_come_back_with_typed_values),
      HARNESS_TEST(the_outline_has_outputs_chains_and_the_place_of_each_use)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
