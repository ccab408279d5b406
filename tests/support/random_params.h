/* Small seeded parameter models, and their rows by brute force, for tests against a slow twin. */
#pragma once

#include "model/params.h"

typedef enum random_feature {
  WITH_CONSTRAINTS = 1,
  WITH_NEGATIVES = 2,
  WITH_SUBMODELS = 4,
  WITH_RESULTS = 8,
  WITH_CONDITIONS = 16, /* WHEN */
  WITH_ALIASES = 32,    /* and weights */
  WITH_ORDERS = 64,     /* `A @ 3` and COVER */
  WITH_EVERYTHING = 127
} random_feature;

/* The text of a PICT model of 3 to 6 inputs with 1 to 4 values each, which some row without a
   negative value satisfies. `features` are ORed. */
const char *random_params_text(arena *arena, uint64_t seed, unsigned features);

/* Every valid row in declared order, the last parameter fastest. Cells are values; result
   parameters count like the others, so two rows may differ in those alone. */
suite every_assignment(arena *arena, const params *model);

/* Every valid choice of inputs once, in that order. A result holds the one value that the
   constraints leave it, or CELL_NONE. */
suite every_row(arena *arena, const params *model);
