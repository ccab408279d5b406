/* What is sure of each number of a dataflow graph, whatever the inputs: interval arithmetic on its
   value, and on the two parts of its fraction in lowest terms. */
#pragma once

#include "model/dataflow.h"

typedef struct number_bounds {
  double low, high;
  double numerator, denominator; /* neither is larger in size */
  int128 grid; /* every value is a whole multiple of 1 / grid; or 0 if there is no such number */
} number_bounds;

/* Of a number or a date, given those of the nodes before it. It must be no TERM_CALL. */
number_bounds bound_node(const dataflow *flow, const number_bounds *earlier, size_t node);

/* If this holds for a node and all before it, it never evaluates to RATIONAL_OVERFLOW. */
bool bounds_fit(number_bounds bounds);

static inline bool may_be_zero(number_bounds bounds) { return bounds.low <= 0 && bounds.high >= 0; }
