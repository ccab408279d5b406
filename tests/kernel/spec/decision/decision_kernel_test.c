/* The kernel for decision tables, beside an interpreter that tries every rule on every input. */
#include "tests/support/harness.h"

#include "base/random.h"
#include "kernel/spec/computed/strategies.h"
#include "kernel/spec/decision/strategies.h"
#include "kernel/spec/decision/table_tests.h"
#include "model/test_values.h"

enum { MOST_INPUTS = 5, MOST_RULES = 40, GAP = -1, CLASH = -2 };

/* Even inputs are numbers, and odd ones choices; a set of values has a bit for each. */
typedef struct toy_rule {
  unsigned takes[MOST_INPUTS];
  int output;
  bool otherwise;
} toy_rule;

typedef struct toy_table {
  char policy;
  int inputs, values, count, points;
  toy_rule rules[MOST_RULES];
  const char *text;
} toy_table;

static unsigned all_values(const toy_table *toy) { return (1U << toy->values) - 1; }

static int value_at(const toy_table *toy, int point, int input) {
  while (input-- > 0)
    point /= toy->values;
  return point % toy->values;
}

static bool toy_matches(const toy_table *toy, int rule, int point) {
  for (int i = 0; i < toy->inputs; i++, point /= toy->values)
    if (!(toy->rules[rule].takes[i] >> (point % toy->values) & 1))
      return false;
  return true;
}

/* A bit for each rule that applies. */
static uint64_t applying(const toy_table *toy, int point) {
  uint64_t found = 0;
  for (int otherwise = 0; otherwise < 2 && !found; otherwise++)
    for (int rule = 0; rule < toy->count && !(found && toy->policy == 'F'); rule++)
      if (toy->rules[rule].otherwise == otherwise && toy_matches(toy, rule, point))
        found |= UINT64_C(1) << rule;
  return found;
}

/* Rules that agree are no clash here, even under UNIQUE: nothing that a test sees would differ. */
static int outcome(const toy_table *toy, int point) {
  int output = GAP;
  for (uint64_t rules = applying(toy, point); rules; rules &= rules - 1) {
    int own = toy->rules[lowest_one(rules)].output;
    output = output == GAP || output == own ? own : CLASH;
  }
  return output;
}

static bool is_valid(const toy_table *toy, int point) {
  return toy->policy == 'U' ? count_ones(applying(toy, point)) <= 1 : outcome(toy, point) != CLASH;
}

static void put_entry(buffer *csv, const toy_table *toy, int input, unsigned takes) {
  buffer_text(csv, takes == all_values(toy) ? ",\"-" : ",\"");
  for (int low = 0, listed = 0; takes != all_values(toy) && low < toy->values; low++) {
    if (!(takes >> low & 1))
      continue;
    int high = low;
    while (input % 2 == 0 && takes >> (high + 1) & 1)
      high++;
    buffer_text(csv, listed++ ? "; " : "");
    buffer_format(csv, input % 2 ? "v%d" : "[%d..%d]", low, high);
    low = high;
  }
  buffer_char(csv, '"');
}

static void load_table(harness *bench, toy_table *toy) {
  buffer csv = {.arena = bench->arena};
  buffer_format(&csv, "Hit policy: %c\nRule", toy->policy);
  for (int i = 0; i < toy->inputs; i++) {
    buffer_format(&csv, i % 2 ? ",\"in%d (v0" : ",\"in%d (0..%d", i, toy->values - 1);
    for (int value = 1; i % 2 && value < toy->values; value++)
      buffer_format(&csv, ", v%d", value);
    buffer_text(&csv, ")\"");
  }
  buffer_text(&csv, ",then y\n");
  for (int rule = 0; rule < toy->count; rule++) {
    buffer_format(&csv, toy->rules[rule].otherwise ? "else" : "R%d", rule + 1);
    for (int i = 0; i < toy->inputs; i++)
      put_entry(&csv, toy, i, toy->rules[rule].takes[i]);
    buffer_format(&csv, ",o%d\n", toy->rules[rule].output);
  }
  if (harness_load(bench, "t.csv", toy->text = buffer_string(&csv)) != CM_OK)
    fail_msg("%s%s", csv.bytes, harness_messages(bench));
}

static unsigned random_entry(const toy_table *toy, int input, rng *random) {
  unsigned low = rng_below(random, (size_t)toy->values);
  unsigned range = (unsigned)low_ones(1 + rng_below(random, (size_t)toy->values - low)) << low;
  switch (rng_below(random, 6)) {
  case 0:
  case 1:
    return all_values(toy);
  case 2:
    return range == all_values(toy) ? range : range ^ all_values(toy);
  default:
    return input % 2 ? 1 + rng_below(random, all_values(toy)) : range;
  }
}

/* Every fourth is too large for the exact search. Most have a valid input; the others are drawn
   again. */
static toy_table load_random_table(harness *bench, uint64_t seed) {
  rng random = rng_stream(seed, 0);
  bool large = seed % 4 == 3;
  for (;;) {
    toy_table toy = {"UAF"[seed % 3], large ? MOST_INPUTS : 1 + (int)rng_below(&random, 3),
                     large ? 8 : 5, 1 + (int)rng_below(&random, large ? 14 : 6), .points = 1};
    int closing = (int)rng_below(&random, 5) - 2;
    for (int i = 0; i < toy.inputs; i++)
      toy.points *= toy.values;
    for (int rule = 0; rule < toy.count; rule++) {
      for (int i = 0; i < toy.inputs; i++)
        toy.rules[rule].takes[i] = random_entry(&toy, i, &random);
      toy.rules[rule].output = (int)rng_below(&random, 3);
      toy.rules[rule].otherwise = rule > 0 && rule >= toy.count - closing;
    }
    for (int point = 0; point < toy.points; point++)
      if (is_valid(&toy, point)) {
        load_table(bench, &toy);
        return toy;
      }
  }
}

/* The inputs of a suite, whose tests must be valid and right. */
static index_list points_of(harness *bench, const toy_table *toy, const suite *tests) {
  index_list points = {.items = arena_alloc(bench->arena, tests->tests.count, sizeof(uint32_t))};
  for (size_t i = 0; i < tests->tests.count; i++) {
    int64_t steps[MOST_INPUTS];
    int point = 0;
    test_get_steps(&bench->request, &tests->tests.items[i], steps, NULL);
    for (int input = toy->inputs; input-- > 0;)
      point = point * toy->values + (int)steps[input];
    const char *shown =
        test_text(bench->request.columns, &tests->tests.items[i], (size_t)toy->inputs);
    assert_true(is_valid(toy, point));
    assert_int_equal(*shown ? shown[1] - '0' : GAP, outcome(toy, point));
    points.items[points.count++] = (uint32_t)point;
  }
  return points;
}

static bool same_rule(const toy_rule *one, const toy_rule *other) {
  return !memcmp(one->takes, other->takes, sizeof one->takes) && one->output == other->output &&
         one->otherwise == other->otherwise;
}

static void assert_killed_if_killable(const toy_table *toy, const toy_table *mutant,
                                      const index_list *points) {
  for (size_t i = 0; i < points->count; i++)
    if (outcome(toy, (int)points->items[i]) != outcome(mutant, (int)points->items[i]))
      return;
  int changed = 0;
  while (changed + 1 < toy->count && same_rule(&toy->rules[changed], &mutant->rules[changed]))
    changed++;
  for (int point = 0; point < toy->points; point++) {
    bool takes = toy_matches(mutant, changed, point);
    if (!takes && !toy_matches(toy, changed, point))
      continue;
    /* To lay bare a conflict of other rules is no promise. */
    int wrong = outcome(mutant, point);
    if (wrong != outcome(toy, point) && (takes || wrong != CLASH) && is_valid(toy, point))
      fail_msg("input %d kills a mutant of rule %d that the suite does not\n%s", point, changed + 1,
               toy->text);
  }
}

static void assert_entry_slips_killed(const toy_table *toy, int rule, int input,
                                      const index_list *points) {
  toy_table mutant = *toy;
  unsigned takes = toy->rules[rule].takes[input], *changed = &mutant.rules[rule].takes[input];
  if (takes == all_values(toy))
    return;
  unsigned bounds = (takes << 1 | takes >> 1 | takes) & ~(takes << 1 & takes >> 1 & takes);
  for (int value = 0; value < toy->values; value++) {
    *changed = takes ^ 1U << value;
    if (input % 2 || bounds >> value & 1)
      assert_killed_if_killable(toy, &mutant, points);
  }
  *changed = all_values(toy);
  assert_killed_if_killable(toy, &mutant, points);
}

static void mutation_kills_every_mutant_that_any_test_can(void **state) {
  harness *bench = *state;
  for (uint64_t seed = 0; seed < 96; seed++) {
    toy_table toy = load_random_table(bench, seed), mutant;
    suite tests = harness_suite(bench, "strategy=mutation allow=conflict effort=0.2");
    index_list points = points_of(bench, &toy, &tests);
    for (int rule = 0; rule < toy.count; rule++) {
      for (int i = 0; i < toy.inputs; i++)
        assert_entry_slips_killed(&toy, rule, i, &points);
      mutant = toy;
      mutant.rules[rule].takes[0] = 0;
      assert_killed_if_killable(&toy, &mutant, &points);
      mutant = toy;
      mutant.rules[rule].output = 3;
      assert_killed_if_killable(&toy, &mutant, &points);
      if (rule + 1 == toy.count || toy.rules[rule + 1].otherwise)
        continue;
      mutant.rules[rule] = toy.rules[rule + 1];
      mutant.rules[rule + 1] = toy.rules[rule];
      assert_killed_if_killable(&toy, &mutant, &points);
    }
  }
}

static void rules_tries_each_rule_that_can_apply_in_at_most_one_test_each(void **state) {
  harness *bench = *state;
  for (uint64_t seed = 0; seed < 60; seed++) {
    toy_table toy = load_random_table(bench, seed);
    suite tests = harness_suite(bench, "strategy=rules allow=conflict");
    index_list points = points_of(bench, &toy, &tests);
    uint64_t tried = 0, possible = 0;
    for (size_t i = 0; i < points.count; i++)
      tried |= applying(&toy, (int)points.items[i]);
    for (int point = 0; point < toy.points; point++)
      possible |= is_valid(&toy, point) ? applying(&toy, point) : 0;
    assert_int_equal(tried, possible);
    assert_in_range(points.count, 0, count_ones(possible));
  }
}

static void coverage_passes_a_suite_and_fails_it_without_any_one_test(void **state) {
  harness *bench = *state;
  for (uint64_t seed = 0; seed < 24; seed++) {
    load_random_table(bench, seed);
    suite tests = harness_suite(bench, "strategy=mutation allow=conflict effort=0.2");
    coverage found = {.arena = bench->arena};
    assert_ok(table_judge_mutation(&bench->request, &tests, &found));
    assert_true(coverage_complete(&found));
    assert_int_equal(found.counts[FINDING_NEEDLESS], 0);
    if (tests.tests.count == 0)
      continue;
    tests.tests.items[seed % tests.tests.count] = tests.tests.items[tests.tests.count - 1];
    tests.tests.count--;
    found = (coverage){.arena = bench->arena};
    assert_ok(table_judge_mutation(&bench->request, &tests, &found));
    assert_true(found.counts[FINDING_MISSING] > 0);
  }
}

static void check_finds_just_the_gaps_conflicts_and_hidden_rules_that_there_are(void **state) {
  harness *bench = *state;
  for (uint64_t seed = 0; seed < 120; seed++) {
    toy_table toy = load_random_table(bench, seed);
    uint64_t applied = 0;
    bool gap = false, conflict = false;
    for (int point = 0; point < toy.points; point++) {
      uint64_t rules = applying(&toy, point);
      applied |= rules;
      gap |= !rules;
      conflict |= count_ones(rules) > 1 && !is_valid(&toy, point);
    }
    assert_in_range(cm_check(bench->handle, bench->model), CM_OK, CM_NEGATIVE);
    const char *told = harness_messages(bench);
    assert_int_equal(strstr(told, "[gap]") != NULL, gap);
    assert_int_equal(strstr(told, "[conflict]") != NULL, conflict);
    for (int rule = 0; rule < toy.count; rule++) {
      const char *label = bench->model->spec.table->rules.items[rule].head.label;
      assert_int_equal(!strstr(told, text_format(bench->arena, " %s never applies", label)),
                       applied >> rule & 1);
    }
  }
}

static void the_graph_and_the_columns_decide_as_the_rules_do(void **state) {
  harness *bench = *state;
  for (uint64_t seed = 0; seed < 60; seed++) {
    toy_table toy = load_random_table(bench, seed);
    const dataflow *flow = bench->model->spec.flow;
    rational inputs[MOST_INPUTS],
        *values = arena_alloc(bench->arena, flow->nodes.count, sizeof *values);
    table_tester tester;
    assert_ok(tester_open(&bench->request, &tester));
    for (int point = 0; point < toy.points; point += 1 + toy.points / 200) {
      int64_t steps[MOST_INPUTS];
      for (int i = 0; i < toy.inputs; i++)
        inputs[i] =
            domain_value(input_domain(flow, (size_t)i), steps[i] = value_at(&toy, point, i));
      dataflow_evaluate(flow, inputs, values);
      match_test(&tester.search.match, steps);
      assert_int_equal(value_holds(values[flow->valid]), is_valid(&toy, point));
      assert_int_equal(!in_conflict(&tester.search.match), is_valid(&toy, point));
      for (uint32_t rule = 0; rule < (uint32_t)toy.count; rule++) {
        bool applies = applying(&toy, point) >> rule & 1;
        assert_int_equal(value_holds(values[flow->rules.items[rule].applies]), applies);
        assert_int_equal(rule_applies(&tester.search.match, rule), applies);
      }
      assert_true(values_equal(values[flow->results.items[0].node],
                               output_of(tester.index.table, tester.search.match.first, 0)));
    }
  }
}

/* No rule takes all inputs, so that each comparison counts. */
static toy_table load_long_table(harness *bench, uint64_t seed, int count) {
  rng random = rng_stream(seed, 0);
  toy_table toy = {'F', MOST_INPUTS, 12, .count = count};
  for (int rule = 0; rule < toy.count; rule++) {
    for (int i = 0; i < toy.inputs; i++)
      toy.rules[rule].takes[i] = random_entry(&toy, i, &random);
    toy.rules[rule].takes[0] = 3U << rng_below(&random, 11);
    toy.rules[rule].output = rule % 5;
  }
  load_table(bench, &toy);
  return toy;
}

static void counting_boxes_agrees_with_counting_the_abstraction(void **state) {
  harness *bench = *state;
  for (uint64_t seed = 0; seed < 10; seed++) {
    toy_table toy = load_long_table(bench, seed, 16);
    figure_list fast = {0}, slow = {0};
    assert_ok(table_count(&bench->request, &fast));
    assert_ok(computed_count(&bench->request, &slow));
    assert_int_equal(fast.count, slow.count);
    for (size_t i = 0; i < fast.count; i++) {
      assert_string_equal(fast.items[i].name, slow.items[i].name);
      if (strcmp(fast.items[i].value, slow.items[i].value) != 0)
        fail_msg("%s: %s, not %s\n%s", fast.items[i].name, fast.items[i].value, slow.items[i].value,
                 toy.text);
    }
  }
}

static void a_suite_does_not_depend_on_the_threads(void **state) {
  harness *bench = *state;
  load_long_table(bench, 1, MOST_RULES);
  const char *alone = text_copy(
      bench->arena, slice_of(harness_generate(bench, "format=csv effort=0.2 explain threads=1")));
  assert_string_equal(harness_generate(bench, "threads=3"), alone);
}

static const char fares[] = "Rule,Age (0..99),Member,then Fare\nA,<18,-,child\nB,>=18,Y,reduced\n"
                            "C,>=18,N,full\n";

static void the_second_check_notices_a_changed_input_or_result(void **state) {
  harness *bench = *state;
  assert_ok(harness_load(bench, "t.csv", fares));
  search_budget budget = budget_open(1, 0);
  request asked = bench->request;
  asked.budget = &budget;
  suite tests = {bench->arena, .width = asked.columns->count};
  assert_ok(table_mutation(&asked, &tests));
  assert_ok(table_verify_slips(&asked, &tests));
  test first = tests.tests.items[0];
  tests.tests.items[0] = tests.tests.items[1];
  assert_int_equal(table_verify_slips(&asked, &tests), CM_INTERNAL);
  tests.tests.items[0] = first;
  first.cells[2] = (cell)((first.cells[2] + 1) % 3);
  assert_int_equal(table_verify_slips(&asked, &tests), CM_INTERNAL);
}

static void a_kept_test_is_completed_so_that_it_expects_what_it_did(void **state) {
  harness *bench = *state;
  assert_ok(harness_load(bench, "t.csv", fares));
  const char *saved =
      harness_file(bench, "s.csv", "id,name,Age,Fare\n7,club,40,reduced\n8,,41,child\n");
  const char *tests =
      harness_generate(bench, text_format(bench->arena, "format=csv explain keep=%s", saved));
  assert_contains(tests, "\n7,40,1,reduced,club,");
  assert_contains(tests, "C: Age '>=18' also takes 17 (line 4)");
  assert_contains(harness_messages(bench), "it now expects Fare = full");
}

static void a_long_list_of_choices_gains_only_the_values_beside_it(void **state) {
  harness *bench = *state;
  buffer csv = {.arena = bench->arena};
  buffer_text(&csv, "Code,then Name\n");
  for (int i = 0; i < 700; i++)
    buffer_format(&csv, "c%d,n%d\n", i, i);
  assert_ok(harness_load(bench, "t.csv", buffer_string(&csv)));
  assert_int_equal(harness_suite(bench, "").tests.count, 700);
  assert_contains(cm_job_summary(bench->handle), "provably minimal; all 3,498 faults revealed");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      HARNESS_TEST(mutation_kills_every_mutant_that_any_test_can),
      HARNESS_TEST(rules_tries_each_rule_that_can_apply_in_at_most_one_test_each),
      HARNESS_TEST(coverage_passes_a_suite_and_fails_it_without_any_one_test),
      HARNESS_TEST(check_finds_just_the_gaps_conflicts_and_hidden_rules_that_there_are),
      HARNESS_TEST(the_graph_and_the_columns_decide_as_the_rules_do),
      HARNESS_TEST(counting_boxes_agrees_with_counting_the_abstraction),
      HARNESS_TEST(a_suite_does_not_depend_on_the_threads),
      HARNESS_TEST(the_second_check_notices_a_changed_input_or_result),
      HARNESS_TEST(a_kept_test_is_completed_so_that_it_expects_what_it_did),
      HARNESS_TEST(a_long_list_of_choices_gains_only_the_values_beside_it)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
