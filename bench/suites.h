/* The groups of benchmarks. What they need lives in `arena`. */
#pragma once

#include "base/arena.h"

/* The column kernels, at every instruction set that this processor has. */
cm_status register_kernels(arena *arena);

/* Whole jobs through the public interface, from the model's text to the last byte. */
cm_status register_jobs(arena *arena);
