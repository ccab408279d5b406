/* From the draft's expressions to a dataflow graph. Each use of a name, a constant or an operator
   is an operation of its own, since slips belong to the rules as they are written. */
#pragma once

#include "io/read/spec/ceg/draft.h"
#include "model/dataflow_bounds.h"

typedef struct lowered_statement {
  uint32_t condition; /* NO_INDEX until it is lowered */
  uint32_t reached;   /* no line above it in its chain applies */
  uint32_t applies;
  uint32_t taken;      /* it applies, or one above it does */
  uint32_t chain_head; /* the statement that starts its chain */
} lowered_statement;

/* A value that must not be null wherever `needed` holds. */
typedef struct needed_value {
  uint32_t node, needed;
  uint32_t rule; /* or NO_INDEX */
} needed_value;

typedef struct ceg_lowering {
  spec_draft *file;
  dataflow *flow;
  uint32_t *node_of;        /* for each symbol; NODE_NULL if an error was sent about it */
  value_domain **domain_of; /* for each symbol; NULL unless it is an input, a cause or an output */
  lowered_statement *statements;
  LIST(number_bounds) bounds; /* for each node so far */
  LIST(bool) divides;         /* the same: a division by zero can make this number null */
  LIST(needed_value) needs;
  index_list stack; /* the operands of the operations under way */
  /* Of the statement at hand. */
  operation_origin origin;
  const char *label;
} ceg_lowering;

static inline term_type node_type(const ceg_lowering *lower, uint32_t node) {
  return lower->flow->nodes.items[node].type;
}

/* formula.c */

cm_status push_node(ceg_lowering *lower, uint32_t node);

/* Replaces the stack from `base` on by this operation of it. */
uint32_t reduce_nodes(ceg_lowering *lower, size_t base, operation added);

/* Finds the bounds of the nodes added since the last call, and refuses the last of them, which
   stands for `typed`, if it may have too many digits. */
cm_status check_digits(ceg_lowering *lower, const expression *typed);

/* A choice that is a constant gets `domain`, which may be NULL. */
cm_status lower_value(ceg_lowering *lower, const expression *typed, const value_domain *domain,
                      uint32_t *node);
cm_status lower_condition(ceg_lowering *lower, const expression *typed, uint32_t *node);

/* "a number", "a date" and so on. */
const char *type_with_article(term_type type);

/* hazards.c */

/* For an output that is lowered, with pairs of a condition and a value on the stack. */
cm_status add_output_hazards(ceg_lowering *lower, const symbol *named, uint32_t output);

/* Once all else is lowered: adds the remaining hazards, and sets `valid`. `complete` is what the
   COMPLETE lines ask for. */
cm_status finish_hazards(ceg_lowering *lower, uint32_t complete);
