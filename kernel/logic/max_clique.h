/* A large set of vertices that are all joined to one another. */
#pragma once

#include "base/job.h"
#include "base/random.h"
#include "kernel/logic/bit_matrix.h"

/* `joined` is symmetric, with an empty diagonal. Searches for `work` steps of about a nanosecond,
   and at least until the clique cannot grow. */
cm_status find_large_clique(job *job, arena *arena, const bit_matrix *joined, uint64_t work,
                            rng *random, index_list *best);
