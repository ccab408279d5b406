#include "tests/support/harness.h"

#include "base/bits.h"
#include "kernel/params/algebra/construction.h"
#include "kernel/params/algebra/galois.h"

enum { MOST_COLUMNS = 64 };

static shape uniform_shape(harness *bench, size_t strength, size_t columns, size_t symbols) {
  size_t *sizes = arena_alloc(bench->arena, columns, sizeof *sizes);
  for (size_t c = 0; c < columns; c++)
    sizes[c] = symbols;
  return (shape){strength, columns, sizes};
}

/* The tuples in no row, of the sets that add to the `count` chosen columns. Those whose symbols are
   all from `fixed` on are left out. */
static size_t count_missing(const shape *wanted, const suite *rows, size_t fixed, size_t *chosen,
                            size_t count) {
  size_t missing = 0;
  if (count < wanted->strength) {
    for (chosen[count] = count ? chosen[count - 1] + 1 : 0; chosen[count] < wanted->columns;
         chosen[count]++)
      missing += count_missing(wanted, rows, fixed, chosen, count + 1);
    return missing;
  }
  uint64_t seen[64] = {0};
  size_t exempt = 1;
  missing = 1;
  for (size_t i = 0; i < count; i++) {
    missing *= wanted->sizes[chosen[i]];
    exempt *= wanted->sizes[chosen[i]] - MIN(fixed, wanted->sizes[chosen[i]]);
  }
  assert_true(missing <= sizeof seen * 8);
  for (size_t r = 0; r < rows->tests.count; r++) {
    size_t number = 0;
    bool inside = true, moves = false;
    for (size_t i = 0; i < count; i++) {
      cell symbol = rows->tests.items[r].cells[chosen[i]];
      number = number * wanted->sizes[chosen[i]] + symbol;
      inside &= symbol < wanted->sizes[chosen[i]];
      moves |= symbol < fixed;
    }
    if (inside && moves && !bit_get(seen, number)) {
      bit_set(seen, number);
      missing--;
    }
  }
  return missing - exempt;
}

static void assert_complete(const shape *wanted, const suite *rows, size_t fixed) {
  size_t chosen[MOST_COLUMNS];
  assert_int_equal(count_missing(wanted, rows, fixed, chosen, 0), 0);
}

static void every_field_keeps_the_laws(void **state) {
  harness *bench = *state;
  for (size_t order = 2; order <= 81; order = galois_order_from(order + 1)) {
    galois field;
    assert_ok(galois_open(bench->arena, order, &field));
    for (size_t a = 0; a < order; a++) {
      assert_int_equal(galois_add(&field, a, field.negatives[a]), 0);
      assert_int_equal(galois_multiply(&field, a, field.inverses[a]), a != 0);
      for (size_t b = 0, c = a * 7 % order; b < order; b++, c = (c + 3) % order)
        assert_int_equal(
            galois_multiply(&field, a, galois_add(&field, b, c)),
            galois_add(&field, galois_multiply(&field, a, b), galois_multiply(&field, a, c)));
    }
  }
}

static size_t formula_rows(harness *bench, const shape *wanted) {
  suite rows = {bench->arena, .width = wanted->columns};
  assert_ok(algebra_by_formula(wanted, 5000, &rows));
  if (rows.tests.count)
    assert_complete(wanted, &rows, SIZE_MAX);
  return rows.tests.count;
}

static void every_formula_covers_its_shape(void **state) {
  harness *bench = *state;
  for (size_t symbols = 2; symbols <= 8; symbols++)
    for (size_t strength = 2; strength <= 4; strength++)
      for (size_t columns = strength + 1; columns <= (strength == 2 ? 40 : 7 + symbols / 2);
           columns++) {
        shape wanted = uniform_shape(bench, strength, columns, symbols);
        assert_true(formula_rows(bench, &wanted) || strength > 2);
      }
}

static void inflated_arrays_cover_the_widest_columns_in_the_fewest_rows(void **state) {
  harness *bench = *state;
  const size_t sizes[] = {12, 10, 9, 8, 7, 7, 6, 5, 4, 3, 2, 2};
  for (size_t strength = 2; strength <= 3; strength++)
    for (size_t first = 0; first + strength + 2 <= COUNT_OF(sizes); first++) {
      shape wanted = {strength, COUNT_OF(sizes) - first, sizes + first};
      size_t orders[] = {ZERO_SUM, inflation_field(&wanted)};
      for (size_t i = 0; i < COUNT_OF(orders); i++) {
        suite rows = {.arena = bench->arena};
        assert_ok(algebra_inflated(&wanted, orders[i], &rows));
        assert_int_equal(rows.tests.count, inflated_rows(&wanted, orders[i]));
        assert_complete(&(shape){strength, rows.width, wanted.sizes}, &rows, SIZE_MAX);
      }
    }
  shape wanted = {3, COUNT_OF(sizes), sizes};
  assert_int_equal(inflation_field(&wanted), 9);
  assert_int_equal(inflated_rows(&wanted, 9), 12 * 10 * 9);
}

static void formulas_reach_the_known_sizes(void **state) {
  harness *bench = *state;
  static const size_t known[][4] = {/* strength, columns, symbols, rows */
                                    {2, 35, 2, 8},  {2, 36, 2, 9},  {2, 10, 9, 81},
                                    {2, 12, 3, 15}, {2, 30, 5, 45}, {3, 10, 8, 512}};
  for (size_t i = 0; i < COUNT_OF(known); i++) {
    shape wanted = uniform_shape(bench, known[i][0], known[i][1], known[i][2]);
    assert_int_equal(formula_rows(bench, &wanted), known[i][3]);
  }
}

typedef cm_status recipe_lister(arena *, const shape *, size_t, construction_list *);

/* Tries each construction that is not too hard, and returns the fewest rows that any has given. */
static size_t cook_all(harness *bench, recipe_lister *list, shape wanted, size_t most) {
  construction_list constructions = {0};
  size_t fewest = SIZE_MAX;
  assert_ok(list(bench->arena, &wanted, most + 1, &constructions));
  for (size_t i = 0; i < constructions.count; i++) {
    const construction *each = &constructions.items[i];
    suite rows = {bench->arena, .width = wanted.columns};
    construction_attempt run = {&wanted, bench->arena, rng_stream(1, i), .allowed = 2000000,
                                .made = &rows};
    if (each->hardness < 0.7)
      assert_ok(each->build(each, &run));
    if (!rows.tests.count)
      continue;
    assert_true(rows.tests.count <= each->rows);
    assert_complete(&wanted, &rows, each->cycle ? each->order : SIZE_MAX);
    fewest = MIN(fewest, rows.tests.count);
  }
  return fewest;
}

static void hash_families_cover_their_shape(void **state) {
  harness *bench = *state;
  assert_int_equal(cook_all(bench, list_hash_families, uniform_shape(bench, 3, 12, 4), 130), 124);
  assert_true(cook_all(bench, list_hash_families, uniform_shape(bench, 4, 9, 3), 250) <= 161);
  assert_true(cook_all(bench, list_hash_families, uniform_shape(bench, 3, 14, 6), 700) <= 679);
}

static void starters_cover_all_but_the_fixed_symbols(void **state) {
  harness *bench = *state;
  assert_true(cook_all(bench, list_starters, uniform_shape(bench, 2, 9, 6), 60) <= 50);
  assert_true(cook_all(bench, list_starters, uniform_shape(bench, 3, 7, 3), 60) <= 45);
}

static void cyclotomy_finds_its_known_primes(void **state) {
  harness *bench = *state;
  assert_int_equal(cook_all(bench, list_cyclotomies, uniform_shape(bench, 4, 36, 2), 80), 67);
  assert_int_equal(cook_all(bench, list_cyclotomies, uniform_shape(bench, 5, 22, 2), 140), 134);
}

static void permutations_take_the_affine_maps(void **state) {
  harness *bench = *state;
  buffer text = {.arena = bench->arena};
  for (int a = 0; a < 5; a++)
    buffer_format(&text, "P%d: 1, 2, 3, 4, 5\n", a);
  for (int a = 0; a < 5; a++)
    for (int b = 0; b < a; b++)
      buffer_format(&text, "[P%d] <> [P%d];\n", a, b);
  assert_ok(harness_load(bench, "m.pict", buffer_string(&text)));
  suite rows = harness_suite(bench, "");
  assert_int_equal(rows.tests.count, 20);
  assert_true(rows.minimal);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      HARNESS_TEST(every_field_keeps_the_laws),
      HARNESS_TEST(every_formula_covers_its_shape),
      HARNESS_TEST(inflated_arrays_cover_the_widest_columns_in_the_fewest_rows),
      HARNESS_TEST(formulas_reach_the_known_sizes),
      HARNESS_TEST(hash_families_cover_their_shape),
      HARNESS_TEST(starters_cover_all_but_the_fixed_symbols),
      HARNESS_TEST(cyclotomy_finds_its_known_primes),
      HARNESS_TEST(permutations_take_the_affine_maps),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
