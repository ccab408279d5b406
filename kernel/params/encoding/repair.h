/* Moving a valid row into narrower domains with few changes, so that it is valid again. */
#pragma once

#include "base/random.h"
#include "kernel/params/encoding/domains.h"

typedef struct cell_change {
  literal from, to;
} cell_change;

/* A whole row in both forms, and what is known about changing it. */
typedef struct row_under_repair {
  literal *cells;
  uint64_t *bits;
  const uint32_t *costs; /* of changing each shown column, or NULL */
  const literal *pinned; /* the cells that must stay, NO_INDEX for the others; or NULL */
  const literal *donor;  /* NULL; or a valid row within the domains, the only source of new cells */
  uint64_t too_costly;   /* the `cost` at which a repair gives up, or 0 */
} row_under_repair;

typedef struct repairer {
  const space *space;
  cell_change *changes; /* those of the last repair */
  size_t count;
  uint64_t cost;     /* of those among them that the domains have not decided */
  bool *changed;     /* for each column */
  literal *blockers; /* for each of the space's occurrences, a literal of the clause that a row has
                        had */
  uint64_t work;
} repairer;

cm_status repairer_open(arena *arena, const space *space, repairer *opened);

/* The row must lie within the domains as they were at `since`. Changes each column once at most and
   never backtracks, so it may fail where a valid row exists, unless there is a donor and no pin. On
   failure the row is as it was. */
bool repair_row(repairer *tool, const domains *within, checkpoint since,
                const row_under_repair *row, rng *random);

/* Takes back the last repair, which leaves `changes` as they are. */
void repair_undo(const repairer *tool, const row_under_repair *row);
