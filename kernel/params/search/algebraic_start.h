/* Starting a space's suite from an algebraic array of its strongest layer. */
#pragma once

#include "kernel/params/algebra/algebra.h"
#include "kernel/params/greedy/aetg.h"

typedef struct algebraic_start {
  row_builder *builder;
  table_list *tables;
  arena *arena;
  shape shape;                     /* of strength 0 if algebra has nothing to offer */
  construction_set *constructions; /* opened when it is first needed */
  uint64_t seed;
  uint64_t work; /* on constructions */
} algebraic_start;

cm_status algebraic_start_open(arena *arena, row_builder *builder, table_list *tables,
                               uint64_t seed, algebraic_start *opened);

/* Each of these replaces a complete suite by a smaller one, if it finds one. */

cm_status start_from_formula(algebraic_start *algebra, rowset *rows);

/* Adds a few times `allowed` at most to the work, and nothing if no construction is left to try. */
cm_status start_from_construction(algebraic_start *algebra, uint64_t allowed, rowset *rows);
