/* A set of combinations, copied out of a diagram so that many threads can ask it about cubes. */
#pragma once

#include "kernel/logic/diagram.h"
#include "kernel/spec/merge/cube.h"

/* Nodes 0 and 1 are the constants. A node comes after its branches. */
typedef struct frozen_node {
  uint32_t level, branch[2];
} frozen_node;

typedef struct frozen_bdd {
  LIST(frozen_node) nodes;
  uint32_t root;
  size_t levels;
} frozen_bdd;

/* Only reads the diagram. */
cm_status bdd_freeze(arena *arena, const diagram *dd, bdd function, frozen_bdd *copy);

/* The same function in a diagram with the same levels. */
cm_status bdd_thaw(const frozen_bdd *shape, diagram *dd, bdd *function);

/* One thread's means of asking a frozen diagram about cubes. */
typedef struct cube_query {
  const frozen_bdd *function;
  struct query_mark *marks; /* for each node, what the current search knows of it */
  uint32_t *free_until;     /* for each level, the furthest one that a branch skips to from there */
  uint64_t *possible;       /* literals */
  uint32_t search;
  uint64_t steps;
} cube_query;

cm_status cube_query_open(arena *arena, const frozen_bdd *searched, cube_query *opened);

bool query_meets(cube_query *search, const uint64_t *cube);

/* Narrows the cube until it lies in the set, preferring false causes. False if they are apart.
 */
bool query_narrow(cube_query *search, uint64_t *cube);

/* Adds to a cube that meets the set the literals that all their common combinations have. */
void query_add_implied(cube_query *search, uint64_t *cube);

/* Of a cube apart from the set: the literals without any one of which it would meet it. */
void query_essential_literals(cube_query *search, const uint64_t *cube, uint64_t *vital);
