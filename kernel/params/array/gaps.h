/* The gaps of a suite: the promised tuples that no row holds, though each shorter part is in one.
 */
#pragma once

#include "kernel/params/tuple_index.h"

/* The run has no `first_rows`. */
typedef cm_status gap_visitor(void *context, const tuple_run *gaps);

/* Visits them on the calling thread, the shortest first and else in no fixed order. An item that
   every row has makes no difference to any tuple, and is part of none. */
cm_status visit_gaps(const tuple_index *lookup, gap_visitor *visit, void *context);
