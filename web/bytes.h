/* Bytes in memory that grow up to a bound. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Start one as `bytes body = {.bound = 1024};`. */
typedef struct bytes {
  char *start;
  size_t size, capacity, bound;
} bytes;

/* These fail with errno set: to EFBIG where the bound would be passed. */
bool bytes_add(bytes *all, const void *more, size_t size);
bool bytes_read(bytes *all, int descriptor);

void bytes_free(bytes *all);

/* FNV-1a. */
uint64_t bytes_hash(const char *start, size_t size);
