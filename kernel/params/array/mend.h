/* Moving a valid row into narrower domains with few changes, so that it is valid again. */
#pragma once

#include "base/random.h"
#include "kernel/params/array/domains.h"

typedef struct change {
  literal from, to;
} change;

/* A whole row in both forms, and what is known about changing it. */
typedef struct patient {
  literal *cells;
  uint64_t *bits;
  const uint32_t *costs; /* of changing each shown column, or NULL */
  const literal *pinned; /* the cells that must stay, NO_INDEX for the others; or NULL */
  const literal *donor;  /* NULL; or a valid row within the domains, the only source of new cells */
} patient;

typedef struct mender {
  const space *space;
  change *changes; /* those of the last mend */
  size_t count;
  bool *changed; /* for each column */
  literal
      *keepers; /* for each of the space's threats, a literal of the clause that a row has had */
  uint64_t work;
} mender;

cm_status mender_open(arena *arena, const space *space, mender *opened);

/* The row must lie within the domains as they were at `since`. Changes each column once at most and
   never backtracks, so it may fail where a valid row exists, unless there is a donor and no pin. On
   failure the row is as it was. */
bool mend(mender *tool, const domains *within, checkpoint since, const patient *row, rng *random);

/* Takes back the last mend, which leaves `changes` as they are. */
void mend_undo(const mender *tool, const patient *row);
