/* Starting a space's suite from an algebraic array of its strongest layer. */
#pragma once

#include "kernel/params/array/algebra/algebra.h"
#include "kernel/params/array/greedy.h"

typedef struct blueprints {
  finder *finder;
  table_list *tables;
  arena *arena;
  shape shape;    /* of strength 0 if algebra has nothing to offer */
  cookbook *book; /* opened when it is first needed */
  uint64_t seed;
  uint64_t work; /* on recipes */
} blueprints;

cm_status blueprints_open(arena *arena, finder *finder, table_list *tables, uint64_t seed,
                          blueprints *opened);

/* Each of these replaces a complete suite by a smaller one, if it finds one. */

cm_status blueprints_try_formulas(blueprints *plans, rowset *rows);

/* Adds a few times `allowed` at most to the work, and nothing if no recipe is left to try. */
cm_status blueprints_try_recipe(blueprints *plans, uint64_t allowed, rowset *rows);
