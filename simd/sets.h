/* The instruction sets. Only the dispatcher knows which of them this processor runs. */
#pragma once

#include "simd/simd.h"

extern const simd simd_portable, simd_avx2, simd_avx512, simd_neon;

/* Expands `X(function)` for all 256 functions, so that each gets a loop of its own. */
#define FOUR_TRUTHS(X, first) X(first) X((first) + 1) X((first) + 2) X((first) + 3)
#define SIXTEEN_TRUTHS(X, first) \
  FOUR_TRUTHS(X, first)          \
  FOUR_TRUTHS(X, (first) + 4) FOUR_TRUTHS(X, (first) + 8) FOUR_TRUTHS(X, (first) + 12)
#define SIXTY_FOUR_TRUTHS(X, first) \
  SIXTEEN_TRUTHS(X, first)          \
  SIXTEEN_TRUTHS(X, (first) + 16) SIXTEEN_TRUTHS(X, (first) + 32) SIXTEEN_TRUTHS(X, (first) + 48)
#define EACH_TRUTH(X)     \
  SIXTY_FOUR_TRUTHS(X, 0) \
  SIXTY_FOUR_TRUTHS(X, 64) SIXTY_FOUR_TRUTHS(X, 128) SIXTY_FOUR_TRUTHS(X, 192)
