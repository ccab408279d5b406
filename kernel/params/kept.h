/* The tests of --keep, as rows of a parameter model. */
#pragma once

#include "model/request.h"

/* Appends each kept test, with plain values. Its expected results stay if they can be right, so
   that they guide how its empty cells are filled. */
cm_status add_kept_rows(const request *request, suite *tests);
