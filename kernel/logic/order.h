/* Guesses at a variable order that keeps a circuit's diagram small. None wins everywhere. */
#pragma once

#include "model/circuit.h"

typedef enum order_kind {
  ORDER_DECLARED,
  ORDER_DEPTH_FIRST, /* as a walk from the wires meets the inputs, the deepest operand first */
  ORDER_CHAINED,     /* the reverse, in which a long chain of gates grows at the top */
  ORDER_CENTRED,     /* each input near the gates that use it */
  ORDER_REACH,       /* first those on which most wires depend, such as an adder's low bits */
  ORDER_KINDS
} order_kind;

/* Lists the inputs from the top down. */
cm_status order_variables(arena *arena, const circuit *logic, const wire *wires, size_t count,
                          order_kind kind, uint32_t **order);

/* The gates that the wires depend on, each after its operands. */
cm_status order_gates(arena *arena, const circuit *logic, const wire *wires, size_t count,
                      index_list *gates);
