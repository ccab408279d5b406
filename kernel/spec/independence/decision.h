/* The decisions of a spec and their conditions, in the sense of MC/DC: Chilenski, "An investigation
   of three forms of the modified condition decision coverage criterion" (2001). */
#pragma once

#include "model/dataflow.h"

/* One use of a cause, a node or a comparison in a decision. All members but the last are nodes. */
typedef struct condition_use {
  uint32_t node;
  uint32_t evaluated; /* no short circuit passes it over */
  uint32_t critical;  /* no other operand masks it */
  uint32_t first;     /* the decision's first use of the same condition, among all uses */
} condition_use;

/* The condition of a rule. */
typedef struct decision {
  const dataflow_rule *rule;
  uint32_t reached;   /* no rule above it in its chain holds */
  uint32_t sensitive; /* no operator has two operands that would each decide it */
  uint32_t first_use, use_count;
} decision;

typedef struct decision_list {
  dataflow flow; /* the spec's, and more */
  LIST(decision) decisions;
  LIST(condition_use) uses;
} decision_list;

cm_status list_decisions(arena *arena, const dataflow *flow, decision_list *list);

/* Appends, for example, "'ltv > 80' in UW-6 (line 43)", and which use if there are several. */
void describe_use(buffer *out, const decision_list *list, const decision *in, size_t use,
                  bool this_use);
