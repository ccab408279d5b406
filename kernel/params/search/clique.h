/* A lower bound: tuples of which no two fit in one valid row. */
#pragma once

#include "kernel/params/search/cover_counts.h"

/* Looks for such tuples among the rows of a complete suite that are not frozen, of which there must
   be some, and raises `*fewest` to what they prove. The weights of a `search` say which tuples are
   hard to place. Adds to `*work` about `allowed` at most. */
cm_status find_clique(const rowset *rows, const cover_counts *search, uint64_t allowed,
                      uint64_t *work, size_t *fewest);
