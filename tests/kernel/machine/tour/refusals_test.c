/* The strategy `refusals`, on its way through suites and formats. */
#include "kernel/machine/tour/verify.h"
#include "model/refusals.h"
#include "tests/support/harness.h"

static const char ORDER[] = "entry open\nexit sent\n"
                            "open -> paid: pay\npaid -> sent: ship\npaid -> open: refund\n";

static const char *coverage_of(harness *bench, const char *options, const char *name,
                               const char *suite, cm_status wanted) {
  harness_set(bench, options);
  bench->written.size = 0;
  assert_int_equal(
      cm_coverage(bench->handle, bench->model, harness_file(bench, name, suite), &bench->output),
      wanted);
  return buffer_string(&bench->written);
}

static void each_refusal_is_tried_once_on_the_shortest_way(void **state) {
  harness *bench = *state;
  assert_ok(harness_load(bench, "m.fsm", ORDER));
  assert_string_equal(harness_generate(bench, "strategy=refusals format=csv"),
                      "id,step,from,action,to,refused\n"
                      "1,1,open,ship,open,yes\n1,2,open,refund,open,yes\n1,3,open,pay,paid,\n"
                      "1,4,paid,pay,paid,yes\n1,5,paid,ship,sent,\n1,6,sent,pay,sent,yes\n"
                      "1,7,sent,ship,sent,yes\n1,8,sent,refund,sent,yes\n");
  assert_contains(cm_job_summary(bench->handle), "provably minimal");
}

static void an_action_is_refused_where_its_guards_are_all_false(void **state) {
  harness *bench = *state;
  assert_ok(
      harness_load(bench, "m.fsm", "counter n = 0\nentry a\na -> a: add [n < 2] / n = n + 1\n"));
  assert_string_equal(
      harness_generate(bench, "strategy=refusals format=csv"),
      "id,step,from,action,to,refused\n1,1,a,add,a,\n1,2,a,add,a,\n1,3,a,add,a,yes\n");
  assert_ok(
      harness_load(bench, "m.fsm", "variable age: 0..99\nentry a\na -> a: buy [age >= 18]\n"));
  assert_string_equal(
      harness_generate(bench, ""),
      "id,step,from,action,to,refused,age\n1,1,a,buy,a,yes,0\n2,1,a,buy,a,yes,17\n");
}

static void one_condition_in_words_is_denied_but_several_cover_all_cases(void **state) {
  harness *bench = *state;
  assert_ok(harness_load(bench, "m.fsm",
                         "entry a\na -> a: open when \"has key\"\n"
                         "a -> a: pay when valid\na -> a: pay when invalid\n"));
  assert_string_equal(harness_generate(bench, "strategy=refusals format=csv"),
                      "id,step,from,action,to,condition,refused\n1,1,a,open,a,not (has key),yes\n");
}

static void arrows_without_labels_are_requests_only_if_all_are(void **state) {
  harness *bench = *state;
  assert_ok(harness_load(bench, "m.mmd", "stateDiagram\n[*] --> a : create\na --> b\n"));
  assert_string_equal(
      harness_generate(bench, "strategy=refusals format=csv"),
      "id,step,from,action,to,refused\n1,1,(start),create,a,\n1,2,a,to b,b,\n1,3,b,to b,b,yes\n");
  assert_ok(
      harness_load(bench, "m.mmd", "stateDiagram\n[*] --> a\na --> b\nb --> a : x\na --> a : x\n"));
  assert_string_equal(harness_generate(bench, ""), "id,step,from,action,to,refused\n");
  assert_contains(harness_messages(bench), "nothing to refuse");
}

static void a_greatest_length_is_kept(void **state) {
  harness *bench = *state;
  assert_ok(harness_load(bench, "m.fsm", ORDER));
  const char *suite = harness_generate(bench, "strategy=refusals format=csv max-length=3");
  assert_contains(cm_job_summary(bench->handle), "6 tests of 18 steps");
  coverage_of(bench, "format=table", "s.csv", suite, CM_OK);
}

static void coverage_names_what_is_missing_and_what_is_accepted(void **state) {
  harness *bench = *state;
  assert_ok(harness_load(bench, "m.fsm", ORDER));
  const char *report =
      coverage_of(bench, "strategy=refusals", "s.csv",
                  "id,action,refused\n1,ship,yes\n1,pay,\n1,ship,no\n2,pay,x\n", CM_NEGATIVE);
  assert_contains(report, "the refusal of 'refund' in 'open'");
  assert_null(strstr(report, "the refusal of 'ship' in 'open'"));
  assert_contains(report, "step 1 expects 'pay' to be refused in 'open'");
}

static void other_strategies_keep_and_judge_tests_with_refusals(void **state) {
  harness *bench = *state;
  assert_ok(harness_load(bench, "m.fsm", ORDER));
  const char *refusals = harness_generate(bench, "strategy=refusals format=jsonl");
  const char *path = harness_file(bench, "kept.jsonl", refusals);
  static const char *const strategies[] = {"transitions", "states", "pairs",
                                           "prime",       "tours",  "random"};
  for (size_t i = 0; i < COUNT_OF(strategies); i++) {
    const char *both = harness_generate(
        bench, text_format(bench->arena, "strategy=%s format=jsonl keep=%s", strategies[i], path));
    assert_int_equal(strncmp(both, refusals, strlen(refusals)), 0);
    coverage_of(bench, "format=table", "s.jsonl", both, CM_OK);
    coverage_of(bench, "strategy=refusals", "s.jsonl", both, CM_OK);
  }
}

static void a_suite_in_memory_holds_refusals(void **state) {
  harness *bench = *state;
  cm_suite *made, *copy;
  cm_step step;
  cm_step_detail detail;
  assert_ok(harness_load(bench, "m.fsm", ORDER));
  harness_set(bench, "strategy=refusals");
  assert_ok(cm_generate_suite(bench->handle, bench->model, &made));
  assert_true(cm_suite_step(made, cm_suite_steps(made, 0, &(size_t){0})[0], &step, &detail));
  assert_string_equal(step.action, "ship");
  assert_true(detail.refused);
  assert_ok(cm_suite_new(bench->handle, bench->model, &copy));
  assert_ok(cm_suite_add(bench->handle, copy, cm_suite_test_at(made, 0), 1));
  assert_ok(cm_coverage_of(bench->handle, bench->model, copy, NULL));
  cm_suite_free(made);
  cm_suite_free(copy);
}

static void every_format_says_that_a_step_is_refused(void **state) {
  harness *bench = *state;
  static const char *const cases[][2] = {
      {"text", "in open, ship; expect a refusal, and still open"},
      {"jsonl", "\"action\": \"ship\", \"to\": \"open\", \"refused\": true}"},
      {"gherkin", "Then the action is refused"},
      {"xml", "refused=\"true\""},
      {"github-matrix", "ship, refused"},
      {"graphwalker", "\"expect_refusal\",\"properties\":[{\"action\":\"ship\"}]"},
      {"altwalker", "\"properties\":{\"action\":\"ship\"}"},
      {"dot highlight=1", "1: ship, refused"}};
  assert_ok(harness_load(bench, "m.fsm", ORDER));
  for (size_t i = 0; i < COUNT_OF(cases); i++)
    assert_contains(harness_generate(bench, text_format(bench->arena, "strategy=refusals format=%s",
                                                        cases[i][0])),
                    cases[i][1]);
}

static void the_second_check_finds_a_missing_or_a_false_refusal(void **state) {
  harness *bench = *state;
  assert_ok(harness_load(bench, "m.fsm",
                         "counter n = 0\nentry a\na -> a: add [n < 1] / n = 1\na -> b: go\n"));
  suite whole = harness_suite(bench, "strategy=refusals");
  request extended = bench->request;
  assert_ok(add_refusals(extended.job, bench->arena, &extended.model));
  assert_ok(verify_refusals(&extended, &whole));
  test *tour = &whole.tests.items[0];
  tour->step_count--;
  assert_int_equal(verify_refusals(&extended, &whole), CM_INTERNAL);
  /* Without its first step, the counter still lets `add` through. */
  *tour = (test){.cells = tour->cells, .steps = tour->steps + 1, .step_count = tour->step_count};
  ((transition *)&extended.model->machine.transitions.items[tour->steps[0]])->guard = NULL;
  assert_int_equal(verify_refusals(&extended, &whole), CM_INTERNAL);
  assert_contains(harness_messages(bench), "a refusal of what the machine accepts");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      HARNESS_TEST(each_refusal_is_tried_once_on_the_shortest_way),
      HARNESS_TEST(an_action_is_refused_where_its_guards_are_all_false),
      HARNESS_TEST(one_condition_in_words_is_denied_but_several_cover_all_cases),
      HARNESS_TEST(arrows_without_labels_are_requests_only_if_all_are),
      HARNESS_TEST(a_greatest_length_is_kept),
      HARNESS_TEST(coverage_names_what_is_missing_and_what_is_accepted),
      HARNESS_TEST(other_strategies_keep_and_judge_tests_with_refusals),
      HARNESS_TEST(a_suite_in_memory_holds_refusals),
      HARNESS_TEST(every_format_says_that_a_step_is_refused),
      HARNESS_TEST(the_second_check_finds_a_missing_or_a_false_refusal),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
