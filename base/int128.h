/* Whole numbers of 128 bits, with arithmetic that tells when they do not suffice. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

__extension__ typedef __int128 int128;
__extension__ typedef unsigned __int128 uint128;

/* The range is symmetric, so that every number can be negated. */
#define INT128_MAX ((int128)(~(uint128)0 >> 1))

static inline bool fits_int64(int128 number) { return number == (int64_t)number; }
static inline int128 int128_abs(int128 number) { return number < 0 ? -number : number; }

/* These two return false where the result does not fit. */

static inline bool int128_add(int128 a, int128 b, int128 *sum) {
  return !__builtin_add_overflow(a, b, sum) && *sum >= -INT128_MAX;
}

static inline bool int128_multiply(int128 a, int128 b, int128 *product) {
  if (fits_int64(a) && fits_int64(b)) {
    *product = (int128)(int64_t)a * (int64_t)b;
    return true;
  }
  uint128 magnitude;
  bool fits = !__builtin_mul_overflow((uint128)int128_abs(a), (uint128)int128_abs(b), &magnitude) &&
              magnitude <= (uint128)INT128_MAX;
  *product = !fits ? 0 : (a < 0) == (b < 0) ? (int128)magnitude : -(int128)magnitude;
  return fits;
}

/* Rounds down. The divisor must be positive. */
static inline int128 floor_divide(int128 dividend, int128 divisor) {
  int128 quotient = fits_int64(dividend) && fits_int64(divisor)
                        ? (int64_t)dividend / (int64_t)divisor
                        : dividend / divisor;
  return quotient - (quotient * divisor > dividend);
}

static inline int128 ceiling_divide(int128 dividend, int128 divisor) {
  return -floor_divide(-dividend, divisor);
}

static inline int128 greatest_common_divisor(int128 a, int128 b) {
  for (a = int128_abs(a), b = int128_abs(b); b;) {
    int128 rest = a - floor_divide(a, b) * b;
    a = b;
    b = rest;
  }
  return a;
}
