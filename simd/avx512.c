/* 512 bits at a time, on x86-64 with ternary logic and the vector population count. */
#include "simd/sets.h"

#if defined(__x86_64__) || defined(EMULATE_AVX512)

/* The tests build this file a second time on SIMDe, to check its logic on any processor. */
#ifdef EMULATE_AVX512
#define TARGET
#else
#include <immintrin.h>
#define TARGET __attribute__((target("avx512f,avx512vpopcntdq")))
#endif

#define LINE(column) _mm512_loadu_si512((column) + at)
#define RESULT(function) _mm512_ternarylogic_epi64(LINE(a), LINE(b), LINE(c), function)

#define COMBINE_CASE(function)                         \
  case function:                                       \
    for (size_t at = 0; at < words; at += LINE_WORDS)  \
      _mm512_storeu_si512(out + at, RESULT(function)); \
    break;

static TARGET void combine(truth function, uint64_t *out, const uint64_t *a, const uint64_t *b,
                           const uint64_t *c, size_t words) {
  switch (function) { EACH_TRUTH(COMBINE_CASE) }
}

#define COUNT_CASE(function)                                                \
  case function:                                                            \
    for (size_t at = 0; at < words; at += LINE_WORDS)                       \
      sums = _mm512_add_epi64(sums, _mm512_popcnt_epi64(RESULT(function))); \
    break;

static TARGET uint64_t count_of(truth function, const uint64_t *a, const uint64_t *b,
                                const uint64_t *c, size_t words) {
  __m512i sums = _mm512_setzero_si512();
  switch (function) { EACH_TRUTH(COUNT_CASE) }
  uint64_t lanes[LINE_WORDS], total = 0;
  _mm512_storeu_si512(lanes, sums);
  for (size_t lane = 0; lane < LINE_WORDS; lane++)
    total += lanes[lane];
  return total;
}

static uint64_t count(const uint64_t *column, size_t words) {
  return count_of(TRUTH_A, column, column, column, words);
}

const simd simd_avx512 = {"avx512", combine, count_of, count};
#endif
