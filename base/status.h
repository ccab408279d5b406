/* Passing failures up, and arithmetic that cannot overflow. */
#pragma once

#include "casemill.h"

/* Returns from the enclosing function unless `call` gives CM_OK. Arenas own everything, so there
   is nothing to clean up on the way out. */
#define TRY(call)                     \
  do {                                \
    cm_status tried_status_ = (call); \
    if (tried_status_ != CM_OK)       \
      return tried_status_;           \
  } while (0)

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define PRINTF_LIKE(format_index, first) __attribute__((format(printf, format_index, first)))

static inline uint64_t saturating_add(uint64_t a, uint64_t b) {
  uint64_t sum;
  return __builtin_add_overflow(a, b, &sum) ? UINT64_MAX : sum;
}

static inline uint64_t saturating_multiply(uint64_t a, uint64_t b) {
  uint64_t product;
  return __builtin_mul_overflow(a, b, &product) ? UINT64_MAX : product;
}

static inline uint64_t divide_up(uint64_t a, uint64_t b) { return a / b + (a % b != 0); }
