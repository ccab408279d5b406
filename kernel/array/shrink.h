/* Making a complete suite smaller, by algebra and by searches that run side by side. */
#pragma once

#include "kernel/array/budget.h"
#include "kernel/array/greedy.h"

/* Stops once there are no more than `enough` rows, which must be no fewer than the given ones. */
cm_status shrink_rows(finder *finder, table_list *tables, size_t enough, budget *limit,
                      rowset *rows);
