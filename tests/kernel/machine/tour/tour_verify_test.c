/* The verifiers of suites of tours, on suites that have been damaged. */
#include "kernel/machine/strategies.h"
#include "tests/support/toy_machine.h"

enum { MACHINES = 60, MAX_LENGTH = 5 };

typedef struct damage_tally {
  size_t faulty, caught;
} damage_tally;

static bool has_guards(const toy_machine *toy) {
  for (int i = 0; i < toy->transition_count; i++)
    if (toy->transitions[i].guard[0].op || toy->transitions[i].guard[1].op)
      return true;
  return false;
}

/* The judge's measure of data is left aside: arrays have a verifier of their own. */
static bool is_faulty(harness *bench, const strategy_row *row, const suite *tests) {
  coverage found = {.arena = bench->arena};
  assert_ok(row->judge(&bench->request, tests, &found));
  bool faulty = found.counts[FINDING_INVALID] > 0;
  for (size_t i = 0; i < found.measures.count; i++) {
    const measure *each = &found.measures.items[i];
    faulty |= each->promised && each->covered < each->total && !strstr(each->name, "data");
  }
  return faulty;
}

/* Leaves out a tour with all its rows, or only its last step. */
static suite damaged(harness *bench, const suite *whole, const test *tour, bool last_step) {
  suite tests = {.arena = bench->arena, .width = whole->width};
  for (size_t i = 0; i < whole->tests.count; i++) {
    test each = whole->tests.items[i];
    if (same_steps(&each, tour->steps, tour->step_count))
      each.step_count = last_step ? each.step_count - 1 : 0;
    if (each.step_count)
      assert_ok(suite_add_copy(&tests, &each));
  }
  return tests;
}

static void damage_suites(harness *bench, const char *strategy) {
  const strategy_row *row = machine_kind.strategies;
  while (strcmp(row->choice.name, strategy) != 0)
    row++;
  damage_tally tally = {0};
  for (uint64_t seed = 0; seed < MACHINES; seed++) {
    toy_machine toy = toy_load(bench, seed);
    if (!toy_has_test(&toy, MAX_LENGTH))
      continue;
    suite whole =
        harness_suite(bench, text_format(bench->arena, "strategy=%s effort=0 max-length=%d",
                                         strategy, MAX_LENGTH));
    assert_ok(row->verify(&bench->request, &whole));
    for (int last_step = 0; last_step <= 1; last_step++) {
      suite tests = damaged(bench, &whole, &whole.tests.items[seed % whole.tests.count], last_step);
      bool faulty = is_faulty(bench, row, &tests);
      bool caught = row->verify(&bench->request, &tests) == CM_INTERNAL;
      /* Without exits, a path may begin other tours than the one that is gone. */
      bool sure = !has_guards(&toy) && (toy.exits || row->build);
      if (caught != faulty && (caught || sure))
        fail_msg("seed %d: the judge and the verifier disagree\n", (int)seed);
      tally.faulty += faulty;
      tally.caught += caught;
    }
  }
  assert_true(tally.faulty > MACHINES / 3);
  assert_true(tally.caught * 4 > tally.faulty * 3);
}

static void a_lost_state_fails_the_check(void **state) { damage_suites(*state, "states"); }

static void a_lost_transition_fails_the_check(void **state) {
  damage_suites(*state, "transitions");
}

static void a_lost_walk_fails_the_check(void **state) { damage_suites(*state, "random"); }

static void a_lost_pair_fails_the_check(void **state) { damage_suites(*state, "pairs"); }

static void a_lost_prime_path_fails_the_check(void **state) { damage_suites(*state, "prime"); }

static void a_lost_tour_fails_the_check(void **state) { damage_suites(*state, "tours"); }

static void wrong_data_or_steps_fail_the_check(void **state) {
  harness *bench = *state;
  assert_ok(harness_load(bench, "m.fsm",
                         "variable v: p, q, r\nrequire v != r\nentry a\nexit c\n"
                         "a -> b: go [v != q]\nb -> c: end\n"));
  suite tests = harness_suite(bench, "strategy=transitions");
  test *only = tests.tests.items;
  suite_verifier *verify = machine_kind.strategies->verify;
  static const struct {
    cell value;
    const char *flaw;
  } rows[] = {{1, "cannot be taken"}, {2, "breaks a requirement"}, {CELL_NONE, "lacks data"}};
  for (size_t i = 0; i < COUNT_OF(rows); i++) {
    only->cells[0] = rows[i].value;
    assert_int_equal(verify(&bench->request, &tests), CM_INTERNAL);
    assert_contains(harness_messages(bench), rows[i].flaw);
  }
  only->cells[0] = 0;
  assert_ok(verify(&bench->request, &tests));
  only->steps[0] = only->steps[1];
  assert_int_equal(verify(&bench->request, &tests), CM_INTERNAL);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      HARNESS_TEST(a_lost_state_fails_the_check),
      HARNESS_TEST(a_lost_transition_fails_the_check),
      HARNESS_TEST(a_lost_walk_fails_the_check),
      HARNESS_TEST(a_lost_pair_fails_the_check),
      HARNESS_TEST(a_lost_prime_path_fails_the_check),
      HARNESS_TEST(a_lost_tour_fails_the_check),
      HARNESS_TEST(wrong_data_or_steps_fail_the_check),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
