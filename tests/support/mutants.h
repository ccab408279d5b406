/* The slow, obvious twin of kernel/spec/fault/: builds each faulty circuit, and runs every test on
 * it.
 */
#pragma once

#include "kernel/logic/bit_matrix.h"
#include "model/model.h"

typedef struct mutant_table {
  const model *model;
  suite tests;       /* every valid combination of the columns' values */
  bit_matrix killed; /* a row for each mutant: the tests in which some effect differs */
} mutant_table;

/* Stuck-at faults only, or all that `mutation` promises. The spec must be small. */
mutant_table kill_mutants(arena *arena, const model *model, bool all_classes);

/* The number in the table of a test, which must be valid and expect the right effects. */
size_t table_index(const mutant_table *table, const test *test);

/* The mutants that the suite kills without test `left_out`; and those that any valid test does. */
size_t killed_by(const mutant_table *table, const suite *tests, size_t left_out);
size_t killable(const mutant_table *table);
