/* The tasks that make a model's covering array, in their order. */
#pragma once

#include "kernel/params/criterion.h"
#include "kernel/params/search/budget.h"

/* Fills in the rows that are there, each of which must allow a valid one, and appends rows until
   the promise is kept: first those without a negative value, then those with one. Cells are values,
   and results get one too. */
cm_status plan_array(job *job, const tuple_criterion *criterion, array_budget *limit, suite *rows);

/* The same for rows of one kind alone, with no regard for what sub-models combine. */
cm_status plan_rows(job *job, const tuple_criterion *criterion, row_kind kind, array_budget *limit,
                    suite *rows);
