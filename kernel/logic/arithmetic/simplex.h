/* A quick try at a linear program over the integers. It is exact, and gives up where 128 bits or a
   few branches do not suffice. */
#pragma once

#include "kernel/logic/arithmetic/linear_form.h"
#include "kernel/logic/solve.h"

#define NO_UPPER_LIMIT INT128_MAX

typedef struct linear_program {
  size_t width, height;
  const interval *box; /* for each unknown */
  int128 *factors;     /* row by row, one for each unknown */
  interval *limits;    /* for each row, of its sum: one value, or a lower limit alone */
} linear_program;

/* Starts near `point`, and after a yes leaves a solution there. Lowers `*branches` by those that it
   takes. */
cm_status simplex_solve(arena *scratch, const linear_program *program, size_t *branches,
                        int128 *point, answer *found);
