/* Comparisons of parameters, as wires. None takes more gates than its parameters have values.

   A parameter is numeric if all its positive values are numbers. Where a parameter does not apply,
   only IS_UNEQUAL holds. */
#pragma once

#include "io/read/params/scale.h"

/* The bits are the outcomes that it accepts: less, equal, greater. */
typedef enum comparator {
  IS_LESS = 1,
  IS_EQUAL = 2,
  IS_AT_MOST = 3,
  IS_GREATER = 4,
  IS_UNEQUAL = 5,
  IS_AT_LEAST = 6
} comparator;

static inline bool comparator_accepts(comparator wanted, int order) {
  return wanted & (order < 0 ? IS_LESS : order > 0 ? IS_GREATER : IS_EQUAL);
}

/* The same comparison with its sides swapped. */
static inline comparator comparator_mirror(comparator wanted) {
  return (comparator)((wanted & IS_EQUAL) | (wanted & IS_LESS) << 2 | (wanted & IS_GREATER) >> 2);
}

typedef struct constant {
  const char *text;
  bool numeric;
  double number;
  location where;
} constant;

cm_status compare_with_constant(declarations *declared, uint32_t index, comparator wanted,
                                const constant *with, wire *holds);

cm_status compare_parameters(declarations *declared, uint32_t left, comparator wanted,
                             uint32_t right, location where, wire *holds);

/* For values that are computed. It checks nothing. */
cm_status compare_scales(declarations *declared, scale *left, comparator wanted, scale *right,
                         wire *holds);

/* In the pattern, `*` stands for any run of characters and `?` for one. */
cm_status compare_with_pattern(declarations *declared, uint32_t index, const constant *pattern,
                               wire *holds);
