/* Natural numbers of any size, on GMP's limb functions and our own memory. */
#pragma once

#include "base/arena.h"

/* Zero when zeroed. A number must always grow in the same arena. */
typedef LIST(uint64_t) natural;

cm_status natural_set(arena *arena, natural *number, uint64_t value);

/* sum += term * 2^shift. The two must be different numbers. */
cm_status natural_add(arena *arena, natural *sum, const natural *term, size_t shift);
cm_status natural_add_word(arena *arena, natural *sum, uint64_t term, size_t shift);

/* number -= less, which must be no larger. */
void natural_subtract(natural *number, const natural *less);

cm_status natural_multiply(arena *arena, natural *product, const natural *factor);
cm_status natural_multiply_word(arena *arena, natural *product, uint64_t factor);

/* Returns the remainder. */
uint64_t natural_divide_word(natural *number, uint64_t divisor);

int natural_compare(const natural *a, const natural *b);

/* UINT64_MAX where it is no smaller. */
uint64_t natural_clamp(const natural *number);

/* `digits` must be nothing but those. */
cm_status natural_read(arena *arena, natural *number, const char *digits);

/* In decimal, plain or with commas between thousands; NULL when out of memory. */
const char *natural_text(arena *arena, const natural *number);
const char *natural_grouped(arena *arena, const natural *number);
const char *decimal_grouped(arena *arena, const char *digits);
const char *decimal_sum(arena *arena, const char *a, const char *b);
