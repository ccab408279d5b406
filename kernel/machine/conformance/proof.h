/* When the tests confirm a move. A suite that confirms them all is complete.

   After Simao, Petrenko and Yevtushenko, "On reducing test length for FSMs with extra states". Let
   the basis be pairwise apart, and a system have at most k further states. Follow each word of up
   to k inputs both from the node after the move and from the move's target: these nodes are the
   move's *traversal set*. If the two starts were different states, the pairs along the shortest
   word that shows it would differ too, each by a word of another length. Where every node of the
   traversal set is apart from the basis and from the nodes further along, unless the model is in
   the same state at both, that takes k + 1 further states. So the move is confirmed. */
#pragma once

#include "kernel/machine/conformance/observation_tree.h"

typedef struct traversal_node {
  uint32_t at;
  uint32_t first_below, end_below; /* the traversal set's nodes that lie further along */
} traversal_node;

/* The nodes beyond the basis, each after those further along. */
typedef struct traversal_set {
  LIST(traversal_node) nodes;
  LIST(struct traversal_level) levels;
  index_list rivals;
} traversal_set;

/* Makes a test go on from `at` with `input`. */
typedef cm_status gap_filler(void *context, uint32_t at, uint32_t input);

/* Lists a move's traversal set. Without `fill`, CM_NEGATIVE if the tests do not reach all of it. */
cm_status list_traversal_set(observation_tree *tree, uint32_t move, uint32_t extra,
                             gap_filler *fill, void *context, traversal_set *listed);

/* Sets `listed->rivals` to the nodes that a traversal set's node must be apart from, and is not. */
cm_status find_rivals(observation_tree *tree, traversal_set *listed, size_t index);

/* The same for a node of the basis. */
cm_status find_basis_rivals(observation_tree *tree, uint32_t state, index_list *rivals);

/* Confirms moves until the tests allow no more. The basis must be pairwise apart. */
cm_status confirm_all(job *job, observation_tree *tree, uint32_t extra);

/* Adds the tests that walk from the start, before any fold. */
cm_status add_tests(const fault_domain *d, const machine *machine, const suite *tests,
                    observation_tree *tree);
