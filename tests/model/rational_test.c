/* Exact numbers beside GMP's fractions, and dates beside a calendar that is walked day by day. */
#include <gmp.h>
#include <stdio.h>

#include "base/random.h"
#include "model/date.h"
#include "model/rational.h"
#include "tests/support/harness.h"

static int128 random_whole(rng *random, unsigned bits) {
  uint128 all = (uint128)rng_next(random) << 64 | rng_next(random);
  return (int128)(all >> (127 - rng_below(random, bits)));
}

static rational random_rational(rng *random, unsigned bits) {
  int128 numerator = random_whole(random, bits);
  return (rational){rng_below(random, 2) ? numerator : -numerator, random_whole(random, bits) | 1};
}

static void set_twin(mpq_t twin, rational number) {
  mpz_set_str(mpq_numref(twin), rational_text(rational_of(number.numerator), 0).text, 10);
  mpz_set_str(mpq_denref(twin), rational_text(rational_of(number.denominator), 0).text, 10);
  mpq_canonicalize(twin);
}

static int sign_of(int order) { return (order > 0) - (order < 0); }

static void arithmetic_is_exact_or_says_that_it_overflows(void **state) {
  (void)state;
  rational (*const ours[])(rational, rational) = {rational_add, rational_subtract,
                                                  rational_multiply, rational_divide};
  void (*const twins[])(mpq_ptr, mpq_srcptr, mpq_srcptr) = {mpq_add, mpq_sub, mpq_mul, mpq_div};
  rng random = rng_stream(1, 0);
  mpq_t x, y, wanted, got;
  mpq_inits(x, y, wanted, got, NULL);
  for (size_t round = 0; round < 20000; round++) {
    unsigned bits = round % 8 < 4 ? 62 : 127;
    rational a = random_rational(&random, bits), b = random_rational(&random, bits);
    rational result = ours[round % 4](a, b);
    set_twin(x, a);
    set_twin(y, b);
    assert_int_equal(sign_of(rational_compare(a, b)), sign_of(mpq_cmp(x, y)));
    if (rational_failed(result)) {
      assert_true(rational_overflowed(result) ? bits > 62 : b.numerator == 0);
      continue;
    }
    twins[round % 4](wanted, x, y);
    set_twin(got, result);
    assert_true(mpq_equal(wanted, got));
  }
  mpq_clears(x, y, wanted, got, NULL);
}

static void close_fractions_of_large_terms_are_told_apart(void **state) {
  (void)state;
  int128 large = power_of_ten(37);
  rational a = {large + 1, large}, b = {large + 2, large + 1};
  assert_true(rational_compare(a, b) > 0);
  assert_true(rational_compare(rational_negate(a), rational_negate(b)) < 0);
  assert_int_equal(rational_compare(a, (rational){3 * large + 3, 3 * large}), 0);
}

static rational read_number(const char *text) { return rational_from_text(slice_of(text)); }

static void halves_round_away_from_zero(void **state) {
  (void)state;
  const char *const cases[][2] = {{"0.005", "0.01"},  {"-0.005", "-0.01"}, {"0.0049", "0.00"},
                                  {"-0.004", "0.00"}, {"9.995", "10.00"},  {"2.0E+02", "200.00"},
                                  {".5", "0.50"},     {"+1e-1", "0.10"}};
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    rational number = read_number(cases[i][0]);
    assert_string_equal(rational_text(number, 2).text, cases[i][1]);
    assert_int_equal(rational_compare(rational_round(number, 2), read_number(cases[i][1])), 0);
  }
  rational two_thirds = {2 * power_of_ten(37), 3 * power_of_ten(37)};
  assert_string_equal(rational_text(two_thirds, 20).text, "0.66666666666666666667");
  assert_true(rational_decimals(two_thirds) > RATIONAL_DIGITS);
  assert_int_equal(rational_decimals(read_number("1.2500")), 2);
}

static void text_that_is_no_number_or_too_long_fails(void **state) {
  (void)state;
  const char *const others[] = {"", "-", ".", "1e", "1.2.3", "1 ", "+-1", "0x10"};
  for (size_t i = 0; i < COUNT_OF(others); i++)
    assert_true(rational_failed(read_number(others[i])) &&
                !rational_overflowed(read_number(others[i])));
  assert_true(rational_overflowed(read_number("1e39")));
  assert_true(rational_overflowed(read_number("9999999999999999999999999999999999999999")));
}

static void each_day_of_the_calendar_follows_the_last(void **state) {
  (void)state;
  int64_t expected = -25567, day;
  for (int year = 1900; year <= 2100; year++)
    for (int month = 1; month <= 12; month++)
      for (int number = 1; number <= 31; number++) {
        bool leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
        int length = month == 2 ? 28 + leap : 30 + (month + month / 8) % 2;
        char text[40];
        snprintf(text, sizeof text, "%d-%02d-%02d", year, month, number);
        assert_int_equal(date_from_text(slice_of(text), &day), number <= length);
        if (number <= length) {
          assert_int_equal(day, expected++);
          assert_string_equal(date_text(day).text, text);
        }
      }
  assert_string_equal(date_text(FIRST_DAY).text, "0001-01-01");
  assert_string_equal(date_text(LAST_DAY).text, "9999-12-31");
  assert_false(date_from_text(slice_of("0000-12-31"), &day));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(arithmetic_is_exact_or_says_that_it_overflows),
      cmocka_unit_test(close_fractions_of_large_terms_are_told_apart),
      cmocka_unit_test(halves_round_away_from_zero),
      cmocka_unit_test(text_that_is_no_number_or_too_long_fails),
      cmocka_unit_test(each_day_of_the_calendar_follows_the_last),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
