/* A proof that a suite is minimal: a tuple from each row, no two of which fit in one valid row. */
#pragma once

#include "kernel/params/encoding/space.h"

/* Looks for one among the rows of a complete suite that are not frozen, of which there must be
   some. Adds to `*work` about `allowed` at most. */
cm_status find_clique(const space *space, const rowset *rows, uint64_t allowed, uint64_t *work,
                      bool *found);
