/* The data of a tour: a covering array over the variables that it uses, under the requirements
   and the guards along it. */
#pragma once

#include "kernel/machine/reachability.h"

typedef struct data_planner data_planner;

/* To know which combinations are possible, any array will do; a suite wants the user's. */
typedef enum array_quality { ANY_ARRAYS, SUITE_ARRAYS } array_quality;

cm_status planner_open(reachability *reach, array_quality quality, data_planner **opened);

/* Rows with a cell for every variable, valid until the next call; one empty row for a tour that
   uses none. They depend on the tour alone, never on what was asked before. */
cm_status tour_rows(data_planner *planner, const test *tour, const suite **rows);

/* Appends each tour with each of its rows: first every tour once, since that is worth the most.
   The tests that `tests` holds already get the rows that their tours still lack. */
cm_status add_with_data(const request *request, const suite *tours, suite *tests);
