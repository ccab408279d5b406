/* The operations of all our languages, their types, and what they do to constants. */
#pragma once

#include "base/text.h"

typedef enum term_op {
  /* Leaves. */
  TERM_INTEGER, /* true and false are 1 and 0 */
  TERM_DECIMAL, /* any number, known by its text */
  TERM_TEXT,    /* a constant to compare a variable with, or to pass to a call */
  TERM_NAME,    /* of anything but the three below */
  TERM_COUNTER,
  TERM_VARIABLE,  /* what a test chooses a value for; also a model's parameter, or a spec's input */
  TERM_PARAMETER, /* of the function whose call this is an argument of */
  /* Connectives. */
  TERM_NOT,
  TERM_AND,
  TERM_OR,
  TERM_XOR,
  TERM_IMPLIES,
  /* Arithmetic. */
  TERM_ADD,
  TERM_SUBTRACT,
  TERM_MULTIPLY,
  TERM_DIVIDE,
  TERM_REMAINDER,
  /* Comparisons. Counted from 1, their bits are what they accept: less, equal, greater. */
  TERM_LESS,
  TERM_EQUAL,
  TERM_AT_MOST,
  TERM_GREATER,
  TERM_UNEQUAL,
  TERM_AT_LEAST,
  /* Only in syntax trees and in dataflow graphs. */
  TERM_IN,
  TERM_LIKE,
  TERM_LIST,
  TERM_CALL,
  TERM_MIN,
  TERM_MAX,
  TERM_ABS,
  TERM_FLOOR,
  TERM_ROUND,
  TERM_HOLDS,
  TERM_SELECT
} term_op;

static inline bool is_leaf(term_op op) { return op < TERM_NOT; }
static inline bool is_connective(term_op op) { return op >= TERM_NOT && op < TERM_ADD; }
static inline bool is_arithmetic(term_op op) { return op >= TERM_ADD && op < TERM_LESS; }
static inline bool is_comparison(term_op op) { return op >= TERM_LESS && op < TERM_IN; }
static inline bool is_equality(term_op op) { return op == TERM_EQUAL || op == TERM_UNEQUAL; }

/* Whether the comparison holds for sides in this order, which has the sign of left - right. */
bool comparison_accepts(term_op compare, int order);

static inline bool comparison_holds(term_op compare, int64_t left, int64_t right) {
  return comparison_accepts(compare, (left > right) - (left < right));
}

/* The same comparison with its sides swapped, and the one that holds where it does not. */
term_op comparison_mirror(term_op compare);
term_op comparison_negation(term_op compare);

/* "=", "!=", "<", "<=", ">" or ">=". */
const char *comparison_symbol(term_op compare);

/* An expression whose names are resolved. It is no deeper than LIMIT_NESTING. */
typedef struct term {
  term_op op;
  int64_t number;   /* an integer's value; the index of a counter, variable or parameter */
  const char *text; /* a constant as typed, without quotes */
  const struct term *left, *right;
} term;

static inline bool term_is_leaf(const term *tree) { return is_leaf(tree->op); }
static inline bool term_compares(const term *tree) { return is_comparison(tree->op); }
static inline bool term_adds(const term *tree) {
  return tree->op == TERM_ADD || tree->op == TERM_SUBTRACT;
}

typedef enum term_type {
  TYPE_UNKNOWN,
  TYPE_BOOLEAN,
  TYPE_NUMBER,
  TYPE_TEXT,
  TYPE_DATE,
  TYPE_LIST
} term_type;

/* TYPE_UNKNOWN for a name, whose declaration tells. */
term_type term_type_of(const term *tree);

/* Whether the tree, which may be NULL, holds a leaf of this kind. */
bool term_reads(const term *tree, term_op leaf);

/* Sets the bit of each counter, or each variable, that the tree reads. It may be NULL. */
void term_mark(const term *tree, term_op leaf, uint64_t *bits);

/* A value: a whole number, or else a text. */
typedef struct datum {
  int64_t number;
  const char *text; /* NULL for a whole number */
} datum;

/* true and false are 1 and 0. "007" and "1.5" stay texts, so they equal only themselves. */
datum datum_of(const char *text);

/* NOT, AND, OR, arithmetic or a comparison. Results stop at the ends of 64 bits. A quotient is
   rounded towards zero, and its divisor must not be 0. Texts are ordered as decimal numbers. */
datum datum_apply(term_op op, datum left, datum right);
