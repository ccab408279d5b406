/* Version 0.1 gave a table's action a column of 0 and 1 for each of its values: `Fare = child`,
   `Fare = adult`. Such a suite reads as if it had the one column `Fare`. */
#pragma once

#include "io/read/grid.h"
#include "model/request.h"

/* Changes the rows in place, unless no row is such a header. */
cm_status join_value_columns(const request *request, const grid *rows);
