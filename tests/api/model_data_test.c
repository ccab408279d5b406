/* Models built from arrays, and what the library tells of a model as data. */
#include "tests/support/harness.h"

static const char *const letters[] = {"a", "b", "c", "d"};
static const cm_parameter four[] = {{"P", letters, .value_count = 3},
                                    {"Q", letters, .value_count = 2},
                                    {"R", letters, .value_count = 4},
                                    {"S", letters, .value_count = 3}};

static cm_status build(harness *bench, const cm_parameter *parameters, size_t count,
                       const cm_combinations *table, const char *statements) {
  cm_model_free(bench->model);
  return cm_model_build(bench->handle, "built", parameters, count, table, table != NULL, statements,
                        &bench->model);
}

/* Over R, P and S; each combination is listed any number of times, in no order. */
static size_t random_rows(uint64_t seed, uint32_t *rows, bool listed[4][3][3]) {
  size_t count = 1 + seed % 60;
  for (size_t i = 0; i < count; i++) {
    uint64_t bits = hash_bytes((uint64_t[]){seed, i}, 2 * sizeof seed);
    uint32_t *row = rows + 3 * i;
    row[0] = bits % 4;
    row[1] = (uint32_t)((bits >> 8) % 3);
    row[2] = (uint32_t)((bits >> 24) % 3);
    listed[row[0]][row[1]][row[2]] = true;
  }
  return count;
}

static void table_allows_or_forbids_exactly_its_rows(void **state) {
  harness *bench = *state;
  harness_set(bench, "strategy=full");
  for (uint64_t seed = 0; seed < 120; seed++) {
    uint32_t rows[3 * 60], cells[4];
    bool listed[4][3][3] = {0};
    cm_combinations table = {(uint32_t[]){2, 0, 3}, 3, rows, random_rows(seed, rows, listed),
                             .forbidden = seed >= 60};
    size_t valid = 0;
    for (size_t i = 0; i < 36; i++)
      valid += listed[i / 9][i / 3 % 3][i % 3] != table.forbidden;
    cm_suite *all;
    assert_ok(build(bench, four, 4, &table, NULL));
    assert_ok(cm_generate_suite(bench->handle, bench->model, &all));
    assert_int_equal(cm_suite_size(all), 2 * valid);
    for (size_t i = 0; cm_suite_rows(all, i, 1, NULL, cells); i++)
      assert_true(listed[cells[2]][cells[0]][cells[3]] != table.forbidden);
    cm_suite_free(all);
  }
}

static void built_values_are_text_whatever_they_hold(void **state) {
  harness *bench = *state;
  const char *odd[] = {"~a, b | c (3)", " <P>\n", ""};
  cm_parameter parameters[] = {four[1], {"$x: y", odd, .value_count = 3}};
  assert_ok(build(bench, parameters, 2, NULL, "IF [Q] = \"a\" THEN [$x: y] = \"\";"));
  const cm_column *column = cm_model_column_at(bench->model, 1);
  assert_false(column->expected);
  for (size_t i = 0; i < 3; i++)
    assert_string_equal(column->values[i].text, odd[i]);
  cm_suite *pairs;
  assert_ok(cm_generate_suite(bench->handle, bench->model, &pairs));
  assert_int_equal(cm_suite_size(pairs), 4);
  assert_ok(cm_coverage_of(bench->handle, bench->model, pairs, NULL));
  cm_suite_free(pairs);
}

static void built_model_is_saved_with_its_tables(void **state) {
  harness *bench = *state;
  cm_combinations table = {(uint32_t[]){0, 1}, 2, (uint32_t[]){0, 0, 2, 1}, .row_count = 2};
  static const char *const names[] = {"pict", "xml"};
  for (size_t i = 0; i < COUNT_OF(names); i++) {
    assert_ok(build(bench, four, 4, &table, "{P, R, S} @ 3\n[R] <> \"d\";"));
    const char *counts = text_copy(bench->arena, slice_of(harness_count(bench, "format=json")));
    assert_ok(cm_job_set(bench->handle, "format", names[i]));
    const char *text = text_copy(bench->arena, slice_of(harness_call(bench, "", cm_convert)));
    assert_ok(harness_load(bench, text_format(bench->arena, "m.%s", names[i]), text));
    assert_string_equal(harness_count(bench, "format=json"), counts);
  }
}

static void assert_refused(harness *bench, cm_status status, const char *words) {
  assert_int_equal(status, CM_INVALID);
  assert_null(bench->model);
  assert_contains(cm_job_error(bench->handle)->text, words);
}

static void wrong_parts_are_refused_by_name(void **state) {
  harness *bench = *state;
  cm_parameter twice = {"T", (const char *[]){"a", "a"}, .value_count = 2};
  cm_parameter latin = {"L", (const char *[]){"caf\xE9"}, .value_count = 1};
  cm_combinations table = {(uint32_t[]){1}, 1, (uint32_t[]){2}, .row_count = 1};
  assert_refused(bench, build(bench, &twice, 1, NULL, NULL), "'a' twice");
  assert_refused(bench, build(bench, &latin, 1, NULL, NULL), "not UTF-8");
  assert_refused(bench, build(bench, &(cm_parameter){.name = "E"}, 1, NULL, NULL), "needs a value");
  assert_refused(bench, build(bench, (cm_parameter[]){four[0], four[0]}, 2, NULL, NULL), "two par");
  assert_refused(bench, build(bench, four, 4, &table, NULL), "value 2 of 'Q'");
  assert_refused(bench, build(bench, four, 1, &table, NULL), "names parameter 1");
  assert_refused(bench, build(bench, four, 4, NULL, "\n  [Z] = 1;"), "no parameter 'Z'");
  const cm_message *error = cm_job_error(bench->handle);
  assert_string_equal(error->file, "built");
  assert_true(error->line == 2 && error->column == 3);
}

static void messages_call_a_table_by_its_label(void **state) {
  harness *bench = *state;
  cm_combinations table = {(uint32_t[]){1}, 1, (uint32_t[]){0}, 1, .label = "supported()"};
  assert_ok(build(bench, four, 4, &table, NULL));
  assert_int_equal(cm_check(bench->handle, bench->model), CM_NEGATIVE);
  assert_contains(harness_messages(bench), "supported()");
}

static void column_has_the_type_that_all_its_values_share(void **state) {
  harness *bench = *state;
  assert_ok(harness_load(bench, "m.pict",
                         "A: -1, 20, ~many\nB: 1, 2.50\nC: True, false\nD: 3.9, 3.10.1\nE: 007, 1\n"
                         "F: 1 | one, 2\nG: 5, 6 WHEN [A] = 20\n"));
  static const cm_type types[] = {CM_INTEGER, CM_DECIMAL, CM_BOOL,   CM_TEXT,
                                  CM_TEXT,    CM_TEXT,    CM_INTEGER};
  const cm_value *values[COUNT_OF(types)];
  for (size_t i = 0; i < COUNT_OF(types); i++) {
    assert_int_equal(cm_model_column_at(bench->model, i)->type, types[i]);
    values[i] = cm_model_column_at(bench->model, i)->values;
  }
  assert_null(cm_model_column_at(bench->model, COUNT_OF(types)));
  assert_true(values[0][0].number == -1 && values[0][2].type == CM_TEXT && values[0][2].negative);
  assert_true(values[1][0].type == CM_DECIMAL && values[1][1].number == 250);
  assert_int_equal(values[1][1].decimals, 2);
  assert_true(values[2][0].number == 1 && values[2][1].number == 0);
  assert_int_equal(values[3][0].type, CM_TEXT);
  assert_int_equal(values[5][2].stands_for, 0);
  assert_int_equal(values[6][2].type, CM_NULL);
}

static void answers_agree_with_what_is_written(void **state) {
  harness *bench = *state;
  cm_job *job = bench->handle;
  assert_ok(
      harness_load(bench, "m.ceg", "cause a\ncause b\ncause idle\neffect e\nif a and b then e"));
  const char *json = harness_count(bench, "format=json");
  const cm_figure *figure;
  size_t figures = 0;
  for (; (figure = cm_job_figure_at(job, figures)); figures++)
    assert_true(
        strstr(json, text_format(bench->arena, "\"%s\": \"%s\"", figure->name, figure->value)) ||
        strstr(json, text_format(bench->arena, "\"%s\": %s", figure->name, figure->value)));
  assert_true(figures > 3);

  assert_int_equal(cm_check(job, bench->model), CM_NEGATIVE);
  assert_null(cm_job_figure_at(job, 0));
  assert_null(cm_job_error(job));
  assert_string_equal(cm_job_message_at(job, 0)->kind, "idle-cause");
  assert_null(cm_job_message_at(job, cm_job_message_count(job)));

  const char *path = harness_file(bench, "s.csv", "a,b,idle,e\n1,1,0,0\n");
  assert_int_equal(cm_coverage(job, bench->model, path, NULL), CM_NEGATIVE);
  const cm_report *report = cm_job_report_at(job, 0);
  assert_true(!report->complete && report->finding_counts[CM_WRONG_RESULT] == 1);
  assert_int_equal(cm_report_finding_at(report, 0)->kind, CM_WRONG_RESULT);
  assert_true(cm_report_measure_at(report, 0)->covered < cm_report_measure_at(report, 0)->total);

  assert_ok(cm_compare(job, bench->model, NULL));
  assert_non_null(cm_job_report_at(job, 1));
  for (size_t i = 0; (report = cm_job_report_at(job, i)); i++) {
    const cm_measure *first = cm_report_measure_at(report, 0);
    uint64_t sum = 0;
    for (size_t t = 0; t < first->gain_count; t++)
      sum += first->gains[t];
    assert_int_equal(sum, first->covered);
  }
}

static void each_failure_replaces_the_error(void **state) {
  (void)state;
  cm_job *job = cm_job_new();
  cm_model *model;
  assert_int_equal(cm_job_set(job, "strenght", "3"), CM_INVALID);
  assert_int_equal(cm_job_set(job, "seed", "x"), CM_INVALID);
  assert_contains(cm_job_error(job)->text, "--seed");
  assert_int_equal(cm_model_parse(job, "m.ceg", "if\nif\n", 6, &model), CM_INVALID);
  assert_int_equal(cm_job_error(job)->line, 1);
  assert_string_equal(cm_job_error(job)->excerpt, "if");
  cm_job_free(job);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      HARNESS_TEST(table_allows_or_forbids_exactly_its_rows),
      HARNESS_TEST(built_values_are_text_whatever_they_hold),
      HARNESS_TEST(built_model_is_saved_with_its_tables),
      HARNESS_TEST(wrong_parts_are_refused_by_name),
      HARNESS_TEST(messages_call_a_table_by_its_label),
      HARNESS_TEST(column_has_the_type_that_all_its_values_share),
      HARNESS_TEST(answers_agree_with_what_is_written),
      cmocka_unit_test(each_failure_replaces_the_error),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
