/* What the findings of `check` on a dataflow graph share. */
#pragma once

#include "kernel/spec/computed/circumstance.h"
#include "kernel/spec/computed/formula.h"
#include "model/request.h"

typedef struct flow_review {
  const request *request;
  job *job;
  arena *arena;
  const dataflow *flow;
  inquiry ask;
  claim valid, allowed;
  bool *observed;      /* for each node: a result depends on it */
  uint32_t *target_of; /* for each rule, the first effect, node or output that it gives; or none */
  bool *told;          /* for each rule: a finding has said that it never applies */
  /* A function's rules and formulas stand in the graph once for each call. For each rule, its first
     copy; and for each node, whether it is one of several. */
  uint32_t *original;
  bool *repeated;
  bool stops; /* conflicts are errors */
  size_t found[MOST_MESSAGE_KINDS];
} flow_review;

/* It lives as long as `arena`, and must not be moved. */
cm_status flow_review_open(const request *request, arena *arena, flow_review *review);

static inline size_t findings_of(const flow_review *review, const char *kind) {
  return review->found[message_kind_index(kind)];
}

/* Counts a finding, and says whether it is still to be told. */
bool tells_another(flow_review *review, const char *kind);

/* Whether a valid test can meet a claim about a node of the model. It need leave no example. */
cm_status can_happen(flow_review *review, claim wanted, answer *found);

/* Says that the solver could not answer a question, which follows "whether". */
PRINTF_LIKE(3, 4)
cm_status tell_unknown(flow_review *review, location where, const char *question, ...);

/* What rules out a claim that no valid test meets, to follow "because of"; "" if nothing does. */
cm_status blame_validity(flow_review *review, claim ruled_out, constraint_blame *blame);

/* Each shows the lines of what a finding has named, but for the finding's own. */
void show_culprits(const flow_review *review, const char *kind, const constraint_blame *blame);
void show_flow_rules(const flow_review *review, const char *kind, location shown,
                     const index_list *rules);

/* The hazards of one kind that allowed inputs meet. */
cm_status check_hazards(flow_review *review, hazard_kind kind);

/* Results that never vary, and values that an output never takes. */
cm_status check_results(flow_review *review);

/* Rules that never apply. */
cm_status check_dead_rules(flow_review *review);

/* Comparisons that never vary, and inputs that vary to no purpose. `tests` are valid ones. */
cm_status check_comparisons(flow_review *review);
cm_status check_idle_inputs(flow_review *review, const point_list *tests);

/* Rules and operands without which no result changes. Leaves the tests that showed the others. */
cm_status check_redundancy(flow_review *review, point_list *tests);
