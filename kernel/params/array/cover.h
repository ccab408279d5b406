/* Carrying out one task. */
#pragma once

#include "kernel/params/encoding/task.h"
#include "kernel/params/search/budget.h"

/* Extends `rows`, whose cells are parameters' values or empty, until they meet the task's demands.
   Those that can become valid rows of the task are filled in, and the others are left alone and
   count for nothing. Sets `rows->minimal` to whether no fewer new rows would do, and
   `rows->lower_bound` to a number of new rows that it takes. */
cm_status cover_task(array_task *task, array_budget *limit, suite *rows);
