#include "model/decimal128.h"

#include <assert.h>
#include <gmp.h>

enum {
  PRECISION = 34,
  WIDE_LIMBS = 14,
  FRACTION_BITS = 256,  /* of a fixed-point number */
  LARGEST_EXPONENT = 89 /* e to this is past 10^38 */
};

/* ---- Natural numbers on the stack ---- */

typedef struct wide_natural {
  mp_size_t size; /* the highest limb is not 0 */
  mp_limb_t limbs[WIDE_LIMBS];
} wide_natural;

static inline wide_natural trimmed(wide_natural number, mp_size_t size) {
  assert(size <= WIDE_LIMBS);
  for (number.size = size; number.size && !number.limbs[number.size - 1];)
    number.size--;
  return number;
}

static inline wide_natural magnitude(int128 number) {
  uint128 size = (uint128)int128_abs(number);
  return trimmed((wide_natural){.limbs = {(mp_limb_t)size, (mp_limb_t)(size >> 64)}}, 2);
}

static wide_natural power_of_two(size_t exponent) {
  wide_natural power = {.size = (mp_size_t)(exponent / 64 + 1)};
  power.limbs[exponent / 64] = (mp_limb_t)1 << exponent % 64;
  return power;
}

static int order_of(wide_natural a, wide_natural b) {
  return a.size != b.size ? (int)(a.size - b.size) : mpn_cmp(a.limbs, b.limbs, a.size);
}

static wide_natural plus(wide_natural a, wide_natural b) {
  mp_size_t size = MAX(a.size, b.size) + 1;
  mpn_add_n(a.limbs, a.limbs, b.limbs, size);
  return trimmed(a, size);
}

static wide_natural distance(wide_natural a, wide_natural b) {
  bool rising = order_of(a, b) < 0;
  mpn_sub_n(a.limbs, rising ? b.limbs : a.limbs, rising ? a.limbs : b.limbs, WIDE_LIMBS);
  return trimmed(a, WIDE_LIMBS);
}

static wide_natural times(wide_natural a, wide_natural b) {
  if (a.size < b.size)
    return times(b, a);
  assert(a.size + b.size <= WIDE_LIMBS);
  wide_natural product = {0};
  if (b.size)
    mpn_mul(product.limbs, a.limbs, a.size, b.limbs, b.size);
  return trimmed(product, a.size + b.size);
}

/* Rounds down. `rest` may be NULL. */
static wide_natural over(wide_natural a, wide_natural b, wide_natural *rest) {
  wide_natural quotient = {0}, left = {0};
  if (a.size >= b.size)
    mpn_tdiv_qr(quotient.limbs, left.limbs, 0, a.limbs, a.size, b.limbs, b.size);
  if (rest)
    *rest = a.size >= b.size ? trimmed(left, b.size) : a;
  return trimmed(quotient, a.size);
}

static int128 narrowed(wide_natural number) {
  return (int128)((uint128)number.limbs[1] << 64 | number.limbs[0]);
}

/* ---- Rounding ---- */

static int digits_of(int128 number) {
  int digits = 1;
  for (int128 power = 10; digits < RATIONAL_DIGITS && power <= number; digits++)
    power *= 10;
  return number ? digits : 0;
}

static wide_natural shifted(wide_natural number, int places) {
  return places > 0 ? times(number, magnitude(power_of_ten((unsigned)places))) : number;
}

static rational without_trailing_zeros(int128 steps, unsigned places) {
  for (unsigned zeros = 32; zeros; zeros /= 2)
    if (zeros <= places && steps % power_of_ten(zeros) == 0) {
      steps /= power_of_ten(zeros);
      places -= zeros;
    }
  return rational_from_steps(steps, places);
}

static rational rounded_ratio(bool negative, wide_natural dividend, wide_natural divisor) {
  wide_natural whole = over(dividend, divisor, NULL), rest;
  if (order_of(whole, magnitude(power_of_ten(RATIONAL_DIGITS))) >= 0)
    return RATIONAL_OVERFLOW;
  int exponent = digits_of(narrowed(whole)); /* the ratio is below 10 to this */
  if (!whole.size)
    exponent = digits_of(narrowed(over(shifted(dividend, RATIONAL_DIGITS), divisor, NULL))) -
               RATIONAL_DIGITS;
  int places = MIN(PRECISION - exponent, RATIONAL_DIGITS);
  divisor = shifted(divisor, -places);
  int128 steps = narrowed(over(shifted(dividend, places), divisor, &rest));
  int beyond_half = order_of(plus(rest, rest), divisor);
  steps += beyond_half > 0 || (beyond_half == 0 && steps % 2);
  steps = negative ? -steps : steps;
  return places < 0 ? rational_of(steps * power_of_ten((unsigned)-places))
                    : without_trailing_zeros(steps, (unsigned)places);
}

static bool is_short(rational number) {
  return fits_int64(number.numerator) && fits_int64(number.denominator);
}

rational decimal128_apply(term_op op, rational a, rational b) {
  if (rational_failed(a) || rational_failed(b) || (op == TERM_DIVIDE && !b.numerator))
    return rational_overflowed(a) || rational_overflowed(b) ? RATIONAL_OVERFLOW
                                                            : RATIONAL_UNDEFINED;
  b = op == TERM_SUBTRACT ? rational_negate(b) : b;
  if (op != TERM_DIVIDE && is_short(a) && is_short(b)) {
    const int128 root = 100000000000000000; /* of 10^PRECISION */
    rational exact = op == TERM_MULTIPLY ? rational_multiply(a, b) : rational_add(a, b);
    if (int128_abs(exact.numerator) < root * root)
      return exact;
  }
  bool signs_differ = (a.numerator < 0) != (b.numerator < 0);
  wide_natural common = times(magnitude(a.denominator), magnitude(b.denominator));
  if (op == TERM_MULTIPLY)
    return rounded_ratio(signs_differ, times(magnitude(a.numerator), magnitude(b.numerator)),
                         common);
  wide_natural left = times(magnitude(a.numerator), magnitude(b.denominator));
  wide_natural right = times(magnitude(b.numerator), magnitude(a.denominator));
  if (op == TERM_DIVIDE)
    return rounded_ratio(signs_differ, left, right);
  return rounded_ratio((order_of(left, right) < 0 ? b : a).numerator < 0,
                       signs_differ ? distance(left, right) : plus(left, right), common);
}

/* ---- Series, in fixed point with twice the digits that are kept ---- */

static wide_natural fixed_one(void) { return power_of_two(FRACTION_BITS); }

static wide_natural fixed_times(wide_natural a, wide_natural b) {
  enum { FRACTION_LIMBS = FRACTION_BITS / 64 };
  wide_natural product = times(a, b), kept = {.size = MAX(product.size - FRACTION_LIMBS, 0)};
  memcpy(kept.limbs, product.limbs + FRACTION_LIMBS, (size_t)kept.size * sizeof *kept.limbs);
  return kept;
}

/* ln(a / b) = 2 artanh((a - b) / (a + b)), which converges well for b <= a <= 2b. */
static wide_natural log_series(wide_natural a, wide_natural b) {
  wide_natural power = over(times(distance(a, b), fixed_one()), plus(a, b), NULL), sum = {0};
  wide_natural square = fixed_times(power, power);
  for (int odd = 1; power.size; odd += 2, power = fixed_times(power, square))
    sum = plus(sum, over(power, magnitude(odd), NULL));
  return plus(sum, sum);
}

/* The magnitude of the logarithm of the number's magnitude, which must not be 0. */
static wide_natural fixed_log(rational number) {
  int128 size = int128_abs(number.numerator);
  int128 larger = MAX(size, number.denominator), smaller = MIN(size, number.denominator);
  int doublings = 0;
  for (; smaller <= larger / 2; doublings++)
    smaller *= 2;
  wide_natural log = log_series(magnitude(larger), magnitude(smaller));
  return doublings ? plus(log, times(magnitude(doublings), log_series(magnitude(2), magnitude(1))))
                   : log;
}

/* A growth of at least 1, or its reciprocal, which must keep 20 digits within the places. */
static rational rounded_growth(bool negative, wide_natural growth, bool reciprocal) {
  enum { MOST_RECIPROCAL_BITS = 60 };
  if (!reciprocal)
    return rounded_ratio(negative, growth, fixed_one());
  return order_of(growth, power_of_two(FRACTION_BITS + MOST_RECIPROCAL_BITS)) > 0
             ? RATIONAL_OVERFLOW
             : rounded_ratio(negative, fixed_one(), growth);
}

/* By repeated squaring, from the highest bit. */
static rational rounded_power(bool negative, rational base, uint64_t exponent, bool reciprocal) {
  int128 size = int128_abs(base.numerator);
  wide_natural factor = over(times(magnitude(MAX(size, base.denominator)), fixed_one()),
                             magnitude(MIN(size, base.denominator)), NULL);
  wide_natural growth = factor;
  for (int bit = 62 - __builtin_clzll(exponent); bit >= 0; bit--) {
    if (growth.size > FRACTION_BITS / 64 + 1)
      return RATIONAL_OVERFLOW;
    growth = fixed_times(growth, growth);
    if (exponent >> bit & 1)
      growth = fixed_times(growth, factor);
  }
  return rounded_growth(negative, growth, reciprocal);
}

/* e^x is (e^(x / 2^k))^(2^k), whose Taylor series is short. */
static rational rounded_exp(bool negative, wide_natural exponent, bool reciprocal) {
  enum { HALVINGS = 16 };
  if (order_of(exponent, times(magnitude(LARGEST_EXPONENT), fixed_one())) > 0)
    return RATIONAL_OVERFLOW;
  wide_natural sum = {0}, summand = fixed_one();
  for (int i = 1; summand.size; i++) {
    sum = plus(sum, summand);
    summand = over(fixed_times(summand, exponent), magnitude(i << HALVINGS), NULL);
  }
  for (int i = 0; i < HALVINGS; i++)
    sum = fixed_times(sum, sum);
  return rounded_growth(negative, sum, reciprocal);
}

static wide_natural scaled(wide_natural fixed, rational factor) {
  return over(times(fixed, magnitude(factor.numerator)), magnitude(factor.denominator), NULL);
}

rational decimal128_power(rational base, rational exponent) {
  if (rational_failed(base) || rational_failed(exponent))
    return decimal128_apply(TERM_MULTIPLY, base, exponent);
  if (!base.numerator)
    return exponent.numerator < 0 ? RATIONAL_UNDEFINED : rational_of(!exponent.numerator);
  int128 whole = int128_abs(exponent.numerator / exponent.denominator);
  bool is_whole = exponent.numerator % exponent.denominator == 0;
  bool negative = base.numerator < 0 && whole % 2;
  bool reciprocal = (int128_abs(base.numerator) < base.denominator) != (exponent.numerator < 0);
  if (is_whole && whole && fits_int64(whole))
    return rounded_power(negative, base, (uint64_t)whole, reciprocal);
  return base.numerator < 0 && !is_whole
             ? RATIONAL_UNDEFINED
             : rounded_exp(negative, scaled(fixed_log(base), exponent), reciprocal);
}

rational decimal128_exp(rational exponent) {
  return rational_failed(exponent)
             ? exponent
             : rounded_exp(false, scaled(fixed_one(), exponent), exponent.numerator < 0);
}

rational decimal128_log(rational number) {
  if (rational_failed(number) || number.numerator <= 0)
    return rational_failed(number) ? number : RATIONAL_UNDEFINED;
  return rounded_ratio(number.numerator < number.denominator, fixed_log(number), fixed_one());
}
