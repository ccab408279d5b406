/* The construction for large arrays: one column at a time, the widest first. */
#pragma once

#include "kernel/params/encoding/row_builder.h"

typedef struct ipog_plan {
  const rowset *hints; /* rows to start from, which may have holes; or NULL */
  uint64_t refining;   /* the work that may go into better choices for each column */
  uint64_t seed;
  bool alone; /* on one thread */
} ipog_plan;

/* Whether some tuples are longer than one value, and none have too many columns to choose from. */
bool ipog_applies(const space *space);

/* Makes a complete suite: the space's given rows filled in, and as many more as it takes. Adds to
   `*work` about the nanoseconds that this took. */
cm_status build_by_columns(row_builder *builder, const ipog_plan *plan, uint64_t *work,
                           rowset *rows);

/* About what that takes for so many rows, without refining. */
double ipog_work(const space *space, double rows);

double ipog_bytes(const space *space);
