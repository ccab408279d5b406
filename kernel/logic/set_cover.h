/* The fewest sets that cover all elements. */
#pragma once

#include "base/job.h"
#include "kernel/logic/bit_matrix.h"

typedef struct set_cover {
  index_list sets; /* rising; none can be left out */
  bool minimal;    /* it is proven that no cover has fewer */
  uint64_t work;   /* how much of the budget it took */
} set_cover;

/* `covers` has a row for each element and a column for each set; no row may be empty. Reduces the
   problem and covers it greedily, then spends up to `budget` steps of about a nanosecond on local
   search and on branch and bound. Only the result stays in `arena`. */
cm_status set_cover_solve(job *job, arena *arena, const bit_matrix *covers, uint64_t budget,
                          uint64_t seed, set_cover *cover);
