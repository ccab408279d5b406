/* Putting the most useful rows first. */
#pragma once

#include "kernel/params/encoding/space.h"

/* After the given rows come those that show every value, then those that complete the pairs, then
   the rest. In each part the next row is one that adds most, as far as a bounded amount of work can
   tell: the rest go by the longest tuples that it is enough for. If those are the
   promised ones, rows that cover none are dropped. */
cm_status order_rows(const space *space, rowset *rows);
