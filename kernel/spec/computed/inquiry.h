/* Questions about a dataflow graph: whether some inputs make given claims true, and which inputs. A
   yes is always confirmed by exact evaluation. Where arithmetic is not linear, the answer may be
   unknown. */
#pragma once

#include "kernel/logic/arithmetic/symbolic.h"
#include "kernel/spec/slip/input_space.h"

/* That a boolean node holds, or that it does not: 2 * node + denied. */
typedef uint32_t claim;
typedef LIST(claim) claim_list;

static inline claim claim_is(uint32_t node, bool holds) { return 2 * node + !holds; }
static inline claim claim_that(uint32_t node) { return claim_is(node, true); }
static inline claim claim_not(claim denied) { return denied ^ 1; }
static inline uint32_t claim_node(claim made) { return made / 2; }
static inline bool claim_denies(claim made) { return made & 1; }

typedef struct inquiry {
  job *job;
  arena *arena;
  const dataflow *model;
  dataflow flow;   /* the model's, and the nodes that questions add */
  uint64_t budget; /* of the solver, for one question */
  size_t guesses;  /* random inputs to try where the solver does not know */
  /* Set `wording` while answers only serve to word a finding. Such questions get little work where
     they are hard: among products, or once one has stayed open. */
  bool wording, is_hard;
  int64_t *preferred; /* for each input, the step that examples stay near */

  /* The last example */
  int64_t *steps;
  LIST(rational) values; /* for each node that there was then */
  uint8_t *seen;         /* for each node of the model, a bit for each claim of a valid example */

  arena *solver_arena;
  symbolic encoding;
  size_t questions; /* that this solver has had */
  wire *assumed;
  int64_t *solved;
  const input_space *space; /* NULL until it is needed */
  rng random;
} inquiry;

/* It lives as long as `arena`, and must not be moved. An effort above 1 raises the budget. */
cm_status inquiry_open(job *job, arena *arena, const dataflow *model, double effort, inquiry *ask);

/* Can the claims hold together? After a yes, the example shows it. */
cm_status inquire(inquiry *ask, const claim *claims, size_t count, answer *found);

static inline cm_status inquire_both(inquiry *ask, claim a, claim b, answer *found) {
  return inquire(ask, (claim[]){a, b}, 2, found);
}

/* Whether it is proven that they cannot. The example stays. */
cm_status inquiry_refutes(inquiry *ask, const claim *claims, size_t count, bool *refuted);

/* Given claims that are refuted, leaves out all that it can of those from number `fixed` on. */
cm_status inquiry_narrow(inquiry *ask, claim_list *claims, size_t fixed);

/* Makes these inputs the example. */
cm_status inquiry_evaluate(inquiry *ask, const int64_t *steps);

static inline bool example_meets(const inquiry *ask, claim made) {
  return value_holds(ask->values.items[claim_node(made)]) != claim_denies(made);
}

/* Whether a valid example so far has met this claim about a node of the model. */
static inline bool inquiry_has_seen(const inquiry *ask, claim made) {
  return ask->seen[claim_node(made)] >> claim_denies(made) & 1;
}

/* Sets `ask->space`, which knows the graph's thresholds. */
cm_status inquiry_need_space(inquiry *ask);

/* The constraints that rule a claim out, none of which can be left out, and their labels. */
typedef struct constraint_blame {
  index_list culprits;
  const char *labels; /* "Y[1] and Y[3]"; "" if it takes none; NULL if they do not rule it out */
} constraint_blame;

cm_status blame_conditions(inquiry *ask, claim ruled_out, constraint_blame *blame);

/* ---- Nodes for questions ---- */

uint32_t node_of_claims(inquiry *ask, const claim *claims, size_t count);
uint32_t node_of_step(dataflow *flow, size_t input, int64_t step);

/* ---- The graph's shape ---- */

static inline const operation *canonical_at(const dataflow *flow, size_t node) {
  return &flow->nodes.items[flow->nodes.items[node].canonical];
}

/* As dataflow_mark_cone, but not through the booleans. */
void mark_value_cone(const dataflow *flow, bool *marks);
