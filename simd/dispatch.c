/* Chooses an instruction set at run time, so that one binary serves every processor. */
#include <stdlib.h>
#include <strings.h>

#include "simd/sets.h"

const simd *simd_at(size_t index) {
  if (index == 0)
    return &simd_portable;
#if defined(__x86_64__)
  if (index == 1 && __builtin_cpu_supports("avx2"))
    return &simd_avx2;
  if (index == 2 && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vpopcntdq"))
    return &simd_avx512;
#elif defined(__aarch64__)
  if (index == 1)
    return &simd_neon;
#endif
  return NULL;
}

const simd *simd_best(void) {
  const char *cap = getenv("CASEMILL_SIMD");
  size_t index = 0;
  while (simd_at(index + 1) && !(cap && strcasecmp(cap, simd_at(index)->name) == 0))
    index++;
  return simd_at(index);
}
