/* Making a complete suite smaller, by algebra and by searches that run side by side. */
#pragma once

#include "kernel/params/greedy/aetg.h"
#include "kernel/params/search/budget.h"

/* Stops at `*fewest` rows, a lower bound that it raises if it can prove a suite minimal. */
cm_status shrink_rows(row_builder *builder, table_list *tables, size_t *fewest, array_budget *limit,
                      rowset *rows);
