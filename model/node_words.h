/* A node of a dataflow graph as an expression. */
#pragma once

#include "base/buffer.h"
#include "model/dataflow.h"

/* Appends a node as it was typed. Where nobody typed it, `values`, which may be NULL, tell which
   case of a choice to show. Returns whether that depends on no input. */
bool put_expression(buffer *out, const dataflow *flow, uint32_t node, const rational *values);

/* Appends the two sides of a comparison, with `compare` between them. */
void put_compared(buffer *out, const dataflow *flow, uint32_t node, term_op compare);
