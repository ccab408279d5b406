/* Making a complete suite smaller, by other starts and by searches that run side by side. */
#pragma once

#include "kernel/params/search/starts.h"

/* Stops at `*fewest` rows, a lower bound that it raises if it can. The rows took `first_work`. */
cm_status shrink_rows(array_starts *starts, uint64_t first_work, size_t *fewest,
                      array_budget *limit, rowset *rows);
