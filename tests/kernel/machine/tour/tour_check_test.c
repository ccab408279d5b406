/* What is said of a machine, and how hard machines are searched. */
#include "kernel/machine/strategies.h"
#include "tests/support/harness.h"

static cm_status check(harness *bench, const char *text) {
  assert_ok(harness_load(bench, "m.fsm", text));
  return cm_check(bench->handle, bench->model);
}

static void each_finding_names_its_subject_and_kind(void **state) {
  static const char *const findings[][3] = {
      {"isle -> z: swim", "state 'isle'", "[unreachable-state]"},
      {"isle -> z: swim", "'isle -> z: swim'", "[unreachable-transition]"},
      {"a -> pit: fall", "state 'pit'", "[dead-end]"},
      {"counter n = 0\na -> a: up / n = n + 1\na -> z: no [n < 0]", "never holds [",
       "[dead-guard]"},
      {"counter tries = 0\ncounter tires = 0\na -> z: x [tires = 0] / tries = 1",
       "did you mean 'tries'?", "[unset-counter]"},
      {"token idle()", "'idle'", "[unused-token]"},
      {"token t()\nfunction idle(): t()", "'idle'", "[unused-function]"},
      {"variable idle: 1", "'idle'", "[unused-variable]"},
      {"variable v: 1, 2\nrequire v = 1\na -> z: x [v > 0]", "'v' the value '2'",
       "[impossible-value]"},
      {"a -> finished: x\nexit finsihed", "did you mean 'finished'?", "[unreachable-state]"},
      {"counter n = 0\na -> a: up / n = n + 2\na -> a: down / n = n - 2\na -> z: odd [n = 1]",
       "as far as the search went", "[search-cut]"},
  };
  harness *bench = *state;
  for (size_t i = 0; i < COUNT_OF(findings); i++) {
    const char *text =
        text_format(bench->arena, "entry a\nexit z\na -> z: go\n%s\n", findings[i][0]);
    assert_int_equal(check(bench, text), CM_NEGATIVE);
    assert_contains(harness_messages(bench), findings[i][1]);
    assert_contains(harness_messages(bench), findings[i][2]);
  }
  assert_int_equal(check(bench, "entry a\na -> b: go\n"), CM_NEGATIVE);
  assert_contains(harness_messages(bench), "no transition leaves the state 'b'");
}

static void notes_leave_the_machine_clean(void **state) {
  harness *bench = *state;
  assert_ok(check(bench,
                  "counter n = 0\nentry a\nexit z\na -> a: up / n = n + 1\na -> z: end [n < 2]\n"
                  "z -> z: stay\nz -> z: stay\n"));
  assert_contains(harness_messages(bench),
                  "after 'a -up-> a -up-> a', the guards can leave no way");
  assert_contains(harness_messages(bench), "[ambiguous-action]");
}

static void an_unusable_machine_is_an_error(void **state) {
  static const char *const errors[][2] = {
      {"entry a\n", "no transition"},
      {"a -> b: go\n", "add a line such as 'entry a'"},
      {"entry strat\nstart -> b: go\n", "did you mean 'start'?"},
      {"entry a\nexit z\na -> b: go\nz -> a: back\n", "no path leads to an exit from 'a'"},
      {"function f(): g()\nfunction g(): f()\nentry a\na -> a: go\n", "calls itself"},
      {"variable v: 1, 2\nrequire v = 1\nrequire v = 2\nentry a\na -> a: go\n", "line 3"},
  };
  for (size_t i = 0; i < COUNT_OF(errors); i++) {
    assert_int_equal(check(*state, errors[i][0]), CM_INVALID);
    assert_contains(harness_messages(*state), errors[i][1]);
  }
}

static void functions_that_double_are_refused_before_they_are_expanded(void **state) {
  harness *bench = *state;
  buffer text = {.arena = bench->arena};
  buffer_text(&text, "token f0()\nentry a\na -> a: go / f80()\n");
  for (int i = 1; i <= 80; i++)
    buffer_format(&text, "function f%d(): f%d(), f%d()\n", i, i - 1, i - 1);
  assert_int_equal(check(bench, buffer_string(&text)), CM_OVER_LIMIT);
}

static void a_far_threshold_is_climbed_to(void **state) {
  harness *bench = *state;
  assert_ok(harness_load(bench, "m.fsm",
                         "counter n = 0\nentry a\nexit z\na -> a: up / n = n + 1\n"
                         "a -> a: down [n > 0] / n = n - 1\na -> z: win [n >= 5000]\n"));
  suite tests = harness_suite(bench, "effort=0");
  assert_int_equal(tests.tests.count, 1);
  assert_int_equal(tests.tests.items->step_count, 5003);
  assert_string_equal(harness_messages(bench), "");
}

static void variables_are_forgotten_once_no_guard_needs_them(void **state) {
  harness *bench = *state;
  buffer text = {.arena = bench->arena};
  buffer_text(&text, "entry s0\nexit s40\n");
  for (int i = 0; i < 40; i++)
    buffer_format(&text, "variable v%d: a, b\ns%d -> s%d: x [v%d = a]\ns%d -> s%d: y [v%d = b]\n",
                  i, i, i + 1, i, i, i + 1, i);
  assert_ok(harness_load(bench, "m.fsm", buffer_string(&text)));
  assert_int_equal(harness_suite(bench, "").tests.count, 2);
  assert_contains(harness_count(bench, "format=json max-length=40"), "\"1099511627776\"");
}

static void a_guard_on_thirty_flags_is_reached_without_trying_them_all(void **state) {
  harness *bench = *state;
  buffer text = {.arena = bench->arena};
  for (int i = 0; i < 30; i++)
    buffer_format(&text, "counter f%d = false\na -> a: set%d / f%d = true\n", i, i, i);
  buffer_text(&text, "entry a\nexit z\na -> z: all [true");
  for (int i = 0; i < 30; i++)
    buffer_format(&text, " and f%d", i);
  buffer_text(&text, "]\n");
  assert_ok(harness_load(bench, "m.fsm", buffer_string(&text)));
  suite tests = harness_suite(bench, "effort=0");
  assert_int_equal(tests.tests.count, 1);
  assert_int_equal(tests.tests.items->step_count, 31);
}

static void random_walks_follow_the_weights(void **state) {
  harness *bench = *state;
  assert_ok(harness_load(bench, "m.fsm",
                         "entry a\na -> a: often @9\na -> a: seldom\na -> a: never @0\n"));
  suite tests = harness_suite(bench, "strategy=random limit=500");
  size_t taken[3] = {0};
  for (size_t i = 0; i < tests.tests.count; i++)
    for (size_t step = 0; step < tests.tests.items[i].step_count; step++)
      taken[tests.tests.items[i].steps[step]]++;
  assert_int_equal(taken[0] + taken[1], 500 * 20);
  assert_in_range(taken[1], 900, 1100);
  assert_contains(harness_messages(bench), "1 of 3 transitions uncovered");
}

static void what_the_length_rules_out_is_named(void **state) {
  harness *bench = *state;
  assert_ok(harness_load(bench, "m.fsm", "entry a\nexit z\na -> a: p\na -> a: q\na -> z: go\n"));
  harness_generate(bench, "strategy=pairs max-length=2");
  assert_contains(harness_messages(bench), "the pair 'a -p-> a -q-> a': that takes more steps");
}

static cm_status generate_with(harness *bench, const char *script) {
  const char *path = harness_file(bench, "rows.sh", script);
  assert_ok(harness_load(bench, "m.fsm",
                         "variable x: a, b\nvariable y: c, d\nrequire x = a or y = c\n"
                         "token t(p, q)\nentry s\ns -> z: go / t(x, y)\n"));
  assert_ok(cm_job_set(bench->handle, "data-from", text_format(bench->arena, "sh '%s'", path)));
  harness_set(bench, "format=csv");
  return cm_generate(bench->handle, bench->model, &bench->output);
}

static void an_outside_generator_is_used_but_not_trusted(void **state) {
  harness *bench = *state;
  assert_ok(generate_with(bench,
                          "grep -q 'y: c, d' \"$1\" && printf 'x\\ty\\nb\\tc\\na\\td\\na\\tc\\n'"));
  assert_contains(buffer_string(&bench->written), "1,1,s,go,z,b,c,");
  assert_int_equal(generate_with(bench, "printf 'x\\ty\\nb\\tc\\na\\td\\n'"), CM_INVALID);
  assert_contains(harness_messages(bench), "miss a combination");
  assert_int_equal(generate_with(bench, "printf 'x\\ty\\nb\\tc\\na\\td\\na\\tc\\nb\\td\\n'"),
                   CM_INVALID);
  assert_contains(harness_messages(bench), "are not all valid");
  assert_int_equal(generate_with(bench, "exit 3"), CM_INVALID);
  assert_contains(harness_messages(bench), "exit status 3");
}

static void coverage_says_when_it_leaves_out_goals_after_a_cut_search(void **state) {
  harness *bench = *state;
  assert_ok(harness_load(bench, "m.fsm",
                         "counter n = 0\nentry a\na -> a: up / n = n + 2\n"
                         "a -> a: down / n = n - 2\na -> a: odd [n = 1]\n"));
  uint32_t steps[] = {0, 1};
  suite tests = {.tests = {&(test){.steps = steps, .step_count = 2}, 1, 1}};
  assert_ok(judge_transitions(&bench->request, &tests, &(coverage){.arena = bench->arena}));
  assert_contains(harness_messages(bench), "[search-cut]");
}

static void random_walks_under_a_small_limit_keep_the_kept_tests_first(void **state) {
  harness *bench = *state;
  assert_ok(harness_load(bench, "m.fsm", "entry a\na -> a: x\na -> a: y\na -> a: z\n"));
  const char *old = harness_file(bench, "old.csv", "id,action\n7,x\n8,y\n9,x\n");
  suite tests =
      harness_suite(bench, text_format(bench->arena, "strategy=random limit=1 keep=%s", old));
  assert_int_equal(tests.tests.count, 1);
  assert_int_equal(tests.tests.items[0].id, 7);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      HARNESS_TEST(each_finding_names_its_subject_and_kind),
      HARNESS_TEST(notes_leave_the_machine_clean),
      HARNESS_TEST(coverage_says_when_it_leaves_out_goals_after_a_cut_search),
      HARNESS_TEST(random_walks_under_a_small_limit_keep_the_kept_tests_first),
      HARNESS_TEST(an_unusable_machine_is_an_error),
      HARNESS_TEST(functions_that_double_are_refused_before_they_are_expanded),
      HARNESS_TEST(a_far_threshold_is_climbed_to),
      HARNESS_TEST(variables_are_forgotten_once_no_guard_needs_them),
      HARNESS_TEST(a_guard_on_thirty_flags_is_reached_without_trying_them_all),
      HARNESS_TEST(random_walks_follow_the_weights),
      HARNESS_TEST(what_the_length_rules_out_is_named),
      HARNESS_TEST(an_outside_generator_is_used_but_not_trusted),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
