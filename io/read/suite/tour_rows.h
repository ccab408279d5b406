/* Tours in csv or tsv, a row for each step. */
#pragma once

#include "io/read/grid.h"
#include "io/read/suite/tour_draft.h"

/* Only `action` is needed among the columns, which may come in any order. A row belongs to the test
   of its id, or else to that of the row above; a second step 1 starts a new test. */
cm_status read_tour_rows(tour_resolver *resolver, const source *file, const grid *rows,
                         suite *tests);
