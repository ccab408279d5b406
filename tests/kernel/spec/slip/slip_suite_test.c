/* Suites that reveal slips, against specs whose text has one word changed, on every input. */
#include <stdio.h>

#include "api/produce.h"
#include "base/random.h"
#include "kernel/spec/slip/input_space.h"
#include "kernel/spec/slip/strategy.h"
#include "model/test_values.h"
#include "tests/support/harness.h"

/* Words of one group may be typed for each other. Numbers may be off by one. */
static const char *const groups[][7] = {{"<", "<=", ">", ">=", "=", "!="},
                                        {"+", "-"},
                                        {"*", "/"},
                                        {"min(", "max("},
                                        {"and", "or"},
                                        {"x", "y"},
                                        {"red", "green", "blue"},
                                        {"low", "mid", "high"}};
enum { COMPARE, SUM, PRODUCT, EXTREME, CONNECTIVE, TWIN_INPUT, COLOUR, GRADE };

static const char declarations[] = "input x: 0..5\ninput y: 0..5\ninput z: 1..4\n"
                                   "input colour: red, green, blue\ncause flag\neffect alarm\n"
                                   "output grade: low, mid, high\noutput total: -9999.9..9999.9\n"
                                   "require x + z != 4 or flag\n";
enum { POINTS = 6 * 6 * 4 * 3 * 2, INPUTS = 5 };

typedef struct wording {
  rng random;
  bool linear;
  const char *words[400];
  int group[400]; /* or FIXED, or NUMBER */
  size_t count;
} wording;

enum { FIXED = -1, NUMBER = -2 };

static const char *const digits[] = {"0", "1", "2", "3", "4", "5", "6"};

static void say(wording *text, int group, const char *word) {
  text->group[text->count] = group;
  text->words[text->count++] = word;
}

static size_t group_size(int group) {
  size_t size = 0;
  while (groups[group][size])
    size++;
  return size;
}

static void pick(wording *text, int group) {
  say(text, group, groups[group][rng_below(&text->random, group_size(group))]);
}

static void say_digit(wording *text) { say(text, NUMBER, digits[2 + rng_below(&text->random, 4)]); }

static void say_number(wording *text, int depth) {
  uint32_t form = rng_below(&text->random, depth ? 6 : 2);
  if (form < 2) {
    form ? say(text, FIXED, "z") : pick(text, TWIN_INPUT);
    return;
  }
  form == 2 ? pick(text, EXTREME) : say(text, FIXED, "(");
  say_number(text, depth - 1);
  form == 2 ? say(text, FIXED, ",") : pick(text, form == 3 ? PRODUCT : SUM);
  if (form == 3 && !text->linear)
    say(text, FIXED, "z");
  else if (form == 3 || form == 4)
    say_digit(text);
  else
    say_number(text, depth - 1);
  say(text, FIXED, ")");
}

static void say_condition(wording *text, int depth) {
  uint32_t form = rng_below(&text->random, depth ? 7 : 4);
  if (form == 0) {
    say(text, FIXED, "flag");
  } else if (form == 1) {
    say(text, FIXED, "colour =");
    pick(text, COLOUR);
  } else if (form < 4) {
    say_number(text, 1);
    pick(text, COMPARE);
    form == 2 ? say_digit(text) : say_number(text, 0);
  } else {
    say(text, FIXED, "(");
    say_condition(text, depth - 1);
    pick(text, CONNECTIVE);
    say_condition(text, depth - 1);
    say(text, FIXED, ")");
  }
}

static wording random_rules(uint64_t seed) {
  wording text = {rng_stream(seed, 0), .linear = seed % 3};
  for (size_t line = 0; line < 3; line++) {
    say(&text, FIXED, line == 0 ? "if" : line == 1 ? "\nelse if" : "\nelse");
    if (line < 2) {
      say_condition(&text, 2);
      say(&text, FIXED, "then");
    }
    say(&text, FIXED, "grade =");
    pick(&text, GRADE);
    say(&text, FIXED, ", total =");
    say_number(&text, 2);
  }
  say(&text, FIXED, "\nif total");
  pick(&text, COMPARE);
  say_digit(&text);
  pick(&text, CONNECTIVE);
  say_condition(&text, 1);
  say(&text, FIXED, "then alarm\n");
  return text;
}

static const char *text_of(arena *arena, const wording *text) {
  buffer out = {.arena = arena};
  buffer_text(&out, declarations);
  for (size_t i = 0; i < text->count; i++)
    buffer_format(&out, "%s ", text->words[i]);
  return buffer_string(&out);
}

typedef struct behaviour {
  rational results[POINTS][3];
  bool valid[POINTS];
} behaviour;

static size_t point_of(const dataflow *flow, const int64_t *steps) {
  size_t point = 0;
  for (size_t i = INPUTS; i--;) {
    const value_domain *domain = input_domain(flow, i);
    point = point * (size_t)(domain->high - domain->low + 1) + (size_t)(steps[i] - domain->low);
  }
  return point;
}

static void observe(const dataflow *flow, behaviour *seen) {
  static rational values[1000];
  assert_in_range(flow->nodes.count, 1, COUNT_OF(values));
  for (size_t point = 0; point < POINTS; point++) {
    rational inputs[INPUTS];
    for (size_t i = 0, rest = point; i < INPUTS; i++) {
      const value_domain *domain = input_domain(flow, i);
      size_t size = (size_t)(domain->high - domain->low + 1);
      inputs[i] = domain_value(domain, domain->low + (int64_t)(rest % size));
      rest /= size;
    }
    dataflow_evaluate(flow, inputs, values);
    seen->valid[point] = value_holds(values[flow->valid]);
    for (size_t i = 0; i < flow->results.count; i++)
      seen->results[point][i] = values[flow->results.items[i].node];
  }
}

/* Returns whether any input reveals the variant; then one of the suite must. */
static bool check_variant(harness *bench, const char *text, const behaviour *right,
                          const bool *in_suite) {
  static behaviour wrong;
  bool possible = false, revealed = false;
  assert_ok(harness_load(bench, "m.ceg", text));
  observe(bench->model->spec.flow, &wrong);
  for (size_t point = 0; point < POINTS; point++)
    for (size_t i = 0; right->valid[point] && i < 3; i++)
      if (!values_equal(right->results[point][i], wrong.results[point][i])) {
        possible = true;
        revealed |= in_suite[point];
      }
  if (possible && !revealed)
    fail_msg("no test reveals:\n%s", text);
  return possible;
}

static void every_changed_word_that_matters_is_revealed(void **state) {
  harness *bench = *state;
  static behaviour right;
  size_t variants = 0;
  for (uint64_t seed = 0; seed < 15; seed++) {
    arena *scratch = arena_new(UINT64_MAX);
    wording text = random_rules(seed);
    bool in_suite[POINTS] = {0};
    assert_ok(harness_load(bench, "m.ceg", text_of(scratch, &text)));
    suite tests = harness_suite(bench, "strategy=mutation effort=0.1");
    assert_true(!text.linear || !strstr(harness_messages(bench), "[unsettled]"));
    observe(bench->model->spec.flow, &right);
    for (size_t i = 0; i < tests.tests.count; i++) {
      int64_t steps[INPUTS];
      test_get_steps(&bench->request, &tests.tests.items[i], steps, NULL);
      in_suite[point_of(bench->model->spec.flow, steps)] = true;
      assert_true(right.valid[point_of(bench->model->spec.flow, steps)]);
    }
    for (size_t at = 0; at < text.count; at++) {
      const char *typed = text.words[at];
      int group = text.group[at];
      size_t others = group == FIXED ? 0 : group == NUMBER ? 2 : group_size(group);
      for (size_t k = 0; k < others; k++) {
        text.words[at] = group == NUMBER ? digits[*typed - '1' + 2 * k] : groups[group][k];
        variants += check_variant(bench, text_of(scratch, &text), &right, in_suite);
      }
      text.words[at] = typed;
    }
    arena_free(scratch);
  }
  assert_in_range(variants, 300, 3000);
}

/* Each result depends on few of the inputs. */
static wording unrelated_rules(uint64_t seed) {
  static const char *const endings[] = {"then alarm\n", "then grade = low\nelse grade = mid\n",
                                        "then total = z\nelse total = 2\n"};
  wording text = {rng_stream(seed, 0), .linear = true};
  for (size_t line = 0; line < COUNT_OF(endings); line++) {
    say(&text, FIXED, "if");
    say_condition(&text, 1);
    say(&text, FIXED, endings[line]);
  }
  return text;
}

static void a_signature_brought_up_to_date_is_that_of_the_changed_test(void **state) {
  harness *bench = *state;
  for (uint64_t seed = 0; seed < 60; seed++) {
    wording text = seed % 4 ? unrelated_rules(seed) : random_rules(seed);
    assert_ok(harness_load(bench, "m.ceg", text_of(bench->arena, &text)));
    slip_list list;
    input_space space;
    slip_simulator sim;
    change_trace change;
    assert_ok(list_slips(bench->job, bench->arena, bench->model->spec.flow, ALL_SLIPS, &list));
    assert_ok(input_space_open(bench->arena, &list, &space));
    assert_ok(slip_simulator_open(bench->arena, &list, &sim));
    assert_ok(change_trace_open(bench->arena, &list, &change));
    size_t size = signature_words(&list) * sizeof(uint64_t);
    uint64_t *updated = arena_alloc(bench->arena, size, 1),
             *fresh = arena_alloc(bench->arena, size, 1);
    take_signatures(&sim, 1, list.listed, NULL, &updated);
    for (size_t turn = 0; turn < 40; turn++) {
      size_t input = rng_below(&text.random, INPUTS);
      int64_t step = random_step(&space, input, &text.random);
      lanes_set(&sim.lanes, input, &step, 1);
      lanes_settle(&sim.lanes);
      for (size_t i = 0; i < INPUTS; i++)
        change.of_input[i] = i == input;
      trace_changes(&change);
      take_signatures(&sim, 1, list.listed, &change, &updated);
      memset(fresh, 0, size);
      take_signatures(&sim, 1, list.listed, NULL, &fresh);
      assert_memory_equal(updated, fresh, size);
    }
  }
}

static const char loans[] = "input loan: 1000..900000\ninput value: 1000..900000\ncause veteran\n"
                            "output status: approve, refer\n"
                            "let ltv = 100 * loan / value\n"
                            "L-1: if ltv > 80 and not veteran then status = refer\n"
                            "L-2: else status = approve\n";

static void a_ratio_is_tested_exactly_on_its_boundary(void **state) {
  harness *bench = *state;
  assert_ok(harness_load(bench, "m.ceg", loans));
  suite tests = harness_suite(bench, "strategy=mutation");
  size_t on_boundary = 0;
  for (size_t i = 0; i < tests.tests.count; i++) {
    int64_t steps[3];
    test_get_steps(&bench->request, &tests.tests.items[i], steps, NULL);
    on_boundary += 5 * steps[0] == 4 * steps[1] && !steps[2];
  }
  assert_int_equal(on_boundary, 1);
}

static void the_suite_is_the_same_on_any_threads(void **state) {
  harness *bench = *state;
  buffer text = {.arena = arena_new(UINT64_MAX)};
  for (int i = 0; i < 8; i++)
    buffer_format(&text, "input a%d: 0..99\neffect e%d\nif a%d + a%d > %d and a%d < 60 then e%d\n",
                  i, i, i, (i + 1) % 8, 40 + i, (i + 3) % 8, i);
  assert_ok(harness_load(bench, "m.ceg", buffer_string(&text)));
  const char *one =
      text_copy(text.arena, slice_of(harness_generate(bench, "effort=0.05 threads=1")));
  assert_string_equal(one, harness_generate(bench, "threads=3"));
  arena_free(text.arena);
}

static void coverage_names_the_slips_that_a_suite_misses(void **state) {
  harness *bench = *state;
  assert_ok(harness_load(bench, "m.ceg", loans));
  const char *path = harness_file(bench, "s.csv",
                                  "loan,value,veteran,status\n90000,100000,0,refer\n"
                                  "50000,100000,0,refer\n91000,100000,0,refer\n");
  assert_int_equal(cm_coverage(bench->handle, bench->model, path, &bench->output), CM_NEGATIVE);
  const char *report = buffer_string(&bench->written);
  assert_contains(report, "'ltv > 80' with >= for > (L-1, line 6)");
  assert_contains(report, "expects status = refer, but the spec says approve");
  assert_contains(report, "(line 4) reveals no fault of its own");
}

static void kept_and_written_tests_lead_and_are_completed(void **state) {
  harness *bench = *state;
  char text[600], options[300];
  snprintf(text, sizeof text, "%stest half: ltv = 50\n", loans);
  assert_ok(harness_load(bench, "m.ceg", text));
  snprintf(options, sizeof options, "format=csv keep=%s",
           harness_file(bench, "s.csv", "id,loan,value,status\n7,90000,100000,approve\n"));
  const char *written = harness_generate(bench, options);
  assert_contains(written, "\n7,90000,100000,1,approve,\n8,");
  assert_contains(written, ",approve,half\n9,");
}

static void a_rule_that_changes_nothing_still_gets_a_test(void **state) {
  harness *bench = *state;
  assert_ok(harness_load(bench, "m.ceg",
                         "input n: 0..999\neffect big\nif n > 10 then big\nif n = 777 then big\n"));
  assert_contains(harness_generate(bench, "strategy=rules format=csv"), ",777,1\n");
  assert_int_equal(cm_job_tests(bench->handle), 2);
  assert_contains(cm_job_summary(bench->handle), "every rule has a test");
}

static void the_second_check_fails_a_suite_that_lost_a_test(void **state) {
  harness *bench = *state;
  assert_ok(harness_load(bench, "m.ceg", loans));
  request asked = bench->request;
  asked.budget = &(search_budget){.effort = 1};
  suite tests = {bench->arena, .width = asked.columns->count};
  assert_ok(flow_mutation(&asked, &tests));
  assert_ok(flow_verify_slips(&asked, &tests));
  tests.tests.items[tests.tests.count - 1] = tests.tests.items[0];
  assert_int_equal(flow_verify_slips(&asked, &tests), CM_INTERNAL);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      HARNESS_TEST(every_changed_word_that_matters_is_revealed),
      HARNESS_TEST(a_signature_brought_up_to_date_is_that_of_the_changed_test),
      HARNESS_TEST(a_ratio_is_tested_exactly_on_its_boundary),
      HARNESS_TEST(the_suite_is_the_same_on_any_threads),
      HARNESS_TEST(coverage_names_the_slips_that_a_suite_misses),
      HARNESS_TEST(kept_and_written_tests_lead_and_are_completed),
      HARNESS_TEST(a_rule_that_changes_nothing_still_gets_a_test),
      HARNESS_TEST(the_second_check_fails_a_suite_that_lost_a_test),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
