/* Exact numbers: fractions of 128-bit integers, which hold any decimal of 38 digits. They are
   brought to lowest terms only when they would not fit otherwise, so compare them by function. */
#pragma once

#include "base/int128.h"
#include "base/text.h"

/* The denominator is positive, or 0 in the two failures. A failure passes through all arithmetic,
   so a caller checks once. */
typedef struct rational {
  int128 numerator, denominator;
} rational;

#define RATIONAL_UNDEFINED ((rational){0, 0}) /* a division by zero */
#define RATIONAL_OVERFLOW ((rational){1, 0})

enum { RATIONAL_DIGITS = 38 };

static inline rational rational_of(int128 whole) { return (rational){whole, 1}; }
static inline bool rational_failed(rational number) { return number.denominator == 0; }
static inline bool rational_overflowed(rational number) {
  return rational_failed(number) && number.numerator;
}
static inline rational rational_negate(rational number) {
  return (rational){-number.numerator, number.denominator};
}

/* The exponent is at most RATIONAL_DIGITS. */
int128 power_of_ten(unsigned exponent);

/* steps * 10^-decimals. */
static inline rational rational_from_steps(int128 steps, unsigned decimals) {
  return (rational){steps, power_of_ten(decimals)};
}

rational rational_reduce(rational number);
rational rational_add(rational a, rational b);
rational rational_subtract(rational a, rational b);
rational rational_multiply(rational a, rational b);
rational rational_divide(rational a, rational b);
rational rational_floor(rational number);

/* To this many decimal places, halves away from zero. The numerator is then in those steps. */
rational rational_round(rational number, unsigned decimals);

/* Negative, zero or positive. Neither may be a failure. */
int rational_compare_large(rational a, rational b);

static inline int rational_compare(rational a, rational b) {
  if (!fits_int64(a.numerator) || !fits_int64(a.denominator) || !fits_int64(b.numerator) ||
      !fits_int64(b.denominator))
    return rational_compare_large(a, b);
  int128 left = (int128)(int64_t)a.numerator * (int64_t)b.denominator;
  int128 right = (int128)(int64_t)b.numerator * (int64_t)a.denominator;
  return (left > right) - (left < right);
}

/* Reads a sign, digits, a fraction and an exponent: "-12.50", ".5", "2.0E+02". The denominator is
   10 to the decimal places as typed. RATIONAL_UNDEFINED if the text is no number, and
   RATIONAL_OVERFLOW if it has too many digits. */
rational rational_from_text(slice text);

/* The decimal places that write the number exactly; above RATIONAL_DIGITS if none do. */
unsigned rational_decimals(rational number);

typedef struct decimal_text {
  char text[2 * RATIONAL_DIGITS + 6];
} decimal_text;

/* With exactly this many places, at most RATIONAL_DIGITS, and rounded as above. It must not be a
   failure. For use within one expression. */
decimal_text rational_text(rational number, unsigned decimals);
