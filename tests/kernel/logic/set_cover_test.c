#include "kernel/logic/set_cover.h"

#include "base/random.h"
#include "tests/support/harness.h"

static const uint64_t AMPLE = 100000000;

/* Each element lies in `degree` sets or fewer. */
static bit_matrix random_problem(arena *arena, rng *random, size_t elements, size_t sets,
                                 size_t degree) {
  bit_matrix covers;
  assert_ok(matrix_open(arena, elements, sets, &covers));
  for (size_t element = 0; element < elements; element++)
    for (size_t i = 0; i < degree; i++)
      bit_set(matrix_row(&covers, element), rng_below(random, sets));
  return covers;
}

static size_t fewest_by_trying_all(const bit_matrix *covers) {
  size_t fewest = covers->columns;
  for (uint64_t sets = 0; sets < UINT64_C(1) << covers->columns; sets++) {
    size_t element = 0;
    while (element < covers->rows && (*matrix_row(covers, element) & sets))
      element++;
    if (element == covers->rows)
      fewest = MIN(fewest, count_ones(sets));
  }
  return fewest;
}

static size_t uncovered_without(const bit_matrix *covers, const set_cover *cover, size_t left_out) {
  size_t uncovered = 0;
  for (size_t element = 0; element < covers->rows; element++) {
    bool covered = false;
    for (size_t i = 0; i < cover->sets.count; i++)
      covered |= i != left_out && bit_get(matrix_row(covers, element), cover->sets.items[i]);
    uncovered += !covered;
  }
  return uncovered;
}

static set_cover irredundant_cover(harness *bench, const bit_matrix *covers, uint64_t budget) {
  set_cover cover;
  assert_ok(set_cover_solve(bench->job, bench->arena, covers, budget, 1, &cover));
  assert_int_equal(uncovered_without(covers, &cover, SIZE_MAX), 0);
  for (size_t i = 0; i < cover.sets.count; i++)
    assert_true(uncovered_without(covers, &cover, i) > 0);
  return cover;
}

static void small_cover_is_the_proven_minimum(void **state) {
  harness *bench = *state;
  for (uint64_t seed = 0; seed < 400; seed++) {
    rng random = rng_stream(seed, 0);
    bit_matrix covers = random_problem(bench->arena, &random, rng_below(&random, 90),
                                       1 + rng_below(&random, 15), 2 + rng_below(&random, 4));
    set_cover cover = irredundant_cover(bench, &covers, AMPLE);
    assert_true(cover_is_minimal(&cover));
    assert_int_equal(cover.sets.count, fewest_by_trying_all(&covers));
  }
}

static void cut_short_it_claims_no_false_minimum(void **state) {
  harness *bench = *state;
  for (uint64_t seed = 0; seed < 300; seed++) {
    rng random = rng_stream(seed, 1);
    bit_matrix covers = random_problem(bench->arena, &random, 60, 14, 4);
    set_cover cover = irredundant_cover(bench, &covers, seed * 40);
    assert_true(!cover_is_minimal(&cover) || cover.sets.count == fewest_by_trying_all(&covers));
  }
}

static void search_beats_the_first_cover_of_a_large_problem(void **state) {
  harness *bench = *state;
  rng random = rng_stream(0, 2);
  bit_matrix covers = random_problem(bench->arena, &random, 500, 700, 12);
  set_cover first = irredundant_cover(bench, &covers, 0);
  set_cover searched = irredundant_cover(bench, &covers, AMPLE / 10);
  assert_false(cover_is_minimal(&first));
  assert_true(searched.sets.count < first.sets.count);
}

static void long_search_finds_the_same_cover_on_any_threads(void **state) {
  harness *bench = *state;
  rng random = rng_stream(0, 3);
  bit_matrix covers = random_problem(bench->arena, &random, 500, 700, 12);
  cover_problem problem = {&covers, .may_use_threads = true};
  set_cover found[2];
  for (size_t i = 0; i < COUNT_OF(found); i++) {
    harness_set(bench, i ? "threads=2" : "threads=1");
    assert_ok(set_cover_cheapest(bench->job, bench->arena, problem, AMPLE, 1, &found[i]));
    assert_int_equal(uncovered_without(&covers, &found[i], SIZE_MAX), 0);
  }
  assert_int_equal(found[0].sets.count, found[1].sets.count);
  assert_memory_equal(found[0].sets.items, found[1].sets.items,
                      found[0].sets.count * sizeof *found[0].sets.items);
}

static uint64_t cheapest_by_trying_all(cover_problem problem) {
  const bit_matrix *covers = problem.covers;
  uint64_t cheapest = UINT64_MAX;
  for (uint64_t sets = 0; sets < UINT64_C(1) << covers->columns; sets++) {
    size_t element = 0;
    while (element < covers->rows && (*matrix_row(covers, element) & sets))
      element++;
    uint64_t cost = 0;
    for (uint64_t left = sets; left; left &= left - 1)
      cost += problem.costs[lowest_one(left)];
    cheapest = element == covers->rows ? MIN(cheapest, cost) : cheapest;
  }
  return cheapest;
}

static void with_costs_it_is_the_proven_cheapest_and_no_baseline_beats_it(void **state) {
  static cover_heuristic *const baselines[] = {set_cover_greedy, set_cover_gre, set_cover_hgs};
  harness *bench = *state;
  for (uint64_t seed = 0; seed < 400; seed++) {
    rng random = rng_stream(seed, 4);
    bit_matrix covers = random_problem(bench->arena, &random, rng_below(&random, 60),
                                       1 + rng_below(&random, 12), 2 + rng_below(&random, 4));
    uint32_t costs[12];
    for (size_t set = 0; set < covers.columns; set++)
      costs[set] = rng_below(&random, seed % 2 ? 12 : 1000000000);
    cover_problem problem = {&covers, .costs = costs};
    uint64_t cheapest = cheapest_by_trying_all(problem);
    set_cover cover;
    assert_ok(set_cover_cheapest(bench->job, bench->arena, problem, AMPLE, seed, &cover));
    assert_int_equal(uncovered_without(&covers, &cover, SIZE_MAX), 0);
    assert_true(cover_is_minimal(&cover));
    assert_int_equal(cover.cost, cheapest);
    assert_ok(set_cover_cheapest(bench->job, bench->arena, problem, seed * 20, seed, &cover));
    assert_in_range(cheapest, cover.bound, cover.cost);
    for (size_t i = 0; i < COUNT_OF(baselines); i++) {
      assert_ok(baselines[i](bench->job, bench->arena, problem, &cover));
      assert_int_equal(uncovered_without(&covers, &cover, SIZE_MAX), 0);
      assert_true(cover.cost >= cheapest);
    }
  }
}

static void transposing_turns_the_listed_rows_into_columns(void **state) {
  harness *bench = *state;
  rng random = rng_stream(0, 3);
  bit_matrix matrix = random_problem(bench->arena, &random, 150, 70, 30), transposed;
  uint32_t rows[130];
  for (size_t i = 0; i < COUNT_OF(rows); i++)
    rows[i] = rng_below(&random, matrix.rows);
  assert_ok(matrix_transpose(bench->arena, &matrix, rows, COUNT_OF(rows), &transposed));
  for (size_t i = 0; i < COUNT_OF(rows); i++)
    for (size_t column = 0; column < matrix.columns; column++)
      assert_int_equal(bit_get(matrix_row(&transposed, column), i),
                       bit_get(matrix_row(&matrix, rows[i]), column));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      HARNESS_TEST(small_cover_is_the_proven_minimum),
      HARNESS_TEST(cut_short_it_claims_no_false_minimum),
      HARNESS_TEST(search_beats_the_first_cover_of_a_large_problem),
      HARNESS_TEST(long_search_finds_the_same_cover_on_any_threads),
      HARNESS_TEST(with_costs_it_is_the_proven_cheapest_and_no_baseline_beats_it),
      HARNESS_TEST(transposing_turns_the_listed_rows_into_columns),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
