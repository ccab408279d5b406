/* The construction for arrays of few rows: one row at a time, each cell the one that covers most.
 */
#pragma once

#include "kernel/params/encoding/row_builder.h"
#include "kernel/params/greedy/tuple_table.h"

/* Makes a complete suite: the space's given rows filled in, a valid row like each of the hints, and
   as many more as it takes. Hints may have holes, and may be NULL. */
cm_status build_greedily(row_builder *builder, table_list *tables, const rowset *hints,
                         rowset *rows);

/* About how many nanoseconds that takes for so many rows, and tuples no longer than `longest`. */
double greedy_work(const space *space, size_t longest, double rows);
