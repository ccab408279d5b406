/* A lower bound: tuples of which no two fit in one valid row. */
#pragma once

#include "kernel/params/search/tuple_weights.h"

/* Looks for such tuples among the rows of a complete suite that are not frozen, of which there must
   be some, and raises `*fewest` to what they prove. The `weights` of a search say which tuples are
   hard to place, and their arena lends the memory. Adds to `*work` about `allowed` at most. */
cm_status find_clique(const rowset *rows, const space *space, const tuple_weights *weights,
                      uint64_t allowed, uint64_t *work, size_t *fewest);
