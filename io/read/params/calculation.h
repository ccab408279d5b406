/* Comparisons of arithmetic over numeric parameters, as wires. An expression becomes the list of
   the numbers that it can be, each with the wire that says when.

   In PICT's language arithmetic is exact. In that of ACTS it is on whole numbers, as in C. After a
   division by zero, or where a parameter has no number, only TERM_UNEQUAL holds. */
#pragma once

#include "io/read/params/declare.h"
#include "io/syntax/expression.h"

static inline bool is_calculation(const expression *typed) {
  return is_arithmetic(typed->op) || (typed->op >= TERM_MIN && typed->op <= TERM_FLOOR);
}

cm_status compare_calculations(declarations *declared, const expression *left, term_op wanted,
                               const expression *right, wire *holds);

/* The error for an operand of the wrong kind. */
cm_status report_mismatch(declarations *declared, const expression *given, const char *wanted);
