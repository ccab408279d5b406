/* Covering arrays from algebra, for columns without constraints. Each comes as a suite whose cells
   are symbols from 0 on; a column is free in a row where its symbol is past its size. */
#pragma once

#include "base/random.h"
#include "model/suite.h"

typedef struct shape {
  size_t strength;     /* 2 or more */
  size_t columns;      /* more than the strength */
  const size_t *sizes; /* of the columns, falling, and 2 or more */
} shape;

/* The fewest rows that hold all pairs of this many two-valued columns, two or more. */
size_t binary_pair_rows(size_t columns);

/* Appends the smallest array that a formula gives, if it has fewer than `rows` rows. */
cm_status algebra_by_formula(const shape *wanted, size_t rows, suite *made);

/* Inflated arrays cover the widest columns only, mostly in the fewest rows that can. Over a field
   they have one column more than its order; as a zero-sum array, one more than the strength. */
enum { ZERO_SUM = 1 }; /* in place of an order */

/* The order of the field that suits best, or 0 if none does. */
size_t inflation_field(const shape *wanted);

uint64_t inflated_rows(const shape *wanted, size_t order);

/* Sets the width of an empty suite, and appends the rows. */
cm_status algebra_inflated(const shape *wanted, size_t order, suite *made);

/* The constructions that take a search, and how much each has been tried. */
typedef struct construction_set construction_set;

/* Collects those that would have fewer than `rows` rows. */
cm_status constructions_open(arena *arena, const shape *wanted, size_t rows, uint64_t seed,
                             construction_set **opened);

/* Tries one construction for fewer than `rows` rows, and appends its rows if it succeeds. They may
   leave a few tuples for further rows, which are allowed for. Adds to `*work` a few times `allowed`
   at most. */
cm_status constructions_try(construction_set *set, size_t rows, uint64_t allowed, uint64_t *work,
                            suite *made);
