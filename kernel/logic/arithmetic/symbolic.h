/* Symbolic execution of a dataflow graph: its nodes as wires and quantities for the solver. */
#pragma once

#include "kernel/logic/arithmetic/arithmetic.h"
#include "model/dataflow.h"

typedef struct symbolic_value {
  quantity number; /* of anything but a boolean; it means nothing where the value is null */
  wire holds;      /* of a boolean: it is true */
  wire null;
  bool encoded;
} symbolic_value;

/* A node is encoded when it is first asked for, so the graph may grow between calls. Failures are
   remembered, and returned by the next call to solve. */
typedef struct symbolic {
  arena *arena;
  const dataflow *flow;
  circuit logic;
  arithmetic *theory;
  LIST(symbolic_value) values; /* for each canonical node */
  uint32_t *variable_of; /* for each input: its unknown, or a boolean's wire; NO_INDEX until used */
  index_list pending;
  cm_status status;
} symbolic;

/* It lives as long as `arena`, must not be moved, and requires nothing yet: not even `valid`. */
cm_status symbolic_open(job *job, arena *arena, const dataflow *flow, symbolic *opened);

symbolic_value symbolic_node(symbolic *encoding, uint32_t node);

static inline wire symbolic_holds(symbolic *encoding, uint32_t node) {
  return symbolic_node(encoding, node).holds;
}

/* Holds where the input has this step. */
wire symbolic_step_is(symbolic *encoding, size_t input, int64_t step);

/* What the node would be with other operands, as in a system with a fault. */
typedef symbolic_value symbolic_operand(void *context, uint32_t node);
symbolic_value symbolic_apply(symbolic *encoding, uint32_t node, symbolic_operand *operand,
                              void *context);

wire symbolic_differ(symbolic *encoding, term_type type, symbolic_value a, symbolic_value b);

/* Can the wires hold together? `steps` has an item for each input: the values to stay near, and
   after a yes a solution. An unknown answer may leave a guess there. `*budget` is that of
   arithmetic_try. */
cm_status symbolic_try(symbolic *encoding, const wire *assumed, size_t count, uint64_t *budget,
                       int64_t *steps, answer *found);
