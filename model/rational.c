#include "model/rational.h"

#include <assert.h>

int128 power_of_ten(unsigned exponent) {
  assert(exponent <= RATIONAL_DIGITS);
  int128 power = 1;
  while (exponent--)
    power *= 10;
  return power;
}

rational rational_reduce(rational number) {
  if (number.denominator <= 1)
    return number;
  int128 common = greatest_common_divisor(number.numerator, number.denominator);
  return (rational){floor_divide(number.numerator, common),
                    floor_divide(number.denominator, common)};
}

static bool try_add(rational a, rational b, rational *sum) {
  int128 common = a.denominator == b.denominator ? a.denominator
                  : a.denominator == 1 || b.denominator == 1
                      ? 1
                      : greatest_common_divisor(a.denominator, b.denominator);
  int128 times_a = floor_divide(b.denominator, common), left;
  int128 times_b = floor_divide(a.denominator, common), right;
  return int128_multiply(a.numerator, times_a, &left) &&
         int128_multiply(b.numerator, times_b, &right) &&
         int128_add(left, right, &sum->numerator) &&
         int128_multiply(a.denominator, times_a, &sum->denominator);
}

rational rational_add(rational a, rational b) {
  if (rational_failed(a) || rational_failed(b))
    return rational_failed(a) ? a : b;
  rational sum = a;
  if (a.denominator == b.denominator && int128_add(a.numerator, b.numerator, &sum.numerator))
    return sum;
  return try_add(a, b, &sum) || try_add(rational_reduce(a), rational_reduce(b), &sum)
             ? sum
             : RATIONAL_OVERFLOW;
}

rational rational_subtract(rational a, rational b) { return rational_add(a, rational_negate(b)); }

static bool try_multiply(rational a, rational b, rational *product) {
  return int128_multiply(a.numerator, b.numerator, &product->numerator) &&
         int128_multiply(a.denominator, b.denominator, &product->denominator);
}

rational rational_multiply(rational a, rational b) {
  if (rational_failed(a) || rational_failed(b))
    return rational_failed(a) ? a : b;
  rational product;
  if (try_multiply(a, b, &product))
    return product;
  a = rational_reduce(a);
  b = rational_reduce(b);
  return try_multiply(rational_reduce((rational){a.numerator, b.denominator}),
                      rational_reduce((rational){b.numerator, a.denominator}), &product)
             ? product
             : RATIONAL_OVERFLOW;
}

rational rational_divide(rational a, rational b) {
  if (rational_failed(b))
    return rational_multiply(a, b);
  rational inverse = {b.numerator < 0 ? -b.denominator : b.denominator, int128_abs(b.numerator)};
  return rational_multiply(a, b.numerator ? inverse : RATIONAL_UNDEFINED);
}

rational rational_floor(rational number) {
  return rational_failed(number) ? number
                                 : rational_of(floor_divide(number.numerator, number.denominator));
}

/* The next digit of rest / divisor, a proper fraction. Ten times the rest may not fit. */
static int next_digit(uint128 *rest, uint128 divisor) {
  uint128 tenfold = 0;
  int digit = 0;
  for (int i = 0; i < 10; i++) {
    tenfold += *rest;
    if (tenfold >= divisor) {
      tenfold -= divisor;
      digit++;
    }
  }
  *rest = tenfold;
  return digit;
}

/* The first decimal places of a proper fraction, rounded; they may carry to 10^decimals. */
static int128 rounded_places(int128 numerator, int128 denominator, unsigned decimals) {
  int128 places = 0, scaled;
  uint128 rest = (uint128)numerator;
  if (int128_multiply(numerator, power_of_ten(decimals), &scaled)) {
    places = floor_divide(scaled, denominator);
    rest = (uint128)(scaled - places * denominator);
  } else {
    while (decimals--)
      places = 10 * places + next_digit(&rest, (uint128)denominator);
  }
  return places + (2 * rest >= (uint128)denominator);
}

rational rational_round(rational number, unsigned decimals) {
  int128 scale = power_of_ten(decimals), steps;
  if (rational_failed(number) || number.denominator == scale)
    return number;
  int128 size = int128_abs(number.numerator), whole = floor_divide(size, number.denominator);
  int128 places = rounded_places(size - whole * number.denominator, number.denominator, decimals);
  if (!int128_multiply(whole, scale, &steps) || !int128_add(steps, places, &steps))
    return RATIONAL_OVERFLOW;
  return (rational){number.numerator < 0 ? -steps : steps, scale};
}

/* Where the cross products do not fit, compares the two as continued fractions. */
int rational_compare_large(rational a, rational b) {
  assert(!rational_failed(a) && !rational_failed(b));
  int128 left, right;
  for (int sign = 1;; sign = -sign) {
    if (int128_multiply(a.numerator, b.denominator, &left) &&
        int128_multiply(b.numerator, a.denominator, &right))
      return sign * ((left > right) - (left < right));
    left = a.numerator / a.denominator;
    right = b.numerator / b.denominator;
    if (left != right)
      return left > right ? sign : -sign;
    left = a.numerator % a.denominator;
    right = b.numerator % b.denominator;
    if (!left || !right || (left < 0) != (right < 0))
      return sign * ((left > right) - (left < right));
    a = (rational){left < 0 ? -a.denominator : a.denominator, int128_abs(left)};
    b = (rational){right < 0 ? -b.denominator : b.denominator, int128_abs(right)};
  }
}

static bool take(slice *text, char wanted) {
  bool found = text->size && *text->start == wanted;
  *text = (slice){text->start + found, text->size - found};
  return found;
}

/* Appends digits to the number, and returns how many. */
static size_t take_digits(slice *text, int128 *number, bool *fits) {
  size_t count = 0;
  for (; count < text->size && text->start[count] >= '0' && text->start[count] <= '9'; count++)
    *fits = *fits && int128_multiply(*number, 10, number) &&
            int128_add(*number, text->start[count] - '0', number);
  *text = (slice){text->start + count, text->size - count};
  return count;
}

static int take_sign(slice *text) { return !take(text, '+') && take(text, '-') ? -1 : 1; }

rational rational_from_text(slice text) {
  int128 digits = 0, exponent = 0;
  bool fits = true;
  int sign = take_sign(&text), exponent_sign = 1;
  size_t whole = take_digits(&text, &digits, &fits);
  size_t decimals = take(&text, '.') ? take_digits(&text, &digits, &fits) : 0;
  if (take(&text, 'e') || take(&text, 'E')) {
    exponent_sign = take_sign(&text);
    if (!take_digits(&text, &exponent, &fits))
      return RATIONAL_UNDEFINED;
  }
  if (text.size || whole + decimals == 0)
    return RATIONAL_UNDEFINED;
  if (!fits || !int128_add(exponent_sign * exponent, -(int128)decimals, &exponent) ||
      int128_abs(exponent) > RATIONAL_DIGITS)
    return RATIONAL_OVERFLOW;
  if (exponent <= 0)
    return rational_from_steps(sign * digits, (unsigned)-exponent);
  return rational_multiply(rational_of(sign * digits),
                           rational_of(power_of_ten((unsigned)exponent)));
}

unsigned rational_decimals(rational number) {
  assert(!rational_failed(number));
  int128 denominator = rational_reduce(number).denominator;
  unsigned decimals = 0;
  for (; denominator > 1 && decimals <= RATIONAL_DIGITS; decimals++)
    denominator /= greatest_common_divisor(denominator, 10);
  return decimals;
}

/* Writes backwards from `end`, and returns the first digit's place. */
static char *put_digits(char *end, int128 number, unsigned least) {
  for (unsigned count = 0; number || count < least; count++) {
    int128 rest = floor_divide(number, 10);
    *--end = (char)('0' + (number - 10 * rest));
    number = rest;
  }
  return end;
}

decimal_text rational_text(rational number, unsigned decimals) {
  assert(!rational_failed(number));
  int128 size = int128_abs(number.numerator), whole = floor_divide(size, number.denominator);
  int128 places = rounded_places(size - whole * number.denominator, number.denominator, decimals);
  if (places == power_of_ten(decimals)) {
    whole++;
    places = 0;
  }
  decimal_text written = {0};
  char *end = written.text + sizeof written.text - 1, *start = put_digits(end, places, decimals);
  if (decimals)
    *--start = '.';
  start = put_digits(start, whole, 1);
  if (number.numerator < 0 && (whole || places))
    *--start = '-';
  memmove(written.text, start, (size_t)(end - start) + 1);
  return written;
}
