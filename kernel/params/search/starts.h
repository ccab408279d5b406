/* The complete suites that a search can start from: a greedy construction, by rows or by columns,
   which may fill in and complete an array from algebra. */
#pragma once

#include "kernel/params/algebra/algebra.h"
#include "kernel/params/greedy/aetg.h"
#include "kernel/params/search/budget.h"

/* A greedy construction, and the inflated array that it starts from. */
typedef struct start_recipe {
  bool by_columns;
  size_t order; /* as for `algebra_inflated`; or 0 for no array */
} start_recipe;

typedef struct array_starts {
  row_builder *builder;
  const array_budget *limit;
  arena *arena;
  table_list tables; /* opened when they are first needed */
  shape shape;       /* of strength 0 if algebra has nothing to offer */
  shape core;        /* its widest columns, or the same for searched constructions */
  start_recipe recipes[3];
  size_t recipe_count, next_recipe;
  start_recipe best;
  uint64_t refining, most_refining; /* see `ipog_plan` */
  construction_set *constructions;  /* opened when it is first needed */
  suite found;                      /* by one of those, and not yet completed */
  size_t core_rows;                 /* the fewest that a construction has given */
  uint64_t work;                    /* of all but the first suite */
} array_starts;

/* Makes a first suite, in `*work`. CM_OVER_LIMIT if it would not fit in memory. */
cm_status starts_open(arena *arena, row_builder *builder, const array_budget *limit,
                      array_starts *opened, rowset *rows, uint64_t *work);

/* Each of the others replaces a complete suite by a smaller one, if it finds one. They add nothing
   to the work if they have nothing left to try. */

cm_status start_from_formula(array_starts *starts, rowset *rows);

/* Tries the next recipe that takes no more than about `allowed`, and whose array would make up
   much of the suite. */
cm_status start_from_recipe(array_starts *starts, uint64_t allowed, rowset *rows);

/* Follows the best recipe with other random choices, and by columns with more sweeps. */
cm_status start_again(array_starts *starts, rowset *rows);

/* Searches, on one thread and for a few times `allowed` at most, for an array from algebra that has
   fewer than `rows` rows. */
cm_status seek_construction(array_starts *starts, uint64_t allowed, size_t rows);

/* Completes that array, if one was found. */
cm_status start_from_construction(array_starts *starts, rowset *rows);
