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

#define COMBINE_CASE(function)                                                             \
  case function:                                                                           \
    for (size_t at = 0; at < words; at += LINE_WORDS)                                      \
      _mm512_storeu_si512(out + at,                                                        \
                          _mm512_ternarylogic_epi64(LINE(a), LINE(b), LINE(c), function)); \
    break;

static TARGET void combine(truth function, uint64_t *out, const uint64_t *a, const uint64_t *b,
                           const uint64_t *c, size_t words) {
  switch (function) { EACH_TRUTH(COMBINE_CASE) }
}

static inline TARGET uint64_t add_lanes(__m512i sums) {
  uint64_t lanes[LINE_WORDS], total = 0;
  _mm512_storeu_si512(lanes, sums);
  for (size_t lane = 0; lane < LINE_WORDS; lane++)
    total += lanes[lane];
  return total;
}

static TARGET uint64_t count(const uint64_t *column, size_t words) {
  __m512i sums = _mm512_setzero_si512();
  for (size_t at = 0; at < words; at += LINE_WORDS)
    sums = _mm512_add_epi64(sums, _mm512_popcnt_epi64(LINE(column)));
  return add_lanes(sums);
}

#include "simd/run.h"

#define VECTOR_BYTES 64
#include "simd/simulate.h"
#include "simd/tally.h"

enum { HELD_LINES = RUN_WORDS / LINE_WORDS };

/* Unrolled in full, so that an array of lines can live in registers. */
#define FOR_HELD_LINES \
  _Pragma("GCC unroll 16") for (size_t at = 0; at < RUN_WORDS; at += LINE_WORDS)
#define HELD held[at / LINE_WORDS]

/* Skips the load if the function ignores the operand, whose rows lie `apart` in its table. */
#define LINE_IF_READ(function, column, operand, apart) \
  ((((function) >> (apart)) ^ (function)) & ~(operand)&0xff ? LINE(column) : HELD)

#define HOLD_CASE(function)                                                         \
  case function:                                                                    \
    FOR_HELD_LINES HELD =                                                           \
        _mm512_ternarylogic_epi64(HELD, LINE_IF_READ(function, b, TRUTH_B, 2),      \
                                  LINE_IF_READ(function, c, TRUTH_C, 1), function); \
    break;

/* Loads and stores bound the speed, so half the registers hold the latest result. */
static TARGET void run_in_registers(const column_step *steps, size_t count, uint64_t *columns,
                                    uint64_t *sums) {
  __m512i held[HELD_LINES];
  FOR_HELD_LINES HELD = _mm512_setzero_si512();
  for (const column_step *step = steps; step < steps + count; step++) {
    const uint64_t *a = columns + (size_t)step->operands[0] * RUN_WORDS;
    const uint64_t *b = columns + (size_t)step->operands[1] * RUN_WORDS;
    const uint64_t *c = columns + (size_t)step->operands[2] * RUN_WORDS;
    if (!step->chained)
      FOR_HELD_LINES HELD = LINE(a);
    switch (step->function) { EACH_TRUTH(HOLD_CASE) }
    if (step->weight) {
      __m512i ones = _mm512_setzero_si512();
      FOR_HELD_LINES ones = _mm512_add_epi64(ones, _mm512_popcnt_epi64(HELD));
      sums[step->out] += step->weight * add_lanes(ones);
    } else if (!step->fleeting) {
      FOR_HELD_LINES _mm512_storeu_si512(columns + (size_t)step->out * RUN_WORDS + at, HELD);
    }
  }
}

static void run(const column_step *steps, size_t count, uint64_t *columns, size_t words,
                uint64_t *sums) {
  if (words == RUN_WORDS)
    run_in_registers(steps, count, columns, sums);
  else
    run_in_memory(steps, count, columns, words, sums);
}

const simd simd_avx512 = {"avx512", combine, count, run, tally, scarce, simulate};
#endif
