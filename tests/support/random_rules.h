/* Seeded random specs with values, small enough to try every input, and an evaluator for them that
   shares nothing with the product. */
#pragma once

#include "base/buffer.h"

typedef struct rules_recipe {
  bool products;  /* of two inputs */
  bool flawed;    /* it may have conflicts, gaps, divisions by zero and outputs out of range */
  unsigned slips; /* how many parts differ from those of the same seed without any */
} rules_recipe;

/* The inputs, as steps: x (0..5), y (-2..2), z (0.0..0.4), kind (p, q, r), and the causes a and b.
   The results: the effects e and f, and the outputs grade (low, middle, high) and amount, in
   tenths. Each rule is labelled L and its number, and the constraint is labelled K. */
enum {
  RULE_INPUTS = 6,
  RULE_RESULTS = 4,
  RULE_POINTS = 6 * 5 * 5 * 3 * 2 * 2,
  NO_VALUE = -9999999
};

typedef struct random_rules {
  const char *text;
  const struct rule_book *book;
} random_rules;

typedef struct rules_outcome {
  bool allowed, conflict, divides_by_zero;
  int64_t results[RULE_RESULTS]; /* an effect's 0 or 1, a choice's place, or NO_VALUE */
  uint32_t givers[RULE_RESULTS]; /* for each, a bit for each rule that gives it */
  uint64_t comparisons;          /* a bit for each that is written, if it holds */
} rules_outcome;

random_rules make_random_rules(arena *arena, uint64_t seed, rules_recipe recipe);

/* Sets the steps of input number `point`, which is below RULE_POINTS. */
void rules_point(size_t point, int64_t steps[RULE_INPUTS]);

rules_outcome evaluate_rules_at(const random_rules *rules, const int64_t steps[RULE_INPUTS]);

size_t random_rule_count(const random_rules *rules);

static inline bool outcome_is_valid(const rules_outcome *outcome) {
  return outcome->allowed && !outcome->conflict && !outcome->divides_by_zero;
}
