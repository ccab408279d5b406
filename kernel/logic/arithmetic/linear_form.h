/* Sums of integer unknowns with whole factors. A form never changes once it is made. */
#pragma once

#include "base/arena.h"
#include "base/int128.h"

/* Both ends belong to it. */
typedef struct interval {
  int128 low, high;
} interval;

static inline bool interval_holds(interval within, int128 value) {
  return within.low <= value && value <= within.high;
}

/* Without padding, so that the bytes of a form's addends can be a key. */
typedef struct addend {
  int64_t factor;
  uint64_t unknown;
} addend;

typedef struct linear_form {
  int128 constant;
  const addend *addends; /* by rising unknown; no factor is 0 */
  uint32_t count;
  bool opaque; /* it cannot be written down, as where a factor overflows; this passes to any sum */
} linear_form;

#define OPAQUE_FORM ((linear_form){.opaque = true})

static inline linear_form form_of_constant(int128 constant) {
  return (linear_form){.constant = constant};
}

static inline bool form_is_constant(linear_form form) { return !form.count && !form.opaque; }

/* Each sets `*status` if memory runs out, and then gives an opaque form. */

linear_form form_of_unknown(arena *arena, size_t unknown, cm_status *status);

/* a * times_a + b * times_b. */
linear_form form_combine(arena *arena, linear_form a, int128 times_a, linear_form b, int128 times_b,
                         cm_status *status);

/* The divisor must divide each factor. The constant is rounded down. */
linear_form form_divide(arena *arena, linear_form form, int128 divisor, cm_status *status);

/* The greatest common divisor of the factors; 0 if there are none. */
int128 form_content(linear_form form);

bool forms_equal(linear_form a, linear_form b);

/* These return false on overflow. Their arrays have an item for each unknown. */

bool form_value(linear_form form, const int128 *point, int128 *value);
bool form_range(linear_form form, const interval *bounds, interval *range);
bool interval_multiply(interval a, interval b, interval *product);
