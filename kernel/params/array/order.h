/* Putting the most useful rows first. */
#pragma once

#include "kernel/params/greedy/tuple_table.h"

/* After the given rows, each next row is one that covers the most new tuples, as far as a bounded
   amount of work can tell. Rows that cover none are dropped. */
cm_status order_rows(const space *space, table_list *tables, rowset *rows);
