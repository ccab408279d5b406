/* The meaning of a machine's guards and updates. */
#pragma once

#include "model/machine.h"

/* A value: a whole number, or else a text. */
typedef struct datum {
  int64_t number;
  const char *text; /* NULL for a whole number */
} datum;

/* true and false are 1 and 0. "007" and "1.5" stay texts, so they equal only themselves. */
datum datum_of(const char *text);

/* Sums stop at the ends of 64 bits. Texts are ordered as decimal numbers. */
datum datum_apply(term_op op, datum left, datum right);

static inline bool term_is_leaf(const term *tree) { return tree->op < TERM_NOT; }
static inline bool term_compares(const term *tree) { return tree->op >= TERM_EQUAL; }
static inline bool term_adds(const term *tree) {
  return tree->op == TERM_ADD || tree->op == TERM_SUBTRACT;
}

/* Whether the tree, which may be NULL, holds a leaf of this kind. */
bool term_reads(const term *tree, term_op leaf);

/* Sets the bit of each counter, or each variable, that the tree reads. It may be NULL. */
void term_mark(const term *tree, term_op leaf, uint64_t *bits);

/* What terms are evaluated in. */
typedef struct valuation {
  const machine *machine;
  const cell *values; /* for each variable; CELL_NONE while it is open */
  int64_t *counters;
  uint32_t wanted; /* after an evaluation that failed: an open variable that it depends on */
} valuation;

/* Sets the counters to their initial values. */
void valuation_reset(valuation *now);

/* False if the result depends on an open variable. */
bool term_evaluate(valuation *now, const term *tree, datum *result);

typedef enum truth { TRUTH_NO, TRUTH_YES, TRUTH_OPEN } truth;

/* A NULL condition holds. */
truth term_truth(valuation *now, const term *condition);

/* Runs the transition's updates. False, with some of them run, if one reads an open variable. */
bool valuation_update(valuation *now, const transition *taken);
