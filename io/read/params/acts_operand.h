/* What the parts of an ACTS constraint stand for. Arithmetic is on whole numbers, as in C, and a
   division by zero is unequal to everything. */
#pragma once

#include "io/read/params/compare.h"

typedef enum operand_kind { CONDITION, PARAMETER, CONSTANT, WORD, NUMBERS } operand_kind;

typedef struct operand {
  operand_kind kind;
  wire holds;         /* of a condition */
  uint32_t parameter; /* of a parameter */
  constant typed;     /* of a constant, or of a word that names no parameter; all have a place */
  scale numbers;      /* each number that arithmetic may give, and when it does */
} operand;

/* Each is an error where an operand is of the wrong kind. */

cm_status operand_condition(declarations *declared, const operand *given, wire *holds);

/* Replaces `left` by the result. `symbol` is one of + - * / %. */
cm_status operand_calculate(declarations *declared, operand *left, int32_t symbol,
                            const operand *right);

cm_status operand_compare(declarations *declared, const operand *left, comparator wanted,
                          const operand *right, wire *holds);
