/* Finite fields. The elements of one are 0 to order - 1, with 0 and 1 as themselves. */
#pragma once

#include "base/arena.h"

enum { LARGEST_FIELD = 1024 };

typedef struct galois {
  size_t order;
  uint16_t *sums, *products; /* order times order of each */
  uint16_t *negatives, *inverses;
} galois;

size_t least_prime_factor(size_t number);

/* The order of the smallest field with at least this many elements, two or more. */
size_t galois_order_from(size_t least);

/* The order must be a prime power, up to LARGEST_FIELD. */
cm_status galois_open(arena *arena, size_t order, galois *field);

static inline uint16_t galois_add(const galois *field, size_t a, size_t b) {
  return field->sums[a * field->order + b];
}

static inline uint16_t galois_multiply(const galois *field, size_t a, size_t b) {
  return field->products[a * field->order + b];
}

static inline uint16_t galois_dot(const galois *field, const uint16_t *a, const uint16_t *b,
                                  size_t count) {
  uint16_t sum = 0;
  for (size_t i = 0; i < count; i++)
    sum = galois_add(field, sum, galois_multiply(field, a[i], b[i]));
  return sum;
}
