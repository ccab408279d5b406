/* Counting by visiting every rule, a tile at a time. Only causes that matter are visited. */
#pragma once

#include "kernel/spec/table/census.h"

/* About how much work the sweep will be; INFINITY if far too many causes matter. */
cm_status sweep_estimate(arena *arena, const census *question, double *work);

size_t sweep_workers(job *job, double work);

/* As census_take, for a question whose estimate is `work`, and finite. */
cm_status sweep_count(job *job, arena *scratch, const census *question, double work, arena *arena,
                      natural *counts);
