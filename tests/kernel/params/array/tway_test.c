#include "tests/support/harness.h"

#include "base/random.h"
#include "kernel/params/array/array.h"
#include "kernel/params/array/verify.h"
#include "kernel/params/strategies.h"
#include "kernel/suite/keep.h"
#include "tests/support/random_params.h"
#include "tests/support/random_spec.h"
#include "tests/support/tuple_twin.h"

static const params *load_random(harness *bench, uint64_t seed, unsigned features) {
  assert_ok(harness_load(bench, "m.pict", random_params_text(bench->arena, seed, features)));
  return &bench->model->params;
}

static suite plain_suite(harness *bench, const char *options) {
  suite rows = harness_suite(bench, options);
  twin_plain_values(&bench->model->columns, &rows);
  return rows;
}

static bool has_row(const suite *rows, const cell *cells) {
  for (size_t r = 0; r < rows->tests.count; r++)
    if (memcmp(rows->tests.items[r].cells, cells, rows->width * sizeof *cells) == 0)
      return true;
  return false;
}

static void assert_valid(harness *bench, const suite *rows) {
  suite valid = every_row(bench->arena, &bench->model->params);
  for (size_t r = 0; r < rows->tests.count; r++)
    assert_true(has_row(&valid, rows->tests.items[r].cells));
}

static bool is_held(const params *model, const suite *rows, const twin_tuple *tuple) {
  for (size_t r = 0; r < rows->tests.count; r++)
    if (twin_holds(model, rows->tests.items[r].cells, tuple))
      return true;
  return false;
}

static void assert_covering(harness *bench, const suite *rows, size_t strength) {
  const params *model = &bench->model->params;
  twin_tuples tuples = twin_list(bench->arena, model, strength);
  assert_valid(bench, rows);
  for (size_t i = 0; i < tuples.count; i++)
    if (!is_held(model, rows, &tuples.items[i]))
      fail_msg("a tuple is missing at strength %zu:\n%s", strength, bench->model->source->text);
}

static void every_promised_tuple_is_in_a_valid_row(void **state) {
  harness *bench = *state;
  for (uint64_t seed = 0; seed < 384; seed++) {
    const params *model = load_random(bench, seed, seed % (WITH_EVERYTHING + 1));
    size_t strength = 1 + seed % 3 + (seed % 7 == 0);
    suite rows = plain_suite(bench, text_format(bench->arena, "strength=%zu effort=%s", strength,
                                                seed % 5 ? "0.02" : "0"));
    assert_covering(bench, &rows, strength);
    for (size_t r = 1; r < rows.tests.count; r++)
      assert_true(twin_is_negative(model, rows.tests.items[r - 1].cells) <=
                  twin_is_negative(model, rows.tests.items[r].cells));
  }
}

/* Whether adding `spare` valid rows to those of `chosen` can cover the tuples from `next` on. */
static bool can_cover(const params *model, const twin_tuples *tuples, size_t next,
                      const suite *valid, suite *chosen, size_t spare) {
  while (next < tuples->count && is_held(model, chosen, &tuples->items[next]))
    next++;
  bool covered = next == tuples->count;
  for (size_t r = 0; spare && !covered && r < valid->tests.count; r++)
    if (twin_holds(model, valid->tests.items[r].cells, &tuples->items[next])) {
      chosen->tests.items[chosen->tests.count++] = valid->tests.items[r];
      covered = can_cover(model, tuples, next, valid, chosen, spare - 1);
      chosen->tests.count--;
    }
  return covered;
}

static void no_suite_is_smaller_than_the_lower_bound(void **state) {
  harness *bench = *state;
  size_t proven = 0;
  for (uint64_t seed = 0; seed < 400; seed++) {
    const params *model =
        load_random(bench, seed, WITH_CONSTRAINTS | WITH_NEGATIVES | WITH_CONDITIONS | WITH_ORDERS);
    suite valid = every_row(bench->arena, model);
    if (valid.tests.count > 20)
      continue;
    suite rows = {bench->arena, .width = valid.width};
    harness_suite(bench, "effort=0.1");
    assert_ok(params_tway(&bench->request, &rows));
    assert_true(rows.minimal == (rows.lower_bound == rows.tests.count));
    twin_tuples tuples = twin_list(bench->arena, model, 2);
    size_t count = rows.lower_bound;
    rows.tests.count = 0;
    assert_false(can_cover(model, &tuples, 0, &valid, &rows, count - 1));
    proven += rows.minimal;
  }
  assert_true(proven > 50);
}

static void kept_rows_stay_first_and_keep_their_cells(void **state) {
  harness *bench = *state;
  for (uint64_t seed = 0; seed < 128; seed++) {
    const params *model = load_random(bench, seed, (unsigned)seed | WITH_CONSTRAINTS);
    harness_suite(bench, "effort=0.02");
    suite valid = every_row(bench->arena, model), kept = {bench->arena, .width = valid.width};
    rng random = rng_stream(seed, 0);
    for (uint64_t id = 9; id > 4; id--) {
      assert_ok(suite_add_copy(&kept, &valid.tests.items[rng_below(&random, valid.tests.count)]));
      test *added = &kept.tests.items[kept.tests.count - 1];
      added->id = id;
      for (size_t c = 0; c < kept.width; c++)
        if (rng_below(&random, 3) == 0 || model->parameters.items[c].result)
          added->cells[c] = CELL_NONE;
    }
    suite rows = {bench->arena, .width = valid.width};
    bench->request.kept = &kept;
    assert_ok(params_tway(&bench->request, &rows));
    twin_plain_values(&bench->model->columns, &rows);
    assert_covering(bench, &rows, 2);
    for (size_t r = 0; r < kept.tests.count; r++) {
      const cell *given = kept.tests.items[r].cells;
      assert_int_equal(rows.tests.items[r].id, kept.tests.items[r].id);
      for (size_t c = 0; c < kept.width; c++)
        assert_true(given[c] == CELL_NONE || given[c] == rows.tests.items[r].cells[c]);
    }
  }
}

static void a_kept_suite_that_is_complete_does_not_change(void **state) {
  harness *bench = *state;
  for (uint64_t seed = 0; seed < 128; seed++) {
    load_random(bench, seed, (unsigned)seed);
    suite first = harness_suite(bench, "effort=0.02 seed=1");
    suite again = {bench->arena, .width = first.width};
    for (size_t r = 0; r < first.tests.count; r++)
      first.tests.items[r].line = 1;
    harness_suite(bench, "effort=1 seed=2 strategy=each");
    bench->request.kept = &first;
    assert_ok(params_tway(&bench->request, &again));
    assert_ok(report_corrections(&bench->request, &again));
    harness_set(bench, "strategy=tway");
    assert_int_equal(again.tests.count, first.tests.count);
    for (size_t r = 0; r < first.tests.count; r++)
      assert_memory_equal(again.tests.items[r].cells, first.tests.items[r].cells,
                          first.width * sizeof(cell));
  }
}

static void a_dropped_row_is_named_with_what_it_breaks(void **state) {
  harness *bench = *state;
  assert_ok(harness_load(bench, "m.pict",
                         "A: 1, 2, ~3\nB: 1, 2, ~3\nC: 1, 2\n"
                         "IF [A] = 1 THEN [B] = 1;\nIF [B] = 1 THEN [C] = 1;\n"));
  const char *path =
      harness_file(bench, "old.csv", "id,A,B,C\n1,1,2,1\n2,1,,2\n3,3,3,1\n4,2,2,2\n");
  suite rows = harness_suite(bench, text_format(bench->arena, "keep=%s", path));
  assert_int_equal(rows.tests.items[0].id, 4);
  assert_contains(harness_messages(bench), "test 1 (line 2) is dropped: it breaks line 4: IF");
  assert_contains(harness_messages(bench),
                  "test 2 (line 3) is dropped: it breaks line 4 and line 5");
  assert_contains(harness_messages(bench), "it has two negative values, of A and B");
}

static void a_partial_row_is_filled_in_to_give_the_result_that_it_expects(void **state) {
  harness *bench = *state;
  assert_ok(harness_load(bench, "m.pict",
                         "A: 1, 2, 3, 4\nB: 1, 2\n$R: low, high\n"
                         "IF [A] = 3 THEN [$R] = \"high\" ELSE [$R] = \"low\";\n"));
  const char *path = harness_file(bench, "old.csv", "A,B,$R\n,1,high\n,2,high\n1,1,high\n");
  const char *rows = harness_generate(bench, text_format(bench->arena, "keep=%s format=csv", path));
  assert_contains(rows, "1,3,1,high\n2,3,2,high\n3,1,1,low\n");
  assert_contains(harness_messages(bench),
                  "kept test 3 (line 4) is corrected: it now expects $R = low");
}

static void a_submodel_takes_only_the_rows_of_its_own_array(void **state) {
  harness *bench = *state;
  assert_ok(
      harness_load(bench, "m.pict", "A: 0, 1\nB: 0, 1\nC: 0, 1\nX: 0, 1, 2\n{ A, B, C } @ 2\n"));
  suite rows = plain_suite(bench, "");
  unsigned with_x[8] = {0}, different = 0;
  for (size_t r = 0; r < rows.tests.count; r++) {
    const cell *cells = rows.tests.items[r].cells;
    with_x[cells[0] * 4 + cells[1] * 2 + cells[2]] |= 1U << cells[3];
  }
  for (size_t i = 0; i < COUNT_OF(with_x); i++) {
    assert_true(with_x[i] == 0 || with_x[i] == 7);
    different += with_x[i] != 0;
  }
  assert_int_equal(different, 4);
  assert_int_equal(rows.tests.count, 12);
}

static void a_weight_biases_free_cells_and_costs_no_row(void **state) {
  harness *bench = *state;
  assert_ok(harness_load(bench, "m.pict",
                         "A: 0, 1, 2, 3, 4, 5, 6, 7, 8, 9\nB: <A>\nC: rare, usual (20)\n"));
  suite rows = plain_suite(bench, "");
  size_t usual = 0;
  for (size_t r = 0; r < rows.tests.count; r++)
    usual += rows.tests.items[r].cells[2];
  assert_int_equal(rows.tests.count, 100);
  assert_true(usual >= 75);
  assert_covering(bench, &rows, 2);
}

static void each_takes_as_many_rows_as_the_widest_parameter_has_values(void **state) {
  harness *bench = *state;
  for (uint64_t seed = 0; seed < 30; seed++) {
    const params *model = load_random(bench, seed, WITH_ORDERS | WITH_SUBMODELS);
    size_t widest = 0;
    for (size_t p = 0; p < model->parameters.count; p++)
      widest = MAX(widest, model->parameters.items[p].values.count);
    suite rows = plain_suite(bench, "strategy=each");
    assert_int_equal(rows.tests.count, widest);
    assert_true(rows.minimal);
  }
}

static void rows_that_add_values_come_first_and_then_those_that_add_pairs(void **state) {
  harness *bench = *state;
  for (uint64_t seed = 0; seed < 60; seed++) {
    load_random(bench, seed, 0);
    suite rows = harness_suite(bench, "strength=3 effort=0.02");
    coverage found = {.arena = bench->arena};
    assert_ok(params_judge_tway(&bench->request, &rows, &found));
    size_t r = 0;
    for (size_t length = 1; length <= 2; length++) {
      const uint64_t *gains = found.measures.items[length - 1].gains;
      while (r < rows.tests.count && gains[r])
        r++;
      for (size_t later = r; later < rows.tests.count; later++)
        assert_int_equal(gains[later], 0);
    }
  }
}

static void a_limit_names_the_values_that_it_leaves_out(void **state) {
  harness *bench = *state;
  assert_ok(harness_load(bench, "m.pict",
                         "A: 0, 1, 2, 3, 4, rare\nB: 0, 1, 2\nC: <B>\nD: <B>\n"
                         "IF [A] = \"rare\" THEN [B] = 0 AND [C] = 0;\n"));
  assert_contains(harness_generate(bench, "strength=3 limit=6 format=csv"), "rare");
  assert_null(strstr(harness_messages(bench), " values"));
  harness_generate(bench, "limit=5");
  assert_contains(harness_messages(bench), "leaves uncovered 1 of 15 values");
  assert_contains(harness_messages(bench), "left out: A = ");
}

static void each_verifier_notices_a_lost_row_and_a_wrong_result(void **state) {
  harness *bench = *state;
  assert_ok(harness_load(bench, "m.pict",
                         "A: 0, 1, 2\nB: 0, 1\n$R: no, yes\n[A] > 0 OR [B] = 0;\n"
                         "IF [A] = 1 THEN [$R] = \"yes\" ELSE [$R] = \"no\";\n"));
  for (size_t i = 0; i < params_kind.strategy_count; i++) {
    const strategy_row *row = &params_kind.strategies[i];
    suite rows = harness_suite(bench, text_format(bench->arena, "strategy=%s", row->choice.name));
    assert_ok(row->verify(&bench->request, &rows));
    rows.tests.count--;
    assert_int_equal(row->verify(&bench->request, &rows), CM_INTERNAL);
    test *last = &rows.tests.items[rows.tests.count++];
    last->cells[2] ^= 1;
    assert_int_equal(row->verify(&bench->request, &rows), CM_INTERNAL);
    *last = rows.tests.items[0];
    assert_int_equal(row->verify(&bench->request, &rows), CM_INTERNAL);
  }
}

static void samples_are_valid_and_as_many_as_asked(void **state) {
  harness *bench = *state;
  for (uint64_t seed = 0; seed < 40; seed++) {
    load_random(bench, seed, WITH_EVERYTHING);
    suite like = harness_suite(bench, "effort=0"), drawn = {bench->arena, .width = like.width};
    assert_ok(params_sample(&bench->request, &like, seed, &drawn));
    twin_plain_values(&bench->model->columns, &drawn);
    assert_int_equal(drawn.tests.count, like.tests.count);
    assert_valid(bench, &drawn);
  }
}

static void the_self_check_notices_a_missing_row_and_an_invalid_one(void **state) {
  harness *bench = *state;
  assert_ok(harness_load(bench, "m.pict", "A: 0, 1, 2\nB: <A>\nC: 0, 1, ~2\n[A] <> [B];\n"));
  const params *model = &bench->model->params;
  harness_suite(bench, "");
  suite rows = {bench->arena, .width = 3};
  tuple_criterion criterion;
  assert_ok(criterion_open(bench->arena, model, 2, &criterion));
  assert_ok(brief_array(bench->job, model, 2, 0, 1, &rows));
  assert_true(rows.minimal);
  for (size_t r = 0; r < rows.tests.count; r++) {
    test spared = rows.tests.items[r];
    rows.tests.items[r] = rows.tests.items[r ? 0 : 1];
    assert_int_equal(verify_array(bench->job, &criterion, &rows), CM_INTERNAL);
    rows.tests.items[r] = spared;
  }
  assert_ok(suite_add_copy(&rows, &(test){.cells = (cell[]){1, 1, 0}}));
  assert_int_equal(verify_array(bench->job, &criterion, &rows), CM_INTERNAL);
}

static void the_self_check_fails_exactly_if_a_tuple_is_missing(void **state) {
  harness *bench = *state;
  size_t failed = 0, passed = 0;
  for (uint64_t seed = 0; seed < 300; seed++) {
    const params *model = load_random(bench, seed, seed % (WITH_EVERYTHING + 1));
    size_t strength = 1 + seed % 4;
    twin_tuples tuples = twin_list(bench->arena, model, strength);
    suite valid = every_row(bench->arena, model), rows = {bench->arena, .width = valid.width};
    rng random = rng_stream(seed, 0);
    for (size_t r = 0; r < valid.tests.count; r++)
      if (rng_below(&random, 2 + seed % 7))
        assert_ok(suite_add_copy(&rows, &valid.tests.items[r]));
    bool whole = true;
    for (size_t i = 0; i < tuples.count && whole; i++)
      whole = is_held(model, &rows, &tuples.items[i]);
    tuple_criterion criterion;
    assert_ok(criterion_open(bench->arena, model, strength, &criterion));
    assert_int_equal(verify_array(bench->job, &criterion, &rows), whole ? CM_OK : CM_INTERNAL);
    *(whole ? &passed : &failed) += 1;
  }
  assert_true(failed > 50 && passed > 50);
}

static void assert_pair_in_suite(const suite *tests, const cell *cells, size_t a, size_t b) {
  for (size_t r = 0; r < tests->tests.count; r++)
    if (tests->tests.items[r].cells[a] == cells[a] && tests->tests.items[r].cells[b] == cells[b])
      return;
  fail_msg("no test holds a pair of columns %zu and %zu", a, b);
}

static bool next_cells(const layout *columns, size_t width, cell *cells) {
  for (size_t c = 0; c < width; c++) {
    if (++cells[c] < columns->items[c].value_count)
      return true;
    cells[c] = 0;
  }
  return false;
}

static void a_spec_gets_every_pair_of_causes_and_inputs_with_its_effects(void **state) {
  harness *bench = *state;
  for (uint64_t seed = 0; seed < 60; seed++) {
    spec_recipe recipe = {
        .causes = 5, .effects = 2, .nodes = 2, .constraints = seed % 5, .inputs = seed % 3};
    assert_ok(harness_load(bench, "m.ceg", random_spec(bench->arena, seed, recipe)));
    const spec *spec = &bench->model->spec;
    const layout *columns = &bench->model->columns;
    suite tests = harness_suite(bench, "strategy=tway effort=0.02");
    bool rule[16], *gates = arena_alloc(bench->arena, spec->logic.gates.count, sizeof *gates);
    for (size_t r = 0; r < tests.tests.count; r++) {
      const cell *cells = tests.tests.items[r].cells, *effects = cells + spec->first_effect;
      spec_get_rule(spec, columns, cells, rule);
      assert_int_equal(evaluate_rule(spec, rule, gates), NO_INDEX);
      assert_int_equal(outcome_bits(spec, gates), effects[0] + 2 * effects[1]);
    }
    cell cells[16] = {0};
    do {
      spec_get_rule(spec, columns, cells, rule);
      for (size_t a = 0; a < spec->first_effect && evaluate_rule(spec, rule, gates) == NO_INDEX;
           a++)
        for (size_t b = 0; b < a; b++)
          assert_pair_in_suite(&tests, cells, a, b);
    } while (next_cells(columns, spec->first_effect, cells));
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      HARNESS_TEST(every_promised_tuple_is_in_a_valid_row),
      HARNESS_TEST(no_suite_is_smaller_than_the_lower_bound),
      HARNESS_TEST(kept_rows_stay_first_and_keep_their_cells),
      HARNESS_TEST(a_kept_suite_that_is_complete_does_not_change),
      HARNESS_TEST(a_dropped_row_is_named_with_what_it_breaks),
      HARNESS_TEST(a_partial_row_is_filled_in_to_give_the_result_that_it_expects),
      HARNESS_TEST(a_submodel_takes_only_the_rows_of_its_own_array),
      HARNESS_TEST(a_weight_biases_free_cells_and_costs_no_row),
      HARNESS_TEST(each_takes_as_many_rows_as_the_widest_parameter_has_values),
      HARNESS_TEST(rows_that_add_values_come_first_and_then_those_that_add_pairs),
      HARNESS_TEST(a_limit_names_the_values_that_it_leaves_out),
      HARNESS_TEST(each_verifier_notices_a_lost_row_and_a_wrong_result),
      HARNESS_TEST(samples_are_valid_and_as_many_as_asked),
      HARNESS_TEST(the_self_check_notices_a_missing_row_and_an_invalid_one),
      HARNESS_TEST(the_self_check_fails_exactly_if_a_tuple_is_missing),
      HARNESS_TEST(a_spec_gets_every_pair_of_causes_and_inputs_with_its_effects),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
