/* Sorting whose result is the same with every C library. */
#pragma once

#include "base/arena.h"

/* Negative if `a` comes first, positive if `b` does. */
typedef int index_order(const void *context, uint32_t a, uint32_t b);

/* Ties go by index; so does all, if `order` is NULL. */
void sort_indexes(uint32_t *indexes, size_t count, index_order *order, const void *context);

void sort_words(uint64_t *words, size_t count);

/* 0, 1, ..., count - 1; NULL when out of memory. */
uint32_t *identity_indexes(arena *arena, size_t count);
