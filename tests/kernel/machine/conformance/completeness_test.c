/* The promise of wp and conformance, and their judge, against brute force. */
#include "kernel/machine/strategies.h"
#include "tests/support/random_mealy.h"

static const char *const strategies[] = {"wp", "conformance"};

static suite suite_for(harness *bench, const toy *machine, const char *strategy, uint32_t extra) {
  load_toy(bench, machine);
  return harness_suite(
      bench, text_format(bench->arena, "strategy=%s extra-states=%u effort=0.01", strategy, extra));
}

/* Equivalent states count as extra ones, and many of those make a suite that takes too long here.
 */
static toy nearly_minimal_toy(rng *random, uint32_t states, uint32_t inputs) {
  for (;;) {
    toy made = random_toy(random, states, inputs);
    uint32_t equivalent_pairs = 0;
    for (uint32_t a = 0; a < states; a++)
      for (uint32_t b = 0; b < a; b++)
        equivalent_pairs += states_equivalent(&made, a, &made, b);
    if (equivalent_pairs <= 1)
      return made;
  }
}

static void no_different_machine_of_the_promised_size_passes(void **state) {
  for (uint64_t seed = 0; seed < 150; seed++) {
    rng random = rng_stream(seed, 0);
    uint32_t extra = (uint32_t)seed % 3, states = 1 + rng_below(&random, 5 - extra);
    toy machine =
        nearly_minimal_toy(&random, states, 1 + rng_below(&random, states + extra < 5 ? 3 : 2));
    for (size_t s = 0; s < COUNT_OF(strategies); s++) {
      suite tests = suite_for(*state, &machine, strategies[s], extra);
      if (impostor_exists(&machine, states + extra, &tests))
        fail_msg("seed %d: %s is incomplete\n", (int)seed, strategies[s]);
    }
  }
}

static void the_hunt_for_impostors_finds_one_with_a_state_too_many(void **state) {
  rng random = rng_stream(1, 1);
  toy machine = nearly_minimal_toy(&random, 3, 2);
  suite tests = suite_for(*state, &machine, "wp", 0);
  assert_true(impostor_exists(&machine, 5, &tests));
}

static void assert_noticed(const toy *machine, const toy *mutant, const suite *tests) {
  assert_true(first_failing_test(machine, mutant, tests) != NO_INDEX ||
              toys_equivalent(machine, mutant));
}

/* Each output of the state changed, and each target. */
static void assert_faults_noticed(const toy *machine, toy base, uint32_t state,
                                  const suite *tests) {
  for (uint32_t input = 0; input < base.inputs; input++) {
    toy mutant = base;
    mutant.output[state][input] ^= 1;
    assert_noticed(machine, &mutant, tests);
    mutant = base;
    for (mutant.next[state][input] = 0; mutant.next[state][input] < base.states;
         mutant.next[state][input]++)
      assert_noticed(machine, &mutant, tests);
  }
}

static void every_single_fault_is_noticed(void **state) {
  for (uint64_t seed = 0; seed < 60; seed++) {
    rng random = rng_stream(seed, 2);
    uint32_t states = 6 + rng_below(&random, 9);
    toy machine = nearly_minimal_toy(&random, states, 2 + rng_below(&random, 3));
    suite tests = suite_for(*state, &machine, strategies[seed % 2], 0);
    for (uint32_t s = 0; s < machine.states; s++)
      assert_faults_noticed(&machine, machine, s, &tests);
  }
}

static void every_flawed_copy_of_a_state_is_noticed(void **state) {
  for (uint64_t seed = 0; seed < 30; seed++) {
    rng random = rng_stream(seed, 3);
    uint32_t states = 5 + rng_below(&random, 5), copy = states;
    toy machine = nearly_minimal_toy(&random, states, 2 + rng_below(&random, 2));
    suite tests = suite_for(*state, &machine, strategies[seed % 2], 1);
    for (uint32_t bent = 0; bent < states * machine.inputs; bent++) {
      toy larger = machine;
      uint32_t *target = &larger.next[bent / machine.inputs][bent % machine.inputs];
      memcpy(larger.next[copy], machine.next[*target], sizeof *larger.next);
      memcpy(larger.output[copy], machine.output[*target], sizeof *larger.output);
      *target = copy;
      larger.states++;
      assert_faults_noticed(&machine, larger, copy, &tests);
    }
  }
}

static suite random_walks(harness *bench, rng *random, const toy *machine, uint32_t longest) {
  suite tests = {.arena = bench->arena};
  for (uint32_t count = 1 + rng_below(random, 12); count > 0; count--) {
    test *walk;
    assert_ok(suite_add(&tests, &walk));
    walk->step_count = 1 + rng_below(random, longest);
    walk->steps = arena_alloc(bench->arena, walk->step_count, sizeof *walk->steps);
    for (uint32_t step = 0, at = 0; step < walk->step_count; step++) {
      uint32_t input = rng_below(random, machine->inputs);
      walk->steps[step] = at * machine->inputs + input;
      at = machine->next[at][input];
    }
  }
  return tests;
}

static coverage judged(harness *bench, const toy *machine, const suite *tests, uint32_t extra) {
  coverage found = {.arena = bench->arena};
  load_toy(bench, machine);
  harness_set(bench, text_format(bench->arena, "strategy=conformance extra-states=%u", extra));
  assert_ok(judge_conformance(&bench->request, tests, &found));
  return found;
}

static void the_judge_counts_the_transfer_faults_that_each_test_is_first_to_notice(void **state) {
  for (uint64_t seed = 0; seed < 100; seed++) {
    rng random = rng_stream(seed, 4);
    toy machine = nearly_minimal_toy(&random, 2 + rng_below(&random, 7), 2);
    suite tests = random_walks(*state, &random, &machine, 30);
    uint64_t gains[12] = {0}, total = 0;
    for (uint32_t fault = 0; fault < machine.states * machine.states * 2; fault++) {
      toy mutant = machine;
      mutant.next[fault / 2 % machine.states][fault % 2] = fault / 2 / machine.states;
      uint32_t first = first_failing_test(&machine, &mutant, &tests);
      total += !toys_equivalent(&machine, &mutant);
      if (first != NO_INDEX)
        gains[first]++;
    }
    measure transfers = judged(*state, &machine, &tests, 0).measures.items[4];
    assert_int_equal(transfers.total, total);
    assert_memory_equal(transfers.gains, gains, tests.tests.count * sizeof *gains);
  }
}

static void a_suite_that_the_judge_calls_complete_is(void **state) {
  size_t complete = 0;
  for (uint64_t seed = 0; seed < 1500; seed++) {
    rng random = rng_stream(seed, 5);
    uint32_t extra = seed % 2;
    toy machine = nearly_minimal_toy(&random, 2 + rng_below(&random, 2), 2);
    suite tests = random_walks(*state, &random, &machine, 16 + 24 * extra);
    coverage found = judged(*state, &machine, &tests, extra);
    if (coverage_complete(&found)) {
      assert_false(impostor_exists(&machine, machine.states + extra, &tests));
      complete++;
    }
  }
  assert_in_range(complete, 100, 1400);
}

static void a_suite_that_has_lost_a_needed_step_fails_the_check(void **state) {
  harness *bench = *state;
  size_t incomplete = 0;
  for (uint64_t seed = 0; seed < 200; seed++) {
    rng random = rng_stream(seed, 6);
    uint32_t extra = seed / 2 % 2;
    toy machine = nearly_minimal_toy(&random, 2 + rng_below(&random, 3 - extra), 2);
    suite tests = suite_for(bench, &machine, strategies[seed % 2], extra);
    assert_ok(verify_conformance(&bench->request, &tests));
    test *damaged = &tests.tests.items[rng_below(&random, tests.tests.count)];
    damaged->step_count -= damaged->step_count > 1;
    if (impostor_exists(&machine, machine.states + extra, &tests)) {
      assert_int_equal(verify_conformance(&bench->request, &tests), CM_INTERNAL);
      incomplete++;
    }
  }
  assert_true(incomplete > 30);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      HARNESS_TEST(no_different_machine_of_the_promised_size_passes),
      HARNESS_TEST(the_hunt_for_impostors_finds_one_with_a_state_too_many),
      HARNESS_TEST(every_single_fault_is_noticed),
      HARNESS_TEST(every_flawed_copy_of_a_state_is_noticed),
      HARNESS_TEST(the_judge_counts_the_transfer_faults_that_each_test_is_first_to_notice),
      HARNESS_TEST(a_suite_that_the_judge_calls_complete_is),
      HARNESS_TEST(a_suite_that_has_lost_a_needed_step_fails_the_check),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
