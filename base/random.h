/* Repeatable random numbers: Steele, Lea and Flood's SplitMix64. */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct rng {
  uint64_t state;
} rng;

static inline uint64_t scramble(uint64_t bits) {
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31);
}

/* A stream belongs to a work item, never to a thread, so that results repeat. */
static inline rng rng_stream(uint64_t seed, uint64_t item) {
  return (rng){scramble(scramble(seed + 1) + item)};
}

static inline uint64_t rng_next(rng *random) {
  random->state += 0x9e3779b97f4a7c15;
  return scramble(random->state);
}

/* From 0 to bound - 1. */
static inline uint32_t rng_below(rng *random, size_t bound) {
  return (uint32_t)(((rng_next(random) >> 32) * bound) >> 32);
}

static inline void rng_shuffle(rng *random, uint32_t *items, size_t count) {
  for (size_t left = count; left > 1; left--) {
    uint32_t pick = rng_below(random, left), last = items[left - 1];
    items[left - 1] = items[pick];
    items[pick] = last;
  }
}
