/* Digits as people and spreadsheets write them: "1,234.5", "1 234,5", "1'234", "007", "2.0E+02". */
#pragma once

#include "model/rational.h"

typedef struct numeral {
  rational value; /* RATIONAL_OVERFLOW if it has too many digits */
  unsigned decimals;
  unsigned padded_digits; /* how many it has, if it is whole and starts with a needless zero */
  char decimal_mark;      /* '.' or ',', where it has one or its groups imply one; else 0 */
  bool grouped;           /* in thousands */
  bool ambiguous;         /* as in "1,250": its mark, read as the decimal one, may part thousands */
} numeral;

static inline bool is_ascii_digit(int32_t character) {
  return character >= '0' && character <= '9';
}

/* Takes a numeral without a sign off the front of ASCII text. Takes nothing if there is none. */
bool take_numeral(const char **text, numeral *taken);

/* Multiplies it by a power of ten, and keeps only the decimal places that it then needs. */
void numeral_scale(numeral *number, unsigned exponent);
