/* Suites as GitHub's job matrices. */
#include "tests/support/harness.h"

static void true_and_false_are_booleans_and_numbers_stay_text(void **state) {
  assert_ok(harness_load(*state, "m.pict", "fast: true, False\nID: 3.10\n"));
  assert_string_equal(harness_generate(*state, "strategy=full format=github-matrix"),
                      "{\"include\": [{\"casemill_id\": 1, \"fast\": true, \"ID\": \"3.10\"}, "
                      "{\"casemill_id\": 2, \"fast\": false, \"ID\": \"3.10\"}]}\n");
}

static void keys_that_differ_only_in_case_are_refused(void **state) {
  harness *bench = *state;
  harness_set(bench, "case-sensitive format=github-matrix");
  assert_ok(harness_load(bench, "m.pict", "os: a, b\nOS: c, d\n"));
  assert_int_equal(cm_generate(bench->handle, bench->model, &bench->output), CM_INVALID);
  assert_contains(harness_messages(bench), "GitHub takes 'os' and 'OS' for one key");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      HARNESS_TEST(true_and_false_are_booleans_and_numbers_stay_text),
      HARNESS_TEST(keys_that_differ_only_in_case_are_refused),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
