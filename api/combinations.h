/* A table of combinations as gates. */
#pragma once

#include "model/params.h"

/* Adds to the model's circuit the condition that a row is in the table, whose indexes must all be
   in range. Rows that end alike share their gates, so a regular table takes few. */
cm_status wire_combinations(job *job, arena *scratch, params *model, const cm_combinations *table,
                            wire *listed);
