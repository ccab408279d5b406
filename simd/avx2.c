/* 256 bits at a time, on x86-64 with AVX2. */
#include "simd/sets.h"

#ifdef __x86_64__
#include <immintrin.h>

#define TARGET __attribute__((target("avx2")))
typedef __m256i_u vector;

/* Muła's method: a shuffle looks up the count of each half byte. */
static inline TARGET __m256i count_bytes(__m256i bits) {
  __m256i table =
      _mm256_broadcastsi128_si256(_mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4));
  __m256i half = _mm256_set1_epi8(0xf);
  return _mm256_add_epi8(_mm256_shuffle_epi8(table, bits & half),
                         _mm256_shuffle_epi8(table, _mm256_srli_epi16(bits, 4) & half));
}

static TARGET uint64_t count(const uint64_t *column, size_t words) {
  __m256i zero = _mm256_setzero_si256(), sums = zero;
  for (size_t at = 0; at < words; at += LINE_WORDS) {
    const vector *line = (const vector *)(column + at);
    __m256i bytes = _mm256_add_epi8(count_bytes(line[0]), count_bytes(line[1]));
    sums = _mm256_add_epi64(sums, _mm256_sad_epu8(bytes, zero));
  }
  return (uint64_t)(sums[0] + sums[1] + sums[2] + sums[3]);
}

#include "simd/combine.h"
#include "simd/run.h"

#define VECTOR_BYTES 32
#include "simd/simulate.h"
#include "simd/tally.h"

const simd simd_avx2 = {"avx2", combine, count, run_in_memory, tally, scarce, simulate};
#endif
