/* What the constraints of PICT and of ACTS mean. */
#pragma once

#include "io/read/params/declare.h"
#include "io/syntax/expression.h"

/* The functions of a TERM_CALL. Its operand is a parameter; without one it asks about all inputs.
 */
enum { CALL_IS_NEGATIVE, CALL_IS_POSITIVE };

/* A parser of one predicate. The last one's tree is freed. */
parser predicate_parser(declarations *declared, const grammar *language, scanner *text);

/* The leaves are parameters (TERM_VARIABLE), numbers (TERM_DECIMAL), texts, and words that name no
   parameter (TERM_NAME). An operand of the wrong kind is an error. */
cm_status predicate_wire(declarations *declared, const expression *typed, wire *holds);
