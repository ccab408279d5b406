/* `combine` for instruction sets whose logic takes two operands. The including file defines
   TARGET, its function attribute, and `vector`, any type that has C's bitwise operators. */
#pragma once

#include "simd/sets.h"

#define FOLDED static inline __attribute__((always_inline)) TARGET

/* A function of two bits, as the low half of a truth table. */
FOLDED vector apply_two(unsigned function, vector b, vector c) {
  vector zero = {0}, negation = function & 1 ? ~zero : zero;
  switch ((function & 1 ? ~function : function) & 0xf) {
  case 0xf & (TRUTH_B & TRUTH_C):
    return negation ^ (b & c);
  case 0xf & (TRUTH_B & ~TRUTH_C):
    return negation ^ (b & ~c);
  case 0xf & (~TRUTH_B & TRUTH_C):
    return negation ^ (~b & c);
  case 0xf & (TRUTH_B | TRUTH_C):
    return negation ^ (b | c);
  case 0xf & (TRUTH_B ^ TRUTH_C):
    return negation ^ (b ^ c);
  case 0xf & TRUTH_B:
    return negation ^ b;
  case 0xf & TRUTH_C:
    return negation ^ c;
  default:
    return negation;
  }
}

/* Davio's expansion. The function is a constant, so this folds to a few instructions. */
FOLDED vector apply_three(unsigned function, vector a, vector b, vector c) {
  return apply_two(function, b, c) ^ (a & apply_two(function ^ (function >> 4), b, c));
}

FOLDED void combine_by(unsigned function, uint64_t *out, const uint64_t *a, const uint64_t *b,
                       const uint64_t *c, size_t words) {
  enum { VECTOR_WORDS = sizeof(vector) / sizeof(uint64_t) };
  for (size_t at = 0; at < words; at += 2 * VECTOR_WORDS) {
    const vector *x = (const vector *)(a + at), *y = (const vector *)(b + at);
    const vector *z = (const vector *)(c + at);
    vector first = apply_three(function, x[0], y[0], z[0]);
    vector second = apply_three(function, x[1], y[1], z[1]);
    ((vector *)(out + at))[0] = first;
    ((vector *)(out + at))[1] = second;
  }
}

#define COMBINE_CASE(function)                 \
  case function:                               \
    combine_by(function, out, a, b, c, words); \
    break;

static TARGET void combine(truth function, uint64_t *out, const uint64_t *a, const uint64_t *b,
                           const uint64_t *c, size_t words) {
  switch (function) { EACH_TRUTH(COMBINE_CASE) }
}
