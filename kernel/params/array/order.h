/* Putting the most useful rows first. */
#pragma once

#include "kernel/params/greedy/tuple_table.h"

/* After the given rows come those that show every value, then those that complete the pairs, then
   the rest. In each part the next row is one that adds most, as far as a bounded amount of work can
   tell. Rows that cover no tuple are dropped. */
cm_status order_rows(const space *space, table_list *tables, rowset *rows);
