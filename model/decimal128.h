/* The arithmetic of FEEL's numbers, which are IEEE 754's decimal128: each result is rounded to 34
   significant digits, halves to even. Operands and results are decimals of at most RATIONAL_DIGITS
   places, so a result from 10^38 on is RATIONAL_OVERFLOW. So is a power below 10^-18, which
   would keep too few digits. Failures pass through. */
#pragma once

#include "model/rational.h"
#include "model/term.h"

/* TERM_ADD, TERM_SUBTRACT, TERM_MULTIPLY or TERM_DIVIDE. */
rational decimal128_apply(term_op op, rational a, rational b);

/* These are RATIONAL_UNDEFINED where no real number is the answer. */
rational decimal128_power(rational base, rational exponent);
rational decimal128_exp(rational exponent);
rational decimal128_log(rational number);
