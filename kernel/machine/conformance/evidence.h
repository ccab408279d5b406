/* What a suite shows about any system that passes it.

   The tests form a tree, whose nodes stand for states of the system. Two nodes are *apart* if the
   tests apply one word at both and expect different outputs: the system is then in different states
   there. The nodes of the access sequences are the *basis*. A move is *confirmed* once it is proven
   to lead to the same state as its target's access sequence. Its subtree is then folded into the
   target's, so that a word tried after any confirmed path counts for the state that it reaches. */
#pragma once

#include "kernel/machine/conformance/domain.h"

/* Node s, for each state s, is the basis. Each other lies in the tree under an unconfirmed move. */
typedef struct tree_node {
  uint32_t state; /* the model's state there */
  uint32_t parent, input;
  uint32_t child, sibling; /* beyond the basis */
  uint32_t row;            /* in `rows`, once it has many children; else NO_INDEX */
  uint32_t first_end;      /* a list of the tests that end here, and can be extended */
  uint32_t ends_below : 31;
  uint32_t identified : 1; /* apart from the basis nodes of all other states */
} tree_node;

typedef LIST(struct trail) trail_list;
typedef LIST(struct branching) branching_list;

typedef struct evidence {
  arena *arena;
  const mealy *m;
  LIST(tree_node) nodes;
  uint32_t *after;     /* for each move, the node that it leads to from the basis, or NO_INDEX */
  index_list rows;     /* a node's child for each input, or NO_INDEX */
  index_list next_end; /* for each test that can be extended */
  index_list enriched; /* the unconfirmed moves whose trees the last fold added to */
  uint64_t work;
  index_list pairs;
  trail_list trails;
  branching_list branchings;
} evidence;

/* At first only the moves of the access sequences are confirmed. */
cm_status evidence_open(arena *arena, const mealy *m, evidence *opened);

static inline bool in_basis(const evidence *e, uint32_t at) { return at < e->m->states; }
static inline bool is_confirmed(const evidence *e, uint32_t move) {
  return in_basis(e, e->after[move]);
}

/* NO_INDEX where no test goes on with this input. */
static inline uint32_t child_of(const evidence *e, uint32_t at, uint32_t input) {
  if (in_basis(e, at))
    return e->after[move_index(e->m, at, input)];
  if (e->nodes.items[at].row != NO_INDEX)
    return e->rows.items[(size_t)e->nodes.items[at].row * e->m->inputs + input];
  uint32_t child = e->nodes.items[at].child;
  while (child != NO_INDEX && e->nodes.items[child].input != input)
    child = e->nodes.items[child].sibling;
  return child;
}

/* Follows a word from `*at`, adding the nodes that are missing, and leaves `*at` at its end. */
cm_status evidence_add(evidence *e, uint32_t *at, word tried);

/* Appends the inputs that lead from the basis to a node, and gives the state that they start in. */
cm_status evidence_path(const evidence *e, uint32_t at, index_list *inputs, uint32_t *from);

/* Takes out of `rivals` the nodes that are apart from `subject`. A subject in the basis is allowed
   only before the first fold. */
cm_status drop_apart(evidence *e, uint32_t subject, index_list *rivals);

cm_status evidence_fold(evidence *e, uint32_t move);
