#include "tests/support/harness.h"

#include <gmp.h>

#include "base/random.h"
#include "model/date.h"
#include "model/decimal128.h"
#include "model/feel_functions.h"

static rational number(const char *text) { return rational_from_text(slice_of(text)); }

static void assert_number(rational found, const char *expected) {
  if (rational_failed(found))
    assert_string_equal(rational_overflowed(found) ? "overflow" : "null", expected);
  else
    assert_string_equal(rational_text(found, rational_decimals(found)).text, expected);
}

static void set_exact(mpq_t exact, rational value) {
  mpz_set_str(mpq_numref(exact), rational_text(rational_of(value.numerator), 0).text, 10);
  mpz_set_str(mpq_denref(exact), rational_text(rational_of(value.denominator), 0).text, 10);
  mpq_canonicalize(exact);
}

/* Scales by tens until 34 digits stand before the point, or 38 places are used up. */
static void round_slowly(mpq_t exact) {
  mpq_t scale, ten, bound, scaled;
  mpq_inits(scale, ten, bound, scaled, NULL);
  set_exact(scale, rational_of(power_of_ten(RATIONAL_DIGITS)));
  set_exact(ten, rational_of(10));
  set_exact(bound, rational_of(power_of_ten(34)));
  for (;; mpq_div(scale, scale, ten)) {
    mpq_mul(scaled, exact, scale);
    mpq_abs(scaled, scaled);
    if (mpq_cmp(scaled, bound) < 0)
      break;
  }
  mpz_ptr whole = mpq_numref(bound), rest = mpq_numref(ten);
  mpz_fdiv_qr(whole, rest, mpq_numref(scaled), mpq_denref(scaled));
  mpz_mul_2exp(rest, rest, 1);
  int order = mpz_cmp(rest, mpq_denref(scaled));
  mpz_add_ui(whole, whole, order > 0 || (order == 0 && mpz_odd_p(whole)));
  mpz_mul_si(whole, whole, mpq_sgn(exact));
  mpq_div(exact, bound, scale);
  mpq_clears(scale, ten, bound, scaled, NULL);
}

static rational random_decimal(rng *random) {
  unsigned digits = 1 + rng_below(random, rng_below(random, 2) ? 34 : 3);
  int128 steps = 1 + rng_below(random, 9);
  for (unsigned i = 1; i < digits; i++)
    steps = 10 * steps + rng_below(random, 10);
  unsigned least = digits > 8 ? digits - 8 : 0;
  return rational_from_steps(rng_below(random, 2) ? steps : -steps, least + rng_below(random, 9));
}

static void arithmetic_agrees_with_rounding_exact_fractions(void **state) {
  (void)state;
  static void (*const twins[])(mpq_ptr, mpq_srcptr, mpq_srcptr) = {mpq_add, mpq_sub, mpq_mul,
                                                                   mpq_div};
  rng random = rng_stream(1, 0);
  mpq_t expected, other;
  mpq_inits(expected, other, NULL);
  for (unsigned i = 0; i < 20000; i++) {
    rational a = random_decimal(&random), b = random_decimal(&random);
    set_exact(expected, a);
    set_exact(other, b);
    twins[i % 4](expected, expected, other);
    round_slowly(expected);
    rational found = decimal128_apply(TERM_ADD + i % 4, a, b);
    assert_false(rational_failed(found));
    set_exact(other, found);
    assert_true(mpq_equal(expected, other));
  }
  mpq_clears(expected, other, NULL);
}

static void numbers_out_of_range_fail_and_are_never_null(void **state) {
  (void)state;
  assert_number(decimal128_apply(TERM_DIVIDE, number("1"), number("0")), "null");
  assert_number(decimal128_apply(TERM_MULTIPLY, number("1e20"), number("1e18")), "overflow");
  assert_number(decimal128_apply(TERM_ADD, RATIONAL_UNDEFINED, RATIONAL_OVERFLOW), "overflow");
  assert_number(decimal128_power(number("10"), number("1e30")), "overflow");
  assert_number(decimal128_power(number("10"), number("-60")), "overflow");
}

/* The long ones are from Python's decimal module, at a precision of 34. */
static void powers_and_logarithms_have_all_their_digits(void **state) {
  (void)state;
  static const char *const powers[][3] = {
      {"2", "10", "1024"},
      {"-0.5", "-3", "-8"},
      {"10", "-5", "0.00001"},
      {"16", "0.5", "4"},
      {"0", "0", "1"},
      {"0", "-1", "null"},
      {"-8", "0.5", "null"},
      {"2", "0.5", "1.414213562373095048801688724209698"},
      {"1.003125", "-360", "0.3252224591723127419700637978073457"}};
  for (size_t i = 0; i < COUNT_OF(powers); i++)
    assert_number(decimal128_power(number(powers[i][0]), number(powers[i][1])), powers[i][2]);
  assert_number(decimal128_exp(number("1")), "2.718281828459045235360287471352662");
  assert_number(decimal128_log(number("0.001")), "-6.907755278982137052053974364053093");
  assert_number(decimal128_log(number("1")), "0");
  assert_number(decimal128_log(number("0")), "null");
}

static rational day(const char *text) {
  int64_t read;
  assert_true(date_from_text(slice_of(text), &read));
  return rational_of(read);
}

static void months_end_where_the_calendar_does(void **state) {
  (void)state;
  assert_true(values_equal(feel_add_months((rational[]){day("2024-01-31"), number("1")}, 2),
                           day("2024-02-29")));
  assert_true(values_equal(feel_add_months((rational[]){day("2024-02-29"), number("-12")}, 2),
                           day("2023-02-28")));
  assert_number(feel_add_months((rational[]){day("9999-12-01"), number("1")}, 2), "null");
  assert_number(feel_months_between((rational[]){day("2000-03-15"), day("2018-03-14")}, 2), "215");
  assert_number(feel_months_between((rational[]){day("2018-03-14"), day("2000-03-15")}, 2), "-215");
  assert_number(feel_day_of_year((rational[]){day("2024-12-31")}, 1), "366");
  assert_number(feel_date((rational[]){number("2023"), number("2"), number("29")}, 3), "null");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(arithmetic_agrees_with_rounding_exact_fractions),
      cmocka_unit_test(numbers_out_of_range_fail_and_are_never_null),
      cmocka_unit_test(powers_and_logarithms_have_all_their_digits),
      cmocka_unit_test(months_end_where_the_calendar_does)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
