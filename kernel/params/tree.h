/* The tree model: a level for each parameter, a branch for each value, a leaf for each row.

   The valid leaves below a node are held as a decision diagram over the binary digits of the
   values, with the results last. It counts them, so any leaf can be found by its rank, and no
   invalid subtree is ever entered. */
#pragma once

#include "kernel/logic/diagram.h"
#include "model/params.h"

typedef struct row_tree {
  const params *model;
  index_list levels;   /* input parameters, the slowest first; those left out must be free */
  uint32_t *first_bit; /* of each level; then the end of the inputs' bits */
} row_tree;

cm_status tree_open(arena *arena, const params *model, index_list levels, row_tree *tree);

static inline const parameter *tree_parameter(const row_tree *tree, size_t level) {
  return &tree->model->parameters.items[tree->levels.items[level]];
}

typedef struct subtree {
  const row_tree *tree;
  size_t depth; /* of its root */
  cell *prefix; /* a row, of which the levels above that depth are set */
  diagram *dd;
  bdd root;
  uint64_t *leaves; /* for each function, from its own top down */
  uint64_t size;    /* UINT64_MAX stands for that many or more */
} subtree;

/* About what the diagram of a model this large takes at best. */
uint64_t tree_least_steps(const row_tree *tree);

/* CM_OVER_LIMIT, without a message, once the diagram has taken `budget` steps. */
cm_status subtree_open(job *job, arena *arena, const row_tree *tree, size_t depth,
                       const cell *prefix, uint64_t budget, subtree *opened);

/* A node on the way to a leaf. */
typedef struct tree_position {
  bdd below;     /* at a leaf, it stands for what the constraints leave of the results */
  uint64_t rank; /* of that leaf, among the node's */
  uint64_t size;
} tree_position;

/* Goes towards the leaf of this rank as far as `depth`, and sets the cells of the levels above. */
tree_position subtree_descend(const subtree *part, uint64_t rank, size_t depth, cell *row);

/* Goes on from a node at level `from`, whose cells the row has, in the same way. */
tree_position subtree_go_on(const subtree *part, tree_position node, size_t from, size_t depth,
                            cell *row);

/* The rank of a valid row's leaf, or UINT64_MAX if it is not the subtree's or no rank reaches it.
 */
uint64_t subtree_rank(const subtree *part, const cell *row);

/* Sets a bit for each valid leaf of a node at `depth`, counting the invalid ones too. */
void subtree_mark_leaves(const subtree *part, bdd below, size_t depth, uint64_t *valid);
