/* Single bits in arrays of words. simd/ has the operations on whole columns. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { WORD_BITS = 64, CACHE_LINE = 64 };

static inline size_t words_for(size_t bits) { return (bits + WORD_BITS - 1) / WORD_BITS; }

static inline bool bit_get(const uint64_t *words, size_t bit) {
  return (words[bit / WORD_BITS] >> (bit % WORD_BITS)) & 1;
}

static inline void bit_set(uint64_t *words, size_t bit) {
  words[bit / WORD_BITS] |= UINT64_C(1) << (bit % WORD_BITS);
}

static inline void bit_clear(uint64_t *words, size_t bit) {
  words[bit / WORD_BITS] &= ~(UINT64_C(1) << (bit % WORD_BITS));
}

static inline unsigned count_ones(uint64_t word) { return (unsigned)__builtin_popcountll(word); }

/* The word must not be 0. */
static inline unsigned lowest_one(uint64_t word) { return (unsigned)__builtin_ctzll(word); }

/* A word whose lowest `count` bits are set; all of them from 64 on. */
static inline uint64_t low_ones(size_t count) {
  return count >= WORD_BITS ? UINT64_MAX : (UINT64_C(1) << count) - 1;
}
