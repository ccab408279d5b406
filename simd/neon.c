/* 128 bits at a time, on 64-bit Arm. */
#include "simd/sets.h"

#ifdef __aarch64__
#include <arm_neon.h>

#define TARGET
typedef uint64_t vector __attribute__((vector_size(16), aligned(8)));

static uint64_t count(const uint64_t *column, size_t words) {
  uint64x2_t sums = vdupq_n_u64(0);
  for (size_t line = 0; line < words; line += LINE_WORDS) {
    uint8x16_t bytes = vdupq_n_u8(0);
    for (size_t at = line; at < line + LINE_WORDS; at += 2)
      bytes = vaddq_u8(bytes, vcntq_u8(vreinterpretq_u8_u64(vld1q_u64(column + at))));
    sums = vpadalq_u32(sums, vpaddlq_u16(vpaddlq_u8(bytes)));
  }
  return vaddvq_u64(sums);
}

#include "simd/combine.h"
#include "simd/run.h"

#define VECTOR_BYTES 16
#include "simd/simulate.h"
#include "simd/tally.h"

const simd simd_neon = {"neon", combine, count, run_in_memory, tally, scarce, simulate};
#endif
