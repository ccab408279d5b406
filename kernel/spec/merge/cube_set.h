/* Sets of cubes as graphs with shared parts, so that a set is counted before it is listed. */
#pragma once

#include "kernel/logic/diagram.h"
#include "kernel/spec/merge/cube.h"

#include "base/map.h"

/* A node of a store. */
typedef uint32_t cube_set;

enum { NO_CUBES = 0, WIDEST_CUBE = 1 };

typedef struct cube_node {
  uint32_t level;
  cube_set with[2], without; /* the rest of the cubes with each literal of it, and with neither */
  double size;
} cube_node;

/* A set, with the function that its cubes make up. */
typedef struct cover {
  cube_set cubes;
  bdd function;
} cover;

typedef struct cube_store {
  arena *arena;
  diagram *dd;
  LIST(cube_node) nodes;
  LIST(cover) covers;
  map known_covers, known_primes, known_differences;
} cube_store;

/* The store spends the diagram's budget, and fails as it does. */
cm_status cube_store_open(arena *arena, diagram *dd, cube_store *store);

/* Exact up to 2^53. */
static inline double cube_set_size(const cube_store *store, cube_set cubes) {
  return store->nodes.items[cubes].size;
}

/* Covers `on` with cubes that stay within `allowed`; no cube can be widened or dropped.
   Minato and Morreale's recursion. */
cm_status cover_irredundant(cube_store *store, bdd on, bdd allowed, cover *found);

/* All cubes within `allowed` that cannot be widened, by Coudert and Madre's recursion.
   CM_OVER_LIMIT, without a message, if there are more than `most`. */
cm_status all_primes(cube_store *store, bdd allowed, size_t most, cube_set *primes);

/* Fills a zeroed list that has room for the whole set. Many threads may list one store. */
void cube_set_list(const cube_store *store, cube_set cubes, const cube_list *list);
