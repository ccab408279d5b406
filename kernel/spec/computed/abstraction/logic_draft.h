/* The logic of a dataflow graph as a circuit, whose inputs are its causes and its comparisons. */
#pragma once

#include "kernel/spec/computed/inquiry.h"
#include "model/input.h"

/* An input of the draft's circuit: a boolean input of the graph, a *threshold* that compares one
   input with a constant, or a *general* comparison. */
typedef struct draft_cause {
  cause shown;   /* its `input` is the graph's, and NO_INDEX for a general comparison */
  claim meaning; /* in the inquiry's graph */
  wire holds;
} draft_cause;

/* Kleene's three values. Where neither wire holds, it is false. */
typedef struct wire_truth {
  wire holds, null;
} wire_truth;

/* Where a value is that of this node: a constant, or a formula. Null is no case. */
typedef struct value_case {
  wire when;
  uint32_t node;
} value_case;

typedef LIST(value_case) case_list;

typedef struct node_image {
  wire_truth truth; /* of a value that is no boolean, only `null` */
  case_list cases;  /* of such a value */
  bool constant;
  uint32_t slot; /* while cases are joined: where this node stands among them */
} node_image;

typedef struct logic_draft {
  inquiry *ask;
  arena *arena;
  circuit logic;
  LIST(draft_cause) causes;
  map cause_of_key;
  LIST(node_image) images; /* for each canonical node */
} logic_draft;

/* Translates the nodes of the inquiry's model that `needed` marks, with all their operands. */
cm_status draft_logic(inquiry *ask, arena *arena, const bool *needed, logic_draft *draft);

static inline const node_image *image_of(const logic_draft *draft, uint32_t node) {
  return &draft->images.items[draft->ask->flow.nodes.items[node].canonical];
}

/* Whether an input is one cause, rather than a column of values with thresholds. */
static inline bool is_cause_domain(const value_domain *domain) {
  return domain->type == TYPE_BOOLEAN && !domain->nullable && domain->low < domain->high;
}
