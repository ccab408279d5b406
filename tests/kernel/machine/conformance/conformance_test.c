/* wp and conformance as users meet them: options, and machines that are in the way. */
#include "base/random.h"
#include "tests/support/random_mealy.h"

#define TURNSTILE                                                     \
  "entry locked\n"                                                    \
  "locked -> open: coin => unlock\nlocked -> locked: push => alarm\n" \
  "open -> open: coin => refund\nopen -> locked: push => lock\n"

static cm_status generate(harness *bench, const char *machine, const char *options) {
  assert_ok(harness_load(bench, "m.fsm", machine));
  harness_set(bench, options);
  return cm_generate(bench->handle, bench->model, &bench->output);
}

static uint64_t cost_of(const suite *tests) {
  uint64_t cost = tests->tests.count;
  for (size_t t = 0; t < tests->tests.count; t++)
    cost += tests->tests.items[t].step_count;
  return cost;
}

static toy load_sample(harness *bench, uint32_t states, uint32_t inputs) {
  rng random = rng_stream(7, 0);
  toy machine = random_toy(&random, states, inputs);
  load_toy(bench, &machine);
  return machine;
}

static void wp_follows_each_transition_with_its_targets_identifier(void **state) {
  assert_ok(harness_load(*state, "m.fsm", TURNSTILE));
  suite tests = harness_suite(*state, "strategy=wp");
  /* coin tells the states apart: coin coin coin, coin push coin, push coin. */
  const uint32_t expected[][3] = {{0, 2, 2}, {0, 3, 0}, {1, 0}};
  assert_int_equal(tests.tests.count, 3);
  assert_int_equal(cost_of(&tests), 11);
  for (size_t t = 0; t < 3; t++)
    assert_memory_equal(tests.tests.items[t].steps, expected[t],
                        tests.tests.items[t].step_count * sizeof **expected);
}

static void conformance_costs_less_than_wp_and_effort_never_harms(void **state) {
  load_sample(*state, 12, 4);
  suite textbook = harness_suite(*state, "strategy=wp");
  suite hasty = harness_suite(*state, "strategy=conformance effort=0");
  suite searched = harness_suite(*state, "effort=0.1");
  assert_true(cost_of(&hasty) < cost_of(&textbook) * 3 / 4);
  assert_true(cost_of(&searched) < cost_of(&hasty));
}

static void threads_do_not_change_the_suite(void **state) {
  load_sample(*state, 15, 4);
  const char *alone = harness_generate(
      *state, "strategy=conformance extra-states=2 effort=0.1 format=jsonl threads=1");
  assert_string_equal(harness_generate(*state, "threads=3"), alone);
}

static void a_timed_search_names_the_effort_that_repeats_it(void **state) {
  harness *bench = *state;
  load_sample(bench, 12, 4);
  const char *timed = harness_generate(bench, "strategy=conformance time=0.02 format=jsonl");
  slice words = slice_of(strstr(cm_job_summary(bench->handle), "--effort ") + strlen("--effort ")),
        effort;
  slice_split(&words, ' ', &effort);
  bench->handle->settings.time = 0;
  assert_string_equal(
      harness_generate(bench, text_format(bench->arena, "effort=%.*s", SLICE_ARGS(effort))), timed);
}

static void a_complete_suite_is_kept_as_it_is(void **state) {
  harness *bench = *state;
  for (int textbook = 0; textbook < 2; textbook++) {
    bench->handle->settings.keep = NULL;
    load_sample(bench, 9, 3);
    harness_set(bench, textbook ? "strategy=wp" : "strategy=conformance");
    const char *first = harness_generate(bench, "extra-states=1 effort=0 format=jsonl");
    const char *keep =
        text_format(bench->arena, "seed=5 keep=%s", harness_file(bench, "old.jsonl", first));
    assert_string_equal(harness_generate(bench, keep), first);
  }
}

static void a_kept_tour_is_completed(void **state) {
  harness *bench = *state;
  toy machine = load_sample(bench, 4, 2);
  const char *tour = harness_generate(bench, "strategy=transitions format=jsonl");
  harness_set(bench, text_format(bench->arena, "strategy=conformance effort=0 keep=%s",
                                 harness_file(bench, "old.jsonl", tour)));
  assert_memory_equal(harness_generate(bench, ""), tour, strlen(tour));
  suite tests = harness_suite(bench, "");
  assert_false(impostor_exists(&machine, 4, &tests));
}

static void tests_begin_at_the_start_and_end_in_an_exit(void **state) {
  harness *bench = *state;
  assert_ok(harness_load(bench, "m.fsm", TURNSTILE "exit locked\n"));
  suite tests = harness_suite(bench, "strategy=wp start=open");
  const machine *m = &bench->model->machine;
  for (const test *t = tests.tests.items; t < tests.tests.items + tests.tests.count; t++) {
    assert_string_equal(m->states.items[m->transitions.items[t->steps[0]].from].name, "open");
    assert_true(m->states.items[m->transitions.items[t->steps[t->step_count - 1]].to].exit);
  }
}

static void tours_get_their_data(void **state) {
  assert_ok(harness_load(
      *state, "m.fsm",
      "variable key: a, b\ntoken press(k)\nentry s\ns -> s: hit => ok / press(key)\n"));
  const char *lines = harness_generate(*state, "strategy=conformance format=jsonl");
  assert_contains(lines, "\"key\": \"a\"");
  assert_contains(lines, "\"key\": \"b\"");
}

static void what_is_in_the_way_is_named(void **state) {
  static const char *const cases[][2] = {
      {TURNSTILE "open -> open: kick => alarm\n", "state 'locked' has no transition for 'kick'"},
      {TURNSTILE "open -> locked: coin => refund\n",
       "m.fsm:6:1: error: state 'open' answers 'coin' in two ways"},
      {"counter n = 0\nentry a\na -> a: go => ok [n < 2]\n", "'go' has one in state 'a'"},
      {"entry a\nexit a\na -> b: go => x\nb -> b: go => y\n", "state 'b', but no way leads"},
      {"entry a\na -> a: go\n", "output"},
  };
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    assert_int_equal(generate(*state, cases[i][0], "strategy=conformance"), CM_INVALID);
    assert_contains(harness_messages(*state), cases[i][1]);
  }
}

static void equivalent_and_unreachable_states_are_named(void **state) {
  assert_ok(generate(*state, "entry a\na -> b: go => x\nb -> a: go => x\nc -> a: go => y\n",
                     "strategy=wp"));
  assert_contains(harness_messages(*state), "no inputs tell state 'b' from 'a'");
  assert_contains(harness_messages(*state), "no test can reach state 'c'");
}

static void a_suite_too_large_is_refused(void **state) {
  assert_int_equal(generate(*state, TURNSTILE, "strategy=conformance extra-states=40"),
                   CM_OVER_LIMIT);
  assert_contains(harness_messages(*state), "lower --extra-states");
}

/* The first input leads round a ring; the other targets and the outputs are drawn at random. */
static const char *large_machine(harness *bench, unsigned states, unsigned inputs) {
  buffer text = {.arena = bench->arena};
  rng random = rng_stream(1, 0);
  buffer_text(&text, "entry s0\n");
  for (unsigned move = 0; move < states * inputs; move++) {
    unsigned from = move / inputs, input = move % inputs;
    unsigned to = input ? (unsigned)rng_below(&random, states) : (from + 1) % states;
    buffer_format(&text, "s%u -> s%u: i%u => o%u\n", from, to, input,
                  (unsigned)rng_below(&random, 4));
  }
  return buffer_string(&text);
}

static void many_states_or_many_inputs_pass_the_proof(void **state) {
  assert_ok(generate(*state, large_machine(*state, 600, 2), "strategy=conformance effort=0"));
  assert_ok(generate(*state, large_machine(*state, 3, 70), "extra-states=1"));
  assert_contains(cm_job_summary(((harness *)*state)->handle), "up to 4 states");
}

static void a_job_of_minutes_is_refused(void **state) {
  assert_int_equal(generate(*state, large_machine(*state, 4000, 16), "strategy=conformance"),
                   CM_OVER_LIMIT);
  assert_contains(harness_messages(*state), "or use --strategy wp");
}

static void max_length_is_never_broken_in_silence(void **state) {
  assert_int_equal(generate(*state, TURNSTILE, "strategy=wp max-length=2"), CM_INVALID);
  assert_contains(harness_messages(*state), "--max-length 2");
}

static void coverage_names_the_fault_that_a_tour_misses(void **state) {
  harness *bench = *state;
  assert_ok(harness_load(bench, "m.fsm", TURNSTILE));
  const char *tour = harness_file(bench, "tour.jsonl", harness_generate(bench, "format=jsonl"));
  harness_set(bench, "strategy=conformance format=table");
  assert_int_equal(cm_coverage(bench->handle, bench->model, tour, &bench->output), CM_NEGATIVE);
  assert_contains(buffer_string(&bench->written), "no test would notice it leading to");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      HARNESS_TEST(wp_follows_each_transition_with_its_targets_identifier),
      HARNESS_TEST(conformance_costs_less_than_wp_and_effort_never_harms),
      HARNESS_TEST(threads_do_not_change_the_suite),
      HARNESS_TEST(a_timed_search_names_the_effort_that_repeats_it),
      HARNESS_TEST(a_complete_suite_is_kept_as_it_is),
      HARNESS_TEST(a_kept_tour_is_completed),
      HARNESS_TEST(tests_begin_at_the_start_and_end_in_an_exit),
      HARNESS_TEST(tours_get_their_data),
      HARNESS_TEST(what_is_in_the_way_is_named),
      HARNESS_TEST(equivalent_and_unreachable_states_are_named),
      HARNESS_TEST(a_suite_too_large_is_refused),
      HARNESS_TEST(many_states_or_many_inputs_pass_the_proof),
      HARNESS_TEST(a_job_of_minutes_is_refused),
      HARNESS_TEST(max_length_is_never_broken_in_silence),
      HARNESS_TEST(coverage_names_the_fault_that_a_tour_misses),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
