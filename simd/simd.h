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

/* One instruction of a program over columns that lie one after another. */
typedef struct column_step {
  uint32_t out, operands[3];
  truth function;
  /* Hints, for an instruction set that can hold a column in its registers: the first operand is
     the result of the step before; and no step but the next, in that way, reads this one's. */
  bool chained, fleeting;
  /* Unless this is 0, the result is not stored: its set bits, times this, add to sum `out`. */
  uint64_t weight;
} column_step;

/* The width at which `run` is quickest. */
enum { RUN_WORDS = 16 * LINE_WORDS };

/* Some of the columns of a matrix. */
typedef struct column_choice {
  const uint64_t *columns;
  size_t stride;        /* in words, from one column to the next */
  const uint64_t *bits; /* for each column, whether it is chosen */
  size_t words;         /* of those bits */
} column_choice;

/* An operand is twice the number of an earlier line, plus 1 if it is negated. */
typedef struct line_gate {
  uint32_t operands[2];
  int32_t is_xor; /* all ones, or 0 for an AND */
} line_gate;

/* 512 copies of a circuit, with a line for each gate. */
typedef struct line_circuit {
  const line_gate *gates;
  uint64_t (*lines)[LINE_WORDS];
  uint64_t (*flips)[LINE_WORDS]; /* sets of copies */
  uint32_t *flip_of;             /* for each gate, the set in which its result is negated */
} line_circuit;

/* In all of these, `words` is a multiple of LINE_WORDS and not 0. */
typedef struct simd {
  const char *name;
  /* out = function(a, b, c). `out` may be one of the others. An operand that the function ignores
     must still be a column. */
  void (*combine)(truth function, uint64_t *out, const uint64_t *a, const uint64_t *b,
                  const uint64_t *c, size_t words);
  /* How many bits are set. */
  uint64_t (*count)(const uint64_t *column, size_t words);
  /* Takes the steps in turn. `sums` may be NULL if none has a weight. */
  void (*run)(const column_step *steps, size_t count, uint64_t *columns, size_t words,
              uint64_t *sums);
  /* Sets the bits that at least one of the chosen columns has, and those that at least two have.
     Returns how many columns are chosen. */
  size_t (*tally)(const column_choice *chosen, size_t words, uint64_t *once, uint64_t *twice);
  /* Of up to 64 columns, those that have fewer than two of the `bits`. The columns lie in bands of
     LINE_WORDS: a band has a line for each of the `length` words, which may be any number. */
  uint64_t (*scarce)(const uint64_t *bands, size_t columns, const uint64_t *bits, size_t length);
  /* Sets the lines of the gates from `first` up to `end`, given those before. */
  void (*simulate)(const line_circuit *circuit, size_t first, size_t end);
} simd;

/* The instruction sets that this processor runs, the portable one first and the best one last;
   then NULL. */
const simd *simd_at(size_t index);

/* The best one that CASEMILL_SIMD allows. This reads the environment, so keep the result. */
const simd *simd_best(void);
