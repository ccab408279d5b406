/* What a suite shows about any system that passes it: the observation tree and apartness of
   Vaandrager, Garhewal, Rot and Wissmann, "A new approach for active automata learning".

   The tests form a tree, whose nodes stand for states of the system. Two nodes are *apart* if the
   tests apply one word at both and expect different outputs: the system is then in different states
   there. The nodes of the access sequences are the *basis*. A move is *confirmed* once it is proven
   to lead to the same state as its target's access sequence. Its subtree is then folded into the
   target's, so that a word tried after any confirmed path counts for the state that it reaches. */
#pragma once

#include "kernel/machine/fault_domain.h"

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

typedef LIST(struct rival_position) rival_position_list;
typedef LIST(struct apartness_frame) apartness_frame_list;

typedef struct observation_tree {
  arena *arena;
  const mealy *m;
  LIST(tree_node) nodes;
  uint32_t *after;     /* for each move, the node that it leads to from the basis, or NO_INDEX */
  index_list rows;     /* a node's child for each input, or NO_INDEX */
  index_list next_end; /* for each test that can be extended */
  index_list enriched; /* the unconfirmed moves whose trees the last fold added to */
  uint64_t work;
  index_list pairs;
  rival_position_list positions;
  apartness_frame_list frames;
} observation_tree;

/* At first only the moves of the access sequences are confirmed. */
cm_status observation_open(arena *arena, const mealy *m, observation_tree *opened);

static inline bool in_basis(const observation_tree *tree, uint32_t at) {
  return at < tree->m->states;
}
static inline bool is_confirmed(const observation_tree *tree, uint32_t move) {
  return in_basis(tree, tree->after[move]);
}

/* NO_INDEX where no test goes on with this input. */
static inline uint32_t child_of(const observation_tree *tree, uint32_t at, uint32_t input) {
  if (in_basis(tree, at))
    return tree->after[move_index(tree->m, at, input)];
  if (tree->nodes.items[at].row != NO_INDEX)
    return tree->rows.items[(size_t)tree->nodes.items[at].row * tree->m->inputs + input];
  uint32_t child = tree->nodes.items[at].child;
  while (child != NO_INDEX && tree->nodes.items[child].input != input)
    child = tree->nodes.items[child].sibling;
  return child;
}

/* Follows a word from `*at`, adding the nodes that are missing, and leaves `*at` at its end. */
cm_status observation_add(observation_tree *tree, uint32_t *at, word tried);

/* Appends the inputs that lead from the basis to a node, and gives the state that they start in. */
cm_status observation_path(const observation_tree *tree, uint32_t at, index_list *inputs,
                           uint32_t *from);

/* Takes out of `rivals` the nodes that are apart from `subject`. A subject in the basis is allowed
   only before the first fold. */
cm_status drop_apart(observation_tree *tree, uint32_t subject, index_list *rivals);

cm_status observation_fold(observation_tree *tree, uint32_t move);
