/* The two steps by which IPOG adds a column. */
#pragma once

#include "kernel/params/ipog/column_tuples.h"
#include "kernel/params/ipog/knobs.h"
#include "kernel/params/ipog/partial_rows.h"

typedef struct array_growth {
  arena *arena;
  row_builder *builder;
  partial_rows rows;
  cell_fixer *fixers[GROWTH_LANES]; /* each opened when it is first needed, but for the first */
  uint64_t seed;
  bool alone; /* on one thread */
  excuse_list excuses;
  uint64_t work;
  double done, step; /* of the whole construction: before the new column, and what that adds */
} array_growth;

/* Fills the new column in the rows that leave it free, and then tries to do better for up to
   `refining` work. */
cm_status grow_horizontally(array_growth *growth, column_tuples *tuples, uint64_t refining);

/* Puts each open tuple that is possible into a row: into free cells, or else into a new one. */
cm_status grow_vertically(array_growth *growth, column_tuples *tuples);
