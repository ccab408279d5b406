/* Two ways to add to a tally few tests that reveal all slips that any valid test can. Each also
   gives a number of tests that no such suite has fewer than, or 0; kept tests make it void. */
#pragma once

#include "kernel/spec/decision/tally.h"

/* By minimum set cover. Does nothing, and clears `small`, if the table has too many tests. */
cm_status select_table_tests_exactly(const request *request, cell_tally *tally, bool *small,
                                     size_t *lower_bound);

/* By making a test for each slip that is still open, and then moving slips from test to test. */
cm_status select_table_tests_by_search(const request *request, cell_tally *tally,
                                       size_t *lower_bound);
