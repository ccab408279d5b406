/* A spec's numbers and choices, and the causes that compare them with constants. */
#pragma once

#include "model/circuit.h"
#include "model/term.h"

/* Of a number, with its decimal places; so sums and differences of two cannot overflow. */
enum { INPUT_DIGITS = 18 };

/* A number or a choice. Numbers count in steps of the last decimal place; a choice's values count
   as 0, 1, ... */
typedef struct input {
  const char *name;
  location where;
  text_list choices; /* empty for a number */
  int64_t low, high;
  unsigned decimals;
  unsigned padded_digits; /* of a code such as 01999, which is text to all but the spec; else 0 */
  /* What its column's values stand for, rising: both ends, each constant of its causes along with
     its neighbours, each number in a `test` line, and the middle of each gap between those. Every
     choice is here. */
  LIST(int64_t) samples;
  LIST(bool) in_gap; /* for each sample: it is such a middle, and stands for the whole gap */
  uint32_t first_cause, cause_count; /* its comparisons, by falling constant; there may be none */
  uint32_t column;
} input;

/* Cause i is gate i + 1 of the circuit, and its input i. */
typedef struct cause {
  const char *name;        /* of a comparison, its text: "age >= 18" */
  const char *description; /* or NULL */
  location where;
  uint32_t input; /* NO_INDEX unless it is a comparison */
  term_op compare;
  int64_t constant; /* may lie outside the input's range */
  uint32_t column;  /* its own, or its input's */
} cause;

static inline wire cause_wire(size_t cause) { return gate_wire(cause + 1); }

/* Reads a decimal number in steps of 10^-decimals. False if it is none, falls between two steps,
   or has more than INPUT_DIGITS digits. */
bool steps_from_text(slice text, unsigned decimals, int64_t *steps);
short_text steps_text(int64_t steps, unsigned decimals);

/* Sets the ends, and the decimal places of the one that has more. False as above. */
bool range_from_text(slice low, slice high, input *range);

/* A value as it is typed. The second takes choices too, and is NULL when out of memory. */
short_text input_number_text(const input *input, int64_t value);
const char *input_text(arena *arena, const input *input, int64_t value);

/* In the functions below, `causes` and `rule` have an item for each of the spec's causes. */

/* `tested` are the input's comparisons that only `test` lines make. */
cm_status input_take_samples(arena *arena, input *input, const cause *causes, const cause *tested,
                             size_t tested_count);

/* The index of the first sample that is at least `value`, else of the last. */
size_t input_sample_from(const input *input, int64_t value);

/* The least value that agrees with the rule, if any does. It is one of the samples. */
int64_t input_least_value(const input *input, const cause *causes, const bool *rule);

/* Whether a value agrees with a merged rule, whose `pattern` has 0, 1 or - for each cause; and
   whether the samples that do lie on both sides of one of the input's causes. */
bool input_allows(const input *input, const cause *causes, const char *pattern, int64_t value);
bool input_crosses(const input *input, const cause *causes, const char *pattern, size_t crossed);

/* Adds the condition that some value agrees with all of the input's comparisons. */
cm_status input_tie(circuit *logic, const input *input, const cause *causes, wire *tied);
