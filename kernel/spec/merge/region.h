/* A set of combinations, copied out of a diagram so that many threads can ask it about cubes. */
#pragma once

#include "kernel/logic/diagram.h"
#include "kernel/spec/merge/cube.h"

/* Nodes 0 and 1 are the constants. A node comes after its branches. */
typedef struct region_node {
  uint32_t level, branch[2];
} region_node;

typedef struct region {
  LIST(region_node) nodes;
  uint32_t root;
  size_t levels;
} region;

/* Only reads the diagram. */
cm_status region_copy(arena *arena, const diagram *dd, bdd function, region *copy);

/* The region's function in a diagram with the same levels. */
cm_status region_function(const region *shape, diagram *dd, bdd *function);

/* One thread's means of searching a region. */
typedef struct probe {
  const region *region;
  struct probe_mark *marks; /* for each node, what the current search knows of it */
  uint32_t *free_until;     /* for each level, the furthest one that a branch skips to from there */
  uint64_t *possible;       /* literals */
  uint32_t search;
  uint64_t steps;
} probe;

cm_status probe_open(arena *arena, const region *searched, probe *opened);

bool probe_meets(probe *search, const uint64_t *cube);

/* Narrows the cube until it lies in the region, preferring false causes. False if they are apart.
 */
bool probe_narrow(probe *search, uint64_t *cube);

/* Adds to a cube that meets the region the literals that all their common combinations have. */
void probe_add_implied(probe *search, uint64_t *cube);

/* Of a cube apart from the region: the literals without any one of which it would meet it. */
void probe_vital_literals(probe *search, const uint64_t *cube, uint64_t *vital);
