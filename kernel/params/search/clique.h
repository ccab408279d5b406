/* A lower bound: tuples of which no two fit in one valid row. */
#pragma once

#include "kernel/params/encoding/space.h"

/* Looks for such tuples among the rows of a complete suite that are not frozen, of which there must
   be some, and raises `*fewest` to what they prove. Adds to `*work` about `allowed` at most. */
cm_status find_clique(const space *space, const rowset *rows, uint64_t allowed, uint64_t *work,
                      size_t *fewest);
