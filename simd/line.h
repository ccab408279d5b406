/* A line as the vectors of any instruction set. The including file defines VECTOR_BYTES. */
#pragma once

#include "simd/simd.h"

typedef uint64_t line_vector __attribute__((vector_size(VECTOR_BYTES), aligned(8), may_alias));

enum { LINE_VECTORS = LINE_WORDS * sizeof(uint64_t) / VECTOR_BYTES };

/* Unrolled in full, so that a line can live in registers. */
#define FOR_LINE_VECTORS _Pragma("GCC unroll 4") for (size_t v = 0; v < LINE_VECTORS; v++)
