/* From the syntax tree of a guard or an update to its term, for every language of machines. */
#pragma once

#include "io/syntax/expression.h"

/* May refuse an operator, given where its operands start. */
typedef cm_status operator_check(const parser *in, const term *tree, location left, location right);

/* The term of an expression that `in` has parsed, whose leaves are a term's by now. */
cm_status term_of_expression(const parser *in, arena *arena, const expression *typed, term **made);

/* Parses an expression, and makes its term in `arena`. `check` may be NULL. A term is left a level
   short of LIMIT_NESTING, so that a number in it can still be compared with 0. */
cm_status read_term(parser *in, arena *arena, operator_check *check, term **read);
