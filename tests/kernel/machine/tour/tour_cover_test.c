/* The covering strategies, against every walk of small random machines. */
#include "kernel/machine/minimize.h"
#include "kernel/machine/strategies.h"
#include "tests/support/toy_machine.h"

enum { MACHINES = 200 };

typedef uint64_t goal_finder(const toy_machine *toy, const uint32_t *steps, size_t count);

static uint64_t states_of(const toy_machine *toy, const uint32_t *steps, size_t count) {
  uint64_t states = 1;
  for (size_t i = 0; i < count; i++)
    states |= UINT64_C(1) << toy->transitions[steps[i]].to;
  return states;
}

static uint64_t transitions_of(const toy_machine *toy, const uint32_t *steps, size_t count) {
  (void)toy;
  uint64_t transitions = 0;
  for (size_t i = 0; i < count; i++)
    transitions |= UINT64_C(1) << steps[i];
  return transitions;
}

/* The transitions too, since `pairs` promises them. */
static uint64_t pairs_of(const toy_machine *toy, const uint32_t *steps, size_t count) {
  uint64_t pairs = transitions_of(toy, steps, count);
  for (size_t i = 1; i < count; i++)
    pairs |= UINT64_C(1) << ((steps[i - 1] + 1) * TOY_TRANSITIONS + steps[i]);
  return pairs;
}

static uint64_t possible_goals(const toy_machine *toy, goal_finder *find) {
  uint64_t goals = 0;
  for (const toy_walk *walk = toy->walks.items; walk < toy->walks.items + toy->walks.count; walk++)
    if (toy_may_end(toy, walk->steps, walk->length))
      goals |= find(toy, walk->steps, walk->length);
  return goals;
}

static uint64_t goals_of_suite(const toy_machine *toy, const suite *tests, goal_finder *find) {
  uint64_t goals = 0;
  for (size_t i = 0; i < tests->tests.count; i++)
    goals |= find(toy, tests->tests.items[i].steps, tests->tests.items[i].step_count);
  return goals;
}

/* Steps plus tests, counting each tour once. */
static size_t cost_of(const suite *tests) {
  size_t cost = 0;
  for (const test *each = tests->tests.items; each < tests->tests.items + tests->tests.count;
       each++) {
    const test *first = tests->tests.items;
    while (!same_steps(first, each->steps, each->step_count))
      first++;
    cost += first == each ? each->step_count + 1 : 0;
  }
  return cost;
}

/* For goals that fit in TOY_TRANSITIONS bits. */
static size_t least_cost(const toy_machine *toy, goal_finder *find) {
  enum { SETS = 1 << TOY_TRANSITIONS, NEVER = 1000 };
  size_t costs[SETS];
  for (size_t set = 0; set < SETS; set++)
    costs[set] = set ? NEVER : 0;
  for (const toy_walk *walk = toy->walks.items; walk < toy->walks.items + toy->walks.count;
       walk++) {
    uint64_t goals =
        toy_may_end(toy, walk->steps, walk->length) ? find(toy, walk->steps, walk->length) : 0;
    for (size_t set = 0; set < SETS; set++)
      costs[set | goals] = MIN(costs[set | goals], costs[set] + walk->length + 1);
  }
  return costs[possible_goals(toy, find)];
}

static void assert_judged_complete(harness *bench, const char *strategy, const suite *tests) {
  coverage found = {.arena = bench->arena};
  const strategy_row *row = machine_kind.strategies;
  while (strcmp(row->choice.name, strategy) != 0)
    row++;
  assert_ok(row->judge(&bench->request, tests, &found));
  assert_true(coverage_complete(&found));
}

static suite checked_suite(harness *bench, const toy_machine *toy, const char *strategy,
                           size_t max_length) {
  suite tests =
      harness_suite(bench, text_format(bench->arena, "strategy=%s effort=0.05", strategy));
  toy_check_suite(toy, &tests);
  for (size_t i = 0; i < tests.tests.count; i++)
    assert_true(tests.tests.items[i].step_count <= max_length);
  assert_judged_complete(bench, strategy, &tests);
  return tests;
}

static void within_a_length_every_possible_goal_is_reached_at_the_least_cost(void **state) {
  harness *bench = *state;
  harness_set(bench, "max-length=6");
  for (uint64_t seed = 0; seed < MACHINES; seed++) {
    toy_machine toy = toy_load(bench, seed);
    if (!toy_has_test(&toy, TOY_LENGTH)) {
      assert_int_equal(cm_generate(bench->handle, bench->model, &bench->output), CM_INVALID);
      continue;
    }
    goal_finder *const finders[] = {states_of, transitions_of, pairs_of, transitions_of};
    const char *const strategies[] = {"states", "transitions", "pairs", "random"};
    for (size_t i = 0; i < COUNT_OF(strategies); i++) {
      suite tests = checked_suite(bench, &toy, strategies[i], TOY_LENGTH);
      assert_int_equal(goals_of_suite(&toy, &tests, finders[i]), possible_goals(&toy, finders[i]));
      if (i < 2)
        assert_int_equal(cost_of(&tests), least_cost(&toy, finders[i]));
    }
  }
}

static void without_a_length_no_goal_is_lost_and_no_cost_added(void **state) {
  harness *bench = *state;
  for (uint64_t seed = MACHINES; seed < 2 * MACHINES; seed++) {
    toy_machine toy = toy_load(bench, seed);
    if (!toy_has_test(&toy, TOY_LENGTH))
      continue;
    suite tests = checked_suite(bench, &toy, "transitions", SIZE_MAX);
    uint64_t reached = goals_of_suite(&toy, &tests, transitions_of),
             known = possible_goals(&toy, transitions_of);
    assert_int_equal(known & ~reached, 0);
    assert_true(known != reached || cost_of(&tests) <= least_cost(&toy, transitions_of));
    for (int i = 0; i < toy.transition_count; i++)
      if (!(reached >> i & 1))
        assert_contains(harness_messages(bench), text_format(bench->arena, ": t%d'", i));
    tests = checked_suite(bench, &toy, "pairs", SIZE_MAX);
    assert_int_equal(possible_goals(&toy, pairs_of) & ~goals_of_suite(&toy, &tests, pairs_of), 0);
  }
}

static bool is_simple(const toy_machine *toy, const uint32_t *steps, size_t count) {
  int start = toy->transitions[steps[0]].from;
  unsigned visited = 0;
  for (size_t i = 0; i < count; i++) {
    const toy_transition *step = &toy->transitions[steps[i]];
    if ((i && step->from != toy->transitions[steps[i - 1]].to) || visited >> step->to & 1 ||
        (step->to == start && i + 1 < count))
      return false;
    visited |= 1U << step->to;
  }
  return true;
}

static bool is_prime(const toy_machine *toy, const uint32_t *steps, size_t count) {
  uint32_t longer[TOY_LENGTH + 2];
  memcpy(longer + 1, steps, count * sizeof *steps);
  for (uint32_t i = 0; i < (uint32_t)toy->transition_count; i++) {
    longer[0] = longer[count + 1] = i;
    if (is_simple(toy, longer, count + 1) || is_simple(toy, longer + 1, count + 1))
      return false;
  }
  return is_simple(toy, steps, count);
}

static bool suite_has_path(const suite *tests, const uint32_t *steps, size_t count) {
  for (const test *each = tests->tests.items; each < tests->tests.items + tests->tests.count;
       each++)
    for (size_t i = 0; i + count <= each->step_count; i++)
      if (memcmp(each->steps + i, steps, count * sizeof *steps) == 0)
        return true;
  return false;
}

static void every_prime_path_of_some_test_is_toured(void **state) {
  harness *bench = *state;
  for (uint64_t seed = 0; seed < MACHINES; seed++) {
    toy_machine toy = toy_load(bench, seed);
    if (!toy_has_test(&toy, TOY_LENGTH))
      continue;
    suite tests = checked_suite(bench, &toy, "prime", SIZE_MAX);
    for (const toy_walk *walk = toy.walks.items; walk < toy.walks.items + toy.walks.count; walk++)
      for (size_t first = 0; toy_may_end(&toy, walk->steps, walk->length) && first < walk->length;
           first++)
        for (size_t count = 1; first + count <= walk->length; count++)
          if (is_prime(&toy, walk->steps + first, count))
            assert_true(suite_has_path(&tests, walk->steps + first, count));
  }
}

static void assert_walkable(const toy_machine *toy, const suite *tests) {
  for (size_t i = 0; i < tests->tests.count; i++) {
    const test *each = &tests->tests.items[i];
    assert_true(toy_may_end(toy, each->steps, each->step_count));
    assert_true(toy_worlds(toy, each->steps, each->step_count) & toy_worlds_of_data(each));
  }
}

static void samples_and_shortened_tours_can_be_walked(void **state) {
  harness *bench = *state;
  size_t offered = 0;
  for (uint64_t seed = 0; seed < MACHINES / 2; seed++) {
    toy_machine toy = toy_load(bench, seed);
    if (!toy_has_test(&toy, TOY_LENGTH))
      continue;
    suite tests = harness_suite(bench, "strategy=random limit=3");
    suite samples = {.arena = bench->arena, .width = TOY_VARIABLES}, shorter = samples;
    assert_ok(machine_sample(&bench->request, &tests, seed, &samples));
    assert_true(samples.tests.count);
    assert_walkable(&toy, &samples);
    tour_minimizer *minimizer;
    assert_ok(minimizer_open(&bench->request, &minimizer));
    assert_ok(shorter_tours(minimizer, tests.tests.items, &shorter));
    assert_walkable(&toy, &shorter);
    for (size_t i = 0; i < shorter.tests.count; i++, offered++) {
      assert_true(shorter.tests.items[i].step_count < tests.tests.items->step_count);
      assert_true(!i || shorter.tests.items[i - 1].step_count <= shorter.tests.items[i].step_count);
    }
  }
  assert_true(offered > MACHINES);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      HARNESS_TEST(within_a_length_every_possible_goal_is_reached_at_the_least_cost),
      HARNESS_TEST(without_a_length_no_goal_is_lost_and_no_cost_added),
      HARNESS_TEST(every_prime_path_of_some_test_is_toured),
      HARNESS_TEST(samples_and_shortened_tours_can_be_walked),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
