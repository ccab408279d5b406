/* Suites in memory and cursors, against the same suites as files and callbacks. */
#include "tests/support/harness.h"

static const char *const examples[] = {"discount.ceg", "fare.ceg",    "signup.pict", "backup.pict",
                                       "checkout.fsm", "session.dot", "webshop.json"};

static const cm_model *load_example(harness *bench, const char *name) {
  cm_model_free(bench->model);
  harness_set(bench, "effort=0");
  const char *path = text_format(bench->arena, SOURCE_FOLDER "/examples/%s", name);
  assert_ok(cm_model_load(bench->handle, path, &bench->model));
  return bench->model;
}

static const char *take_written(harness *bench) {
  const char *text = text_copy(bench->arena, slice_of(buffer_string(&bench->written)));
  bench->written.size = 0;
  return text;
}

static const char *suite_text(harness *bench, const cm_suite *tests, const char *options) {
  harness_set(bench, options);
  bench->written.size = 0;
  assert_ok(cm_suite_write(bench->handle, tests, &bench->output));
  return take_written(bench);
}

static const char *generated_text(harness *bench, const char *options) {
  harness_generate(bench, options);
  return take_written(bench);
}

static void suite_in_memory_is_written_as_generate_writes_it(void **state) {
  static const char *const formats[] = {"format=jsonl", "format=csv", "format=table", "format=xml",
                                        "format=text"};
  harness *bench = *state;
  for (size_t i = 0; i < COUNT_OF(examples); i++) {
    cm_suite *tests;
    assert_ok(cm_generate_suite(bench->handle, load_example(bench, examples[i]), &tests));
    for (size_t f = 0; f < COUNT_OF(formats); f++)
      assert_string_equal(suite_text(bench, tests, formats[f]), generated_text(bench, formats[f]));
    cm_suite_free(tests);
  }
}

static void suite_is_judged_and_kept_as_its_file_is(void **state) {
  harness *bench = *state;
  for (size_t i = 0; i < COUNT_OF(examples); i++) {
    const cm_model *model = load_example(bench, examples[i]);
    cm_suite *part;
    harness_set(bench, "limit=2");
    assert_ok(cm_generate_suite(bench->handle, model, &part));
    const char *path = harness_file(bench, "part.jsonl", suite_text(bench, part, "format=jsonl"));
    harness_set(bench, "limit=100000 format=json");
    cm_status status = cm_coverage(bench->handle, model, path, &bench->output);
    const char *of_file = take_written(bench);
    assert_int_equal(cm_coverage_of(bench->handle, model, part, &bench->output), status);
    assert_string_equal(take_written(bench), of_file);

    assert_ok(cm_job_set(bench->handle, "keep", path));
    of_file = generated_text(bench, "format=jsonl");
    assert_ok(cm_job_set_suite(bench->handle, "keep", part));
    assert_string_equal(generated_text(bench, ""), of_file);
    assert_ok(cm_job_set_suite(bench->handle, "keep", NULL));
    cm_suite_free(part);
  }
}

static void tests_copied_by_name_or_through_a_file_are_the_same(void **state) {
  harness *bench = *state;
  for (size_t i = 0; i < COUNT_OF(examples); i++) {
    const cm_model *model = load_example(bench, examples[i]);
    cm_suite *original, *copy, *loaded;
    assert_ok(cm_generate_suite(bench->handle, model, &original));
    assert_ok(cm_suite_new(bench->handle, model, &copy));
    const cm_test *each;
    for (size_t t = 0; (each = cm_suite_test_at(original, t)); t++)
      assert_ok(cm_suite_add(bench->handle, copy, each, 1));
    const char *text = suite_text(bench, original, "format=csv");
    assert_ok(cm_suite_load(bench->handle, model, harness_file(bench, "s.csv", text), &loaded));
    assert_string_equal(suite_text(bench, copy, ""), text);
    assert_string_equal(suite_text(bench, loaded, ""), text);
    cm_suite_free(original);
    cm_suite_free(copy);
    cm_suite_free(loaded);
  }
}

static void merged_rules_keep_their_free_causes(void **state) {
  harness *bench = *state;
  cm_suite *rules;
  harness_set(bench, "strategy=merge");
  assert_ok(cm_generate_suite(bench->handle, load_example(bench, "fare.ceg"), &rules));
  assert_ok(cm_coverage_of(bench->handle, bench->model, rules, NULL));
  assert_false(cm_suite_is_tabular(rules));
  cm_suite_free(rules);
}

static void suite_of_an_earlier_model_is_matched_by_names(void **state) {
  harness *bench = *state;
  static const char before[] = "A: x, y\nB: 1, 2\n";
  cm_model *earlier;
  cm_suite *old;
  assert_ok(cm_model_parse(bench->handle, "m.pict", before, strlen(before), &earlier));
  assert_ok(cm_suite_new(bench->handle, earlier, &old));
  assert_ok(cm_suite_add_rows(bench->handle, old, (uint32_t[]){1, 0, 0, 1}, 2));
  assert_true(cm_suite_is_tabular(old));
  assert_ok(harness_load(bench, "m.pict", "B: 3, 2, 1\nA: y, x\n"));
  assert_ok(cm_job_set_suite(bench->handle, "keep", old));
  assert_contains(harness_generate(bench, "format=csv"), "id,B,A\n1,1,y\n2,2,x\n3,");
  cm_suite_free(old);
  cm_model_free(earlier);
}

static void number_that_a_test_brings_is_a_further_value(void **state) {
  harness *bench = *state;
  cm_suite *tests;
  uint32_t cells[2];
  assert_ok(harness_load(bench, "m.ceg", "input sum: 0.00..99.99\neffect e\nif sum > 50 then e\n"));
  assert_ok(cm_suite_new(bench->handle, bench->model, &tests));
  for (int i = 0; i < 2; i++) {
    cm_field sum = {"sum", .value = i ? "61.37" : "7.07"};
    assert_ok(cm_suite_add(bench->handle, tests, &(cm_test){.fields = &sum, .field_count = 1}, 1));
  }
  assert_int_equal(cm_suite_rows(tests, 1, 5, NULL, cells), 1);
  const cm_column *sum = cm_suite_column_at(tests, 0);
  assert_int_equal(sum->value_count, sum->own_value_count + 2);
  assert_int_equal(sum->values[cells[0]].number, 6137);
  assert_int_equal(cells[1], CM_NO_VALUE);
  assert_contains(suite_text(bench, tests, "format=csv"), "1,7.07,?\n2,61.37,?\n");
  harness_set(bench, "format=text");
  assert_int_equal(cm_suite_write(bench->handle, tests, &bench->output), CM_INVALID);
  cm_suite_free(tests);
}

static void wrong_test_leaves_the_suite_as_it_was(void **state) {
  harness *bench = *state;
  cm_suite *tests;
  assert_ok(harness_load(bench, "m.pict", "Shell: bash, zsh\n"));
  assert_ok(cm_suite_new(bench->handle, bench->model, &tests));
  cm_field fields[] = {{"Shell", .value = "zsh"}, {"Shell", .value = "bsh"}, {"Shel", .value = ""}};
  cm_test given[] = {{.fields = fields, .field_count = 1},
                     {.fields = fields + 1, .field_count = 1}};
  assert_int_equal(cm_suite_add(bench->handle, tests, given, 2), CM_INVALID);
  assert_contains(cm_job_error(bench->handle)->text, "'bsh' is no value of Shell");
  assert_int_equal(cm_job_error(bench->handle)->line, 2);
  given[1].fields++;
  assert_int_equal(cm_suite_add(bench->handle, tests, given, 2), CM_INVALID);
  assert_contains(cm_job_error(bench->handle)->text, "did you mean 'Shell'?");
  assert_int_equal(cm_suite_add_rows(bench->handle, tests, (uint32_t[]){1, 2}, 2), CM_INVALID);
  assert_int_equal(cm_suite_size(tests), 0);
  assert_ok(cm_suite_add(bench->handle, tests, given, 1));
  assert_int_equal(cm_suite_test_at(tests, 0)->id, 1);
  cm_suite_free(tests);
}

static void tour_needs_only_its_actions_and_can_be_run(void **state) {
  harness *bench = *state;
  cm_suite *tours;
  size_t count;
  cm_step steps[] = {{.action = "go"}, {.action = "back"}}, last;
  assert_ok(harness_load(bench, "m.fsm", "entry a\na -> b: go\nb -> a: back\n"));
  assert_ok(cm_suite_new(bench->handle, bench->model, &tours));
  cm_test tour = {7, .steps = steps + 1, .step_count = 1};
  assert_int_equal(cm_suite_add(bench->handle, tours, &tour, 1), CM_INVALID);
  assert_contains(cm_job_error(bench->handle)->text, "the machine has no step 1");
  tour = (cm_test){7, .steps = steps, .step_count = 2};
  assert_ok(cm_suite_add(bench->handle, tours, &tour, 1));
  assert_true(cm_model_transition(bench->model, cm_suite_steps(tours, 0, &count)[1], &last));
  assert_int_equal(count, 2);
  assert_string_equal(last.from, "b");
  assert_ok(cm_job_set_suite(bench->handle, "suite", tours));
  const char *command[] = {"test", "{id}", "=", "7", NULL};
  assert_ok(cm_run(bench->handle, bench->model, command, &bench->output));
  assert_contains(take_written(bench), "1 passed, 0 failed");
  cm_suite_free(tours);
}

/* ---- Cursors ------------------------------------------------------------------------------- */

static const char digits[] = "A: 0,1,2,3,4,5,6,7,8,9\nB: <A>\nC: <A>\nD: <A>\nE: <A>\nF: <A>\n";

static void cursor_gives_a_million_rows_within_a_small_cap(void **state) {
  harness *bench = *state;
  cm_cursor *cursor;
  cm_suite *batch;
  uint64_t rows = 0, id;
  uint32_t cells[6];
  bool *seen = arena_alloc(bench->arena, 1000000, sizeof *seen);
  assert_ok(harness_load(bench, "m.pict", digits));
  harness_set(bench, "strategy=full threads=2 memory=16M");
  assert_ok(cm_cursor_open(bench->handle, bench->model, &cursor));
  while (cm_cursor_next(cursor, &batch) == CM_OK && batch)
    for (size_t i = 0; cm_suite_rows(batch, i, 1, &id, cells); i++) {
      size_t number = 0;
      for (size_t c = 0; c < COUNT_OF(cells); c++)
        number = 10 * number + cells[c];
      assert_true(id == ++rows && !seen[number]);
      seen[number] = true;
    }
  assert_ok(cm_cursor_next(cursor, &batch));
  assert_null(batch);
  cm_cursor_close(cursor);
  assert_int_equal(rows, 1000000);
  assert_contains(cm_job_summary(bench->handle), "1,000,000 tests by full");
}

static void cursor_closes_at_any_time_and_frees_its_job(void **state) {
  harness *bench = *state;
  assert_ok(harness_load(bench, "m.pict", digits));
  harness_set(bench, "strategy=full");
  for (int batches = 0; batches < 3; batches++) {
    cm_cursor *cursor, *second;
    cm_suite *batch;
    assert_ok(cm_cursor_open(bench->handle, bench->model, &cursor));
    for (int i = 0; i < batches; i++) {
      assert_int_equal(cm_count(bench->handle, bench->model, NULL), CM_INVALID);
      assert_int_equal(cm_cursor_open(bench->handle, bench->model, &second), CM_INVALID);
      assert_ok(cm_cursor_next(cursor, &batch));
      assert_int_equal(cm_suite_test_at(batch, 0)->field_count, 6);
    }
    cm_cursor_close(cursor);
    assert_ok(cm_count(bench->handle, bench->model, NULL));
  }
}

static void cancelled_cursor_ends(void **state) {
  harness *bench = *state;
  cm_cursor *cursor;
  cm_suite *batch;
  assert_ok(harness_load(bench, "m.pict", digits));
  harness_set(bench, "strategy=full");
  assert_ok(cm_cursor_open(bench->handle, bench->model, &cursor));
  assert_ok(cm_cursor_next(cursor, &batch));
  cm_job_cancel(bench->handle);
  assert_int_equal(cm_cursor_next(cursor, &batch), CM_CANCELLED);
  assert_null(batch);
  cm_cursor_close(cursor);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      HARNESS_TEST(suite_in_memory_is_written_as_generate_writes_it),
      HARNESS_TEST(suite_is_judged_and_kept_as_its_file_is),
      HARNESS_TEST(tests_copied_by_name_or_through_a_file_are_the_same),
      HARNESS_TEST(merged_rules_keep_their_free_causes),
      HARNESS_TEST(suite_of_an_earlier_model_is_matched_by_names),
      HARNESS_TEST(number_that_a_test_brings_is_a_further_value),
      HARNESS_TEST(wrong_test_leaves_the_suite_as_it_was),
      HARNESS_TEST(tour_needs_only_its_actions_and_can_be_run),
      HARNESS_TEST(cursor_gives_a_million_rows_within_a_small_cap),
      HARNESS_TEST(cursor_closes_at_any_time_and_frees_its_job),
      HARNESS_TEST(cancelled_cursor_ends),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
