/* Operations on bit columns. A column holds one bit for each case, in a whole number of lines. */
#pragma once

#include "base/bits.h"

enum { LINE_WORDS = 8, LINE_BITS = LINE_WORDS * WORD_BITS };

/* The words of a column that holds this many cases. */
static inline size_t column_words(size_t bits) {
  return (bits + LINE_BITS - 1) / LINE_BITS * LINE_WORDS;
}

/* A function of three bits. Write one as a formula: `TRUTH(TRUTH_A | (TRUTH_B & ~TRUTH_C))`. */
typedef uint8_t truth;

enum { TRUTH_A = 0xf0, TRUTH_B = 0xcc, TRUTH_C = 0xaa };

#define TRUTH(formula) ((truth)(0xff & (formula)))

/* In all of these, `words` is a multiple of LINE_WORDS and not 0. */
typedef struct simd {
  const char *name;
  /* out = function(a, b, c). `out` may be one of the others. An operand that the function ignores
     must still be a column. */
  void (*combine)(truth function, uint64_t *out, const uint64_t *a, const uint64_t *b,
                  const uint64_t *c, size_t words);
  /* How many bits of function(a, b, c) are set. */
  uint64_t (*count_of)(truth function, const uint64_t *a, const uint64_t *b, const uint64_t *c,
                       size_t words);
  /* How many bits are set. */
  uint64_t (*count)(const uint64_t *column, size_t words);
} simd;

/* The instruction sets that this processor runs, the portable one first and the best one last;
   then NULL. */
const simd *simd_at(size_t index);

/* The best one that CASEMILL_SIMD allows. This reads the environment, so keep the result. */
const simd *simd_best(void);
