/* Comparisons of parameters, as wires. None takes more gates than its parameters have values.

   A parameter is numeric if all its positive values are numbers. Where a parameter does not apply,
   only TERM_UNEQUAL holds. */
#pragma once

#include "io/read/params/scale.h"
#include "model/term.h"

typedef struct constant {
  const char *text;
  bool numeric;
  double number;
  location where;
} constant;

cm_status compare_with_constant(declarations *declared, uint32_t index, term_op wanted,
                                const constant *with, wire *holds);

cm_status compare_parameters(declarations *declared, uint32_t left, term_op wanted, uint32_t right,
                             location where, wire *holds);

/* For values that are computed. It checks nothing. */
cm_status compare_scales(declarations *declared, scale *left, term_op wanted, scale *right,
                         wire *holds);

/* In the pattern, `*` stands for any run of characters and `?` for one. */
cm_status compare_with_pattern(declarations *declared, uint32_t index, const constant *pattern,
                               wire *holds);
