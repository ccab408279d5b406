/* A whole tree as a series of subtrees, in order. Most trees are one. Where its diagram would be
   too large, the solver picks the values of the upper levels, and diagrams hold what lies below. */
#pragma once

#include "kernel/logic/solve.h"
#include "kernel/params/tree.h"

typedef struct tree_walk {
  job *job;
  arena *arena;
  const row_tree *tree;
  size_t deepest;  /* no subtree starts below this level */
  uint64_t budget; /* for each subtree's diagram */

  bool started;
  size_t depth;
  cell *row; /* a valid one, through the root of the last subtree */
  wire *assumed;
  params model; /* a copy, whose circuit may grow */
  solver *sat;
} tree_walk;

/* Opens the next subtree in `arena`; CM_STOP after the last. Set the walk's first five members. */
cm_status walk_next(tree_walk *walk, arena *arena, subtree *next);
