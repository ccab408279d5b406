/* Exhaustive bit-parallel simulation: counts by visiting every rule, a tile at a time. Only causes
   that matter are visited. */
#pragma once

#include "kernel/spec/count/model_count.h"

/* About how much work it will be; INFINITY if far too many causes matter. */
cm_status exhaustive_estimate(arena *arena, const count_query *question, double *work);

size_t exhaustive_workers(job *job, double work);

/* As count_models, for a question whose estimate is `work`, and finite. */
cm_status count_exhaustively(job *job, arena *scratch, const count_query *question, double work,
                             arena *arena, natural *counts);
