#include "tests/support/harness.h"

#include "base/bits.h"
#include "base/random.h"
#include "kernel/params/array/array.h"
#include "kernel/params/strategies.h"
#include "tests/support/random_params.h"
#include "tests/support/tuple_twin.h"

enum { LONGEST = 7, SUITE_ROWS = 70 };

typedef struct expectation {
  uint64_t total[LONGEST], covered[LONGEST], gains[LONGEST][SUITE_ROWS];
  uint64_t missing;
} expectation;

/* Valid rows, with some inputs left empty. Rows with a negative value come last. */
static suite draw_suite(harness *bench, rng *random, size_t count) {
  const params *model = &bench->model->params;
  suite valid = every_row(bench->arena, model), drawn = {bench->arena, .width = valid.width};
  for (size_t r = 0; r < count; r++) {
    const test *row = &valid.tests.items[rng_below(random, valid.tests.count)];
    if (twin_is_negative(model, row->cells) != (r > count / 2))
      continue;
    assert_ok(suite_add_copy(&drawn, row));
    if (r <= count / 2 && rng_below(random, 4) == 0)
      drawn.tests.items[drawn.tests.count - 1].cells[rng_below(random, 3)] = CELL_NONE;
  }
  return drawn;
}

static expectation expect(harness *bench, const suite *rows, size_t strength) {
  const params *model = &bench->model->params;
  twin_tuples tuples = twin_list(bench->arena, model, strength);
  expectation sums = {0};
  for (size_t i = 0; i < tuples.count; i++) {
    size_t length = count_ones(tuples.items[i].parameters), r = 0;
    while (r < rows->tests.count &&
           !twin_holds(model, rows->tests.items[r].cells, &tuples.items[i]))
      r++;
    sums.total[length]++;
    sums.missing += r == rows->tests.count;
    if (r < rows->tests.count) {
      sums.covered[length]++;
      sums.gains[length][r]++;
    }
  }
  return sums;
}

static void assert_measure(const measure *found, const expectation *sums, size_t length,
                           size_t rows) {
  assert_int_equal(found->total, sums->total[length]);
  assert_int_equal(found->covered, sums->covered[length]);
  assert_memory_equal(found->gains, sums->gains[length], rows * sizeof *found->gains);
}

static void each_strength_is_counted_as_by_brute_force(void **state) {
  harness *bench = *state;
  for (uint64_t seed = 0; seed < 256; seed++) {
    assert_ok(harness_load(bench, "m.pict",
                           random_params_text(bench->arena, seed, seed % (WITH_EVERYTHING + 1))));
    size_t strength = 1 + seed % 3;
    harness_suite(bench, text_format(bench->arena, "effort=0 strength=%zu", strength));
    rng random = rng_stream(seed, 1);
    suite rows = draw_suite(bench, &random, rng_below(&random, SUITE_ROWS));
    expectation sums = expect(bench, &rows, strength);
    coverage found = {.arena = bench->arena};
    assert_ok(params_judge_tway(&bench->request, &rows, &found));
    const measure *last = &found.measures.items[found.measures.count - 1];
    if (strcmp(last->name, "results") == 0) {
      sums.missing += last->total - last->covered;
      found.measures.count--;
    }
    assert_int_equal(found.counts[FINDING_MISSING], sums.missing);
    for (size_t i = 0; i < found.measures.count; i++)
      assert_measure(&found.measures.items[i], &sums, i + 1, rows.tests.count);
    assert_int_equal(sums.total[found.measures.count + 1], 0);
    found.measures.count += !last->gains;
    assert_int_equal(coverage_complete(&found), !sums.missing);
  }
}

static void compare_gets_pairs_and_triples_for_any_strategy(void **state) {
  harness *bench = *state;
  for (uint64_t seed = 0; seed < 30; seed++) {
    unsigned features = WITH_CONSTRAINTS | WITH_NEGATIVES | WITH_CONDITIONS;
    assert_ok(harness_load(bench, "m.pict", random_params_text(bench->arena, seed, features)));
    suite rows = harness_suite(bench, "strategy=each");
    expectation sums = expect(bench, &rows, 3);
    coverage found = {.arena = bench->arena, .all_measures = true};
    assert_ok(params_judge_each(&bench->request, &rows, &found));
    assert_int_equal(found.measures.count, 2);
    assert_measure(&found.measures.items[0], &sums, 2, rows.tests.count);
    assert_measure(&found.measures.items[1], &sums, 3, rows.tests.count);
    assert_int_equal(found.findings.count, 0);
  }
}

static void pairs_are_the_same_in_every_report_when_a_parameter_has_its_own_order(void **state) {
  harness *bench = *state;
  assert_ok(harness_load(bench, "m.pict", "A @ 1: 0, 1, 2, 3\nB: 0, 1\nC: 0, 1\n"));
  suite rows = harness_suite(bench, "");
  coverage judged = {.arena = bench->arena}, compared = {bench->arena, .all_measures = true};
  assert_ok(params_judge_tway(&bench->request, &rows, &judged));
  assert_ok(params_judge_each(&bench->request, &rows, &compared));
  assert_int_equal(judged.measures.items[1].total, 4);
  assert_int_equal(compared.measures.items[0].total, 4);
  assert_int_equal(compared.measures.items[0].covered, 4);
}

static const char *judge(harness *bench, const char *options, const char *text,
                         cm_status expected) {
  harness_set(bench, options);
  bench->written.size = 0;
  const char *path = harness_file(bench, "suite.csv", text);
  assert_int_equal(cm_coverage(bench->handle, bench->model, path, &bench->output), expected);
  return buffer_string(&bench->written);
}

static void findings_are_told_in_the_words_of_the_model(void **state) {
  harness *bench = *state;
  assert_ok(harness_load(bench, "m.pict",
                         "OS: linux, mac\nShell: bash, zsh, cmd\n$Login: yes, no\n"
                         "IF [OS] = \"mac\" THEN [Shell] <> \"cmd\";\n"
                         "IF [Shell] = \"cmd\" THEN [$Login] = \"no\" ELSE [$Login] = \"yes\";\n"));
  const char *report = judge(bench, "",
                             "OS,Shell,$Login\nlinux,bash,yes\nlinux,zsh,no\nmac,cmd,no\n"
                             "mac,zsh,yes\nlinux,bash,yes\nlinux,cmd,no\n",
                             CM_NEGATIVE);
  assert_contains(report, "test 3 (line 4) breaks line 4: IF [OS]");
  assert_contains(report, "test 2 (line 3) expects $Login = no, but the model gives yes");
  assert_contains(report, "(1):\n  OS = mac, Shell = bash\n");
  assert_contains(report, "add nothing (1):\n  test 5 (line 6)\n");
}

static void a_suite_that_never_gives_a_possible_result_falls_short(void **state) {
  harness *bench = *state;
  assert_ok(harness_load(bench, "m.pict",
                         "A: 0, 1\nB: 0, 1\nC: 0, 1\n$R: ok, rare, never\n"
                         "IF [A] = 1 AND [B] = 1 AND [C] = 1 THEN [$R] = \"rare\" "
                         "ELSE [$R] = \"ok\";\n"));
  const char *pairs = "A,B,C\n0,0,0\n0,1,1\n1,0,1\n1,1,0\n";
  assert_contains(judge(bench, "", pairs, CM_NEGATIVE), "(1):\n  $R = rare\n");
  const char *report = judge(bench, "", text_format(bench->arena, "%s1,1,1\n", pairs), CM_OK);
  assert_null(strstr(report, "add nothing"));
}

static void full_is_judged_by_its_rows(void **state) {
  harness *bench = *state;
  assert_ok(harness_load(bench, "m.pict", "A: 0, 1\nB: 0, 1\nC: 0, 1\n[A] = 0 OR [B] = [C];\n"));
  const char *five = "A,B,C\n0,0,0\n0,0,1\n0,1,0\n1,0,0\n1,1,1\n1,1,1\n";
  const char *report = judge(bench, "strategy=full", five, CM_NEGATIVE);
  assert_contains(report, "(1):\n  A = 0, B = 1, C = 1\n");
  assert_contains(report, "add nothing (1):\n  test 6");
  judge(bench, "strategy=fast", text_format(bench->arena, "%s0,1,1\n", five), CM_OK);
  judge(bench, "strategy=tway", five, CM_OK);
}

static void combinations_leave_out_parts_of_longer_tuples(void **state) {
  harness *bench = *state;
  uint64_t count;
  assert_ok(harness_load(bench, "m.pict",
                         "A: 0, 1, ~2\nB: 0, 1\nC: 0, 1\nD: 0, 1, 2\nCOVER { A, B, C } @ 3\n"
                         "[A] = 0 OR [D] = 0;\n"));
  assert_ok(params_tuple_count(&bench->request, &count));
  assert_int_equal(count, 8 + 4 + 6 + 6);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      HARNESS_TEST(each_strength_is_counted_as_by_brute_force),
      HARNESS_TEST(compare_gets_pairs_and_triples_for_any_strategy),
      HARNESS_TEST(pairs_are_the_same_in_every_report_when_a_parameter_has_its_own_order),
      HARNESS_TEST(findings_are_told_in_the_words_of_the_model),
      HARNESS_TEST(a_suite_that_never_gives_a_possible_result_falls_short),
      HARNESS_TEST(full_is_judged_by_its_rows),
      HARNESS_TEST(combinations_leave_out_parts_of_longer_tuples),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
