/* Each part of kernel/spec/fault/ against mutants that are built and run one by one. */
#include "base/sort.h"
#include "kernel/spec/fault/atpg.h"
#include "kernel/spec/fault/collapse.h"
#include "kernel/spec/fault/enumerate.h"
#include "kernel/spec/fault/parallel_fault.h"
#include "kernel/spec/fault/sat_atpg.h"
#include "kernel/spec/fault/selection.h"
#include "kernel/spec/fault/simulate.h"
#include "kernel/spec/fault/weigh.h"
#include "kernel/spec/strategies.h"
#include "tests/support/harness.h"
#include "tests/support/mutants.h"
#include "tests/support/random_spec.h"

enum { SPECS = 120 };

typedef struct subject {
  mutant_table table;
  fault_list list;
  const char *strategy;
} subject;

/* Odd seeds take all classes of faults, and even ones the stuck-at faults and inputs. */
static subject load_subject(harness *bench, uint64_t seed, size_t causes) {
  spec_recipe recipe = {.causes = causes,
                        .effects = 1 + seed % 3,
                        .nodes = seed % 4,
                        .masks = seed % 5 / 4,
                        .inputs = seed % 2 ? 0 : seed / 2 % 3,
                        .constraints = seed / 6 % 3};
  recipe.causes -= MIN(2 * recipe.inputs, causes - 1);
  assert_ok(harness_load(bench, "random.ceg", random_spec(bench->arena, seed, recipe)));
  subject made = {kill_mutants(bench->arena, bench->model, seed % 2),
                  .strategy = seed % 2 ? "mutation" : "mcdc"};
  assert_ok(list_faults(bench->job, bench->arena, &bench->model->spec,
                        seed % 2 ? ALL_FAULTS : STUCK_FAULTS, &made.list));
  assert_int_equal(made.list.faults.count, made.table.killed.rows);
  return made;
}

static suite empty_suite(harness *bench) {
  return (suite){.arena = bench->arena, .width = bench->model->columns.count};
}

static suite suite_of(harness *bench, const subject *tested, const rule_list *rules) {
  suite tests = empty_suite(bench);
  assert_ok(add_rule_tests(&bench->request, &tested->list.space, NULL, rules, &tests));
  return tests;
}

static suite generated(harness *bench, const subject *tested) {
  suite tests = empty_suite(bench);
  suite_builder *build = strcmp(tested->strategy, "mcdc") == 0 ? spec_mcdc : spec_mutation;
  assert_ok(build(&bench->request, &tests));
  return tests;
}

static void assert_complete_and_irredundant(const mutant_table *table, const suite *tests) {
  size_t all = killable(table);
  assert_int_equal(killed_by(table, tests, SIZE_MAX), all);
  for (size_t i = 0; i < tests->tests.count; i++)
    assert_true(killed_by(table, tests, i) < all);
}

static void small_suite_kills_every_mutant_that_a_valid_test_can(void **state) {
  harness *bench = *state;
  harness_set(bench, "effort=0.01");
  for (uint64_t seed = 0; seed < SPECS; seed++) {
    subject tested = load_subject(bench, seed, 7);
    suite tests = generated(bench, &tested);
    assert_complete_and_irredundant(&tested.table, &tests);
  }
}

static size_t fewest_by_trying_all(const bit_matrix *killed) {
  size_t fewest = killed->columns;
  for (uint64_t chosen = 0; chosen < UINT64_C(1) << killed->columns; chosen++) {
    size_t mutant = 0;
    while (mutant < killed->rows && (!killed->words[mutant] || killed->words[mutant] & chosen))
      mutant++;
    fewest = mutant == killed->rows ? MIN(fewest, count_ones(chosen)) : fewest;
  }
  return fewest;
}

static void tiny_suite_is_the_minimum(void **state) {
  harness *bench = *state;
  for (uint64_t seed = 0; seed < SPECS; seed++) {
    subject tested = load_subject(bench, seed, 4);
    if (tested.table.killed.columns > 16)
      continue;
    suite tests = generated(bench, &tested);
    assert_int_equal(tests.lower_bound, tests.tests.count);
    assert_int_equal(tests.tests.count, fewest_by_trying_all(&tested.table.killed));
  }
}

static void searched_suite_kills_every_mutant_with_no_test_to_spare(void **state) {
  harness *bench = *state;
  harness_set(bench, "effort=0.1");
  for (uint64_t seed = 0; seed < SPECS; seed++) {
    subject tested = load_subject(bench, seed, 8);
    start_list starts;
    rule_selection chosen;
    assert_ok(find_starts(&bench->request, bench->arena, &tested.list.space, &starts));
    assert_ok(select_by_search(&bench->request, bench->arena, &tested.list, &starts, &chosen));
    suite tests = suite_of(bench, &tested, &chosen.rules);
    assert_complete_and_irredundant(&tested.table, &tests);
  }
}

static index_list every_fault(harness *bench, const fault_list *list) {
  return (index_list){identity_indexes(bench->arena, list->faults.count), list->faults.count,
                      list->faults.count};
}

static void solver_alone_tells_hidden_faults_from_the_others(void **state) {
  harness *bench = *state;
  for (uint64_t seed = 0; seed < SPECS; seed++) {
    subject tested = load_subject(bench, seed, 6);
    index_list open = every_fault(bench, &tested.list);
    rule_list found = rule_list_of(bench->arena, &tested.list.space);
    sat_atpg atpg;
    simulator sim;
    assert_ok(sat_atpg_open(&bench->request, bench->arena, &tested.list, &atpg));
    assert_ok(simulator_open(bench->job, bench->arena, &tested.list, WORD_BITS, &sim));
    while (open.count > 0) {
      assert_ok(sat_atpg_settle_some(&atpg, &open, &found));
      uint64_t *firsts = arena_alloc(bench->arena, rule_count(&found), sizeof *firsts);
      assert_ok(drop_revealed_by(&sim, &found, &open, firsts));
    }
    suite tests = suite_of(bench, &tested, &found);
    assert_int_equal(killed_by(&tested.table, &tests, SIZE_MAX), killable(&tested.table));
    open = every_fault(bench, &tested.list);
    drop_hidden(&atpg, &open);
    assert_int_equal(open.count, killable(&tested.table));
  }
}

static rule_list every_rule(harness *bench, const fault_list *list) {
  rule_list rules = rule_list_of(bench->arena, &list->space);
  bool listed;
  assert_ok(enumerate_rules(bench->job, &list->space, 1000, &rules, &listed));
  assert_true(listed);
  return rules;
}

static void rules_that_reveal_the_collapsed_faults_kill_every_mutant(void **state) {
  harness *bench = *state;
  for (uint64_t seed = 0; seed < SPECS; seed++) {
    subject tested = load_subject(bench, seed, 7);
    rule_list rules = every_rule(bench, &tested.list);
    atpg_result found;
    index_list collapsed;
    bool *needed;
    assert_ok(run_atpg(&bench->request, bench->arena, &tested.list, NULL, &found));
    assert_ok(collapse_faults(bench->arena, &tested.list, &found.revealable, &collapsed));
    assert_true(collapsed.count < found.revealable.count || collapsed.count == 0);
    assert_ok(
        mark_last_revealers(bench->job, bench->arena, &tested.list, &rules, &collapsed, &needed));
    rules_keep(&rules, needed);
    suite tests = suite_of(bench, &tested, &rules);
    assert_int_equal(killed_by(&tested.table, &tests, SIZE_MAX), killable(&tested.table));
  }
}

static void rows_of_faults_agree_with_the_simulator(void **state) {
  harness *bench = *state;
  for (uint64_t seed = 0; seed < SPECS; seed++) {
    subject tested = load_subject(bench, seed, 6);
    rule_list rules = every_rule(bench, &tested.list);
    index_list all = every_fault(bench, &tested.list);
    fault_rows rows;
    bit_matrix met;
    simulator sim;
    change_list changes = {0};
    assert_ok(fault_rows_open(bench->arena, &tested.list, &all, &rows));
    assert_ok(matrix_open(bench->arena, rule_count(&rules), rows.conditions.count, &met));
    assert_ok(simulate_conditions(bench->job, bench->arena, 1, &rows, &rules, &met));
    assert_ok(simulator_open(bench->job, bench->arena, &tested.list, rule_count(&rules), &sim));
    assert_ok(simulate_rules(&sim, &rules, 0));
    for (size_t rule = 1; rule < MIN(rule_count(&rules), WORD_BITS); rule++) {
      size_t gained = 0, lost = 0;
      assert_ok(list_changes(bench->arena, &rows, (simulated_rule){rule_at(&rules, 0), met.words},
                             (simulated_rule){rule_at(&rules, rule), matrix_row(&met, rule)},
                             &changes));
      for (size_t i = 0; i < changes.count; i++) {
        gained += count_ones(changes.items[i].gained);
        lost += count_ones(changes.items[i].lost);
      }
      for (size_t i = 0; i < all.count; i++) {
        uint64_t revealing = revealing_word(&sim, i, 0);
        gained -= revealing >> rule & ~revealing & 1;
        lost -= ~revealing >> rule & revealing & 1;
      }
      assert_true(gained == 0 && lost == 0);
    }
  }
}

/* A copy of the counts of a complete suite without its last rule. */
static detection_counts counts_short_of_a_rule(harness *bench, const fault_rows *rows,
                                               const rule_list *rules) {
  detection_counts counts, copy = {0};
  assert_ok(detection_counts_open(bench->job, bench->arena, 1, rows, rules, &counts));
  assert_ok(count_rule(&counts, (uint32_t)rule_count(rules) - 1, false));
  end_round(&counts);
  assert_ok(copy_counts(bench->arena, &counts, &copy));
  return copy;
}

static void bounded_gain_of_a_lane_is_that_of_its_changes(void **state) {
  harness *bench = *state;
  for (uint64_t seed = 0; seed < SPECS; seed++) {
    subject tested = load_subject(bench, seed, 6);
    rule_list valid = every_rule(bench, &tested.list);
    atpg_result found;
    fault_rows rows;
    stem_simulator sim;
    assert_ok(run_atpg(&bench->request, bench->arena, &tested.list, NULL, &found));
    if (rule_count(&found.rules) < 2)
      continue;
    assert_ok(fault_rows_open(bench->arena, &tested.list, &found.revealable, &rows));
    assert_ok(stem_simulator_open(bench->arena, &rows, &sim));
    detection_counts counts = counts_short_of_a_rule(bench, &rows, &found.rules);

    rng random = rng_stream(seed, 0);
    uint32_t replaced[WORD_BITS], replacing[WORD_BITS];
    for (size_t lane = 0; lane < WORD_BITS; lane++) {
      replaced[lane] = (uint32_t)(lane * (rule_count(&found.rules) - 1) / WORD_BITS);
      replacing[lane] = (uint32_t)rng_below(&random, rule_count(&valid));
    }
    const xag *graph = &rows.regions.graph;
    uint64_t *lanes = arena_alloc(bench->arena, graph->input_count, sizeof *lanes);
    uint64_t *values = arena_alloc(bench->arena, 2 * graph->nodes.count, sizeof *values);
    uint64_t *met = arena_alloc(bench->arena, counts.met.stride, sizeof *met);
    lanes_from_rules(&valid, replacing, WORD_BITS, lanes);
    xag_evaluate(graph, lanes, values);
    load_evaluated(&sim, values);

    int64_t gains[WORD_BITS];
    for (size_t lane = 0; lane < WORD_BITS; lane++) {
      change_list changes = {0};
      lane_gain alone = {.gain = INT64_MIN};
      find_met_conditions(&sim, lane, met);
      assert_ok(list_changes(bench->arena, &rows, counted_rule(&counts, replaced[lane]),
                             (simulated_rule){rule_at(&valid, replacing[lane]), met}, &changes));
      gains[lane] = weigh_changes(&counts, &changes);
      assert_true(find_better_lane(&counts, &sim, replaced, UINT64_C(1) << lane, &random, &alone));
      assert_int_equal(alone.gain, gains[lane]);
    }
    lane_gain best = {.gain = INT64_MIN};
    assert_true(find_better_lane(&counts, &sim, replaced, UINT64_MAX, &random, &best));
    assert_int_equal(best.gain, gains[best.lane]);
  }
}

static void lower_bound_never_passes_the_minimum_and_often_meets_it(void **state) {
  harness *bench = *state;
  size_t known = 0, met = 0;
  harness_set(bench, "effort=0.05");
  for (uint64_t seed = 0; seed < SPECS / 3; seed++) {
    subject tested = load_subject(bench, seed, 5);
    start_list starts;
    rule_selection searched;
    suite fewest = generated(bench, &tested);
    assert_ok(find_starts(&bench->request, bench->arena, &tested.list.space, &starts));
    assert_ok(select_by_search(&bench->request, bench->arena, &tested.list, &starts, &searched));
    assert_true(searched.lower_bound <= fewest.tests.count);
    known += fewest.lower_bound > 0;
    met += fewest.lower_bound > 0 && searched.lower_bound == fewest.lower_bound;
  }
  assert_in_range(met, known / 4, known);
}

static coverage judged(harness *bench, const subject *tested, const suite *tests) {
  coverage found = {.arena = bench->arena};
  suite_judge *judge =
      strcmp(tested->strategy, "mcdc") == 0 ? spec_judge_mcdc : spec_judge_mutation;
  assert_ok(judge(&bench->request, tests, &found));
  return found;
}

static void coverage_counts_the_mutants_that_a_suite_kills(void **state) {
  harness *bench = *state;
  for (uint64_t seed = 0; seed < SPECS; seed++) {
    subject tested = load_subject(bench, seed, 7);
    suite like = {.tests.count = seed % 8 == 7 ? 700 : seed % 8 * 3}, tests = empty_suite(bench);
    assert_ok(spec_sample(&bench->request, &like, seed, &tests));

    coverage found = judged(bench, &tested, &tests);
    size_t covered = 0, total = 0, first_gains = 0;
    for (size_t i = 0; i < found.measures.count; i++) {
      covered += found.measures.items[i].covered;
      total += found.measures.items[i].total;
      first_gains += tests.tests.count > 0 ? found.measures.items[i].gains[0] : 0;
    }
    assert_int_equal(covered, killed_by(&tested.table, &tests, SIZE_MAX));
    assert_int_equal(total, killable(&tested.table));
    assert_int_equal(found.counts[FINDING_MISSING], total - covered);
    assert_int_equal(found.counts[FINDING_INVALID] + found.counts[FINDING_WRONG], 0);
    tests.tests.count = MIN(tests.tests.count, 1);
    assert_int_equal(first_gains, killed_by(&tested.table, &tests, SIZE_MAX));
  }
}

static void each_test_kills_the_most_that_any_later_one_would(void **state) {
  harness *bench = *state;
  for (uint64_t seed = 0; seed < SPECS / 2; seed++) {
    subject tested = load_subject(bench, seed, 5);
    suite tests = generated(bench, &tested), prefix = empty_suite(bench);
    for (size_t at = 0; at < tests.tests.count; at++) {
      assert_ok(suite_add_copy(&prefix, &tests.tests.items[at]));
      size_t most = killed_by(&tested.table, &prefix, SIZE_MAX);
      for (size_t later = tests.tests.count; later-- > at;) {
        prefix.tests.items[at] = tests.tests.items[later];
        assert_true(killed_by(&tested.table, &prefix, SIZE_MAX) <= most);
      }
    }
  }
}

static void a_random_suite_holds_no_test_twice(void **state) {
  harness *bench = *state;

  assert_ok(harness_load(bench, "m.ceg",
                         "cause a, b, c, d, e, f, g, h\neffect x\nif a then x\n"
                         "R(h, AND(a, b, c, d, e, f, g))\n"));
  for (size_t wanted = 9; wanted < 200; wanted += 60) {
    suite like = {.tests.count = wanted}, tests = empty_suite(bench);
    assert_ok(spec_sample(&bench->request, &like, wanted, &tests));
    assert_int_equal(tests.tests.count, MIN(wanted, 129));
    for (size_t i = 0; i < tests.tests.count; i++)
      for (size_t k = 0; k < i; k++)
        assert_memory_not_equal(tests.tests.items[i].cells, tests.tests.items[k].cells,
                                tests.width * sizeof(cell));
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      HARNESS_TEST(small_suite_kills_every_mutant_that_a_valid_test_can),
      HARNESS_TEST(tiny_suite_is_the_minimum),
      HARNESS_TEST(searched_suite_kills_every_mutant_with_no_test_to_spare),
      HARNESS_TEST(solver_alone_tells_hidden_faults_from_the_others),
      HARNESS_TEST(rules_that_reveal_the_collapsed_faults_kill_every_mutant),
      HARNESS_TEST(rows_of_faults_agree_with_the_simulator),
      HARNESS_TEST(bounded_gain_of_a_lane_is_that_of_its_changes),
      HARNESS_TEST(lower_bound_never_passes_the_minimum_and_often_meets_it),
      HARNESS_TEST(coverage_counts_the_mutants_that_a_suite_kills),
      HARNESS_TEST(each_test_kills_the_most_that_any_later_one_would),
      HARNESS_TEST(a_random_suite_holds_no_test_twice),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
