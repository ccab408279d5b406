#include "base/natural.h"

#include <assert.h>
#include <gmp.h>

#include "base/bits.h"
#include "base/buffer.h"

_Static_assert(_Generic((mp_limb_t)0, uint64_t : true, default : false), "limbs must be uint64_t");

/* The highest limb of a number is never 0. */
static void trim(natural *number) {
  while (number->count && !number->items[number->count - 1])
    number->count--;
}

static cm_status widen(arena *arena, natural *number, size_t count) {
  RESERVE(arena, *number, count);
  while (number->count < count)
    number->items[number->count++] = 0;
  return CM_OK;
}

cm_status natural_set(arena *arena, natural *number, uint64_t value) {
  number->count = 0;
  return natural_add_word(arena, number, value, 0);
}

/* sum += term * factor, moved up by `skip` limbs. */
static cm_status add_multiple(arena *arena, natural *sum, const natural *term, uint64_t factor,
                              size_t skip) {
  if (!term->count)
    return CM_OK;
  size_t end = skip + term->count;
  TRY(widen(arena, sum, MAX(sum->count, end) + 1));
  assert(sum->items);
  uint64_t carry = mpn_addmul_1(sum->items + skip, term->items, (mp_size_t)term->count, factor);
  mpn_add_1(sum->items + end, sum->items + end, (mp_size_t)(sum->count - end), carry);
  trim(sum);
  return CM_OK;
}

cm_status natural_add(arena *arena, natural *sum, const natural *term, size_t shift) {
  return add_multiple(arena, sum, term, UINT64_C(1) << (shift % WORD_BITS), shift / WORD_BITS);
}

cm_status natural_add_word(arena *arena, natural *sum, uint64_t term, size_t shift) {
  return natural_add(arena, sum, &(natural){&term, term != 0, 1}, shift);
}

void natural_subtract(natural *number, const natural *less) {
  if (less->count)
    mpn_sub(number->items, number->items, (mp_size_t)number->count, less->items,
            (mp_size_t)less->count);
  trim(number);
}

/* In place, from the highest limb down: mpn_mul would take memory of its own. */
cm_status natural_multiply(arena *arena, natural *product, const natural *factor) {
  natural twin = *factor;
  if (factor == product)
    NEED(twin.items = arena_copy(arena, twin.items, twin.count, sizeof *twin.items));
  for (size_t i = product->count; i--;) {
    TRY(widen(arena, product, i + 1));
    uint64_t limb = product->items[i];
    product->items[i] = 0;
    TRY(add_multiple(arena, product, &twin, limb, i));
  }
  trim(product);
  return CM_OK;
}

cm_status natural_multiply_word(arena *arena, natural *product, uint64_t factor) {
  TRY(widen(arena, product, product->count + 1));
  mpn_mul_1(product->items, product->items, (mp_size_t)product->count, factor);
  trim(product);
  return CM_OK;
}

uint64_t natural_divide_word(natural *number, uint64_t divisor) {
  if (!number->count)
    return 0;
  uint64_t rest = mpn_divrem_1(number->items, 0, number->items, (mp_size_t)number->count, divisor);
  trim(number);
  return rest;
}

int natural_compare(const natural *a, const natural *b) {
  if (a->count != b->count)
    return a->count < b->count ? -1 : 1;
  return a->count ? mpn_cmp(a->items, b->items, (mp_size_t)a->count) : 0;
}

uint64_t natural_clamp(const natural *number) {
  if (number->count > 1)
    return UINT64_MAX;
  return number->count ? number->items[0] : 0;
}

cm_status natural_read(arena *arena, natural *number, const char *digits) {
  number->count = 0;
  for (; *digits; digits++) {
    TRY(natural_multiply_word(arena, number, 10));
    TRY(natural_add_word(arena, number, (uint64_t)(*digits - '0'), 0));
  }
  return CM_OK;
}

const char *natural_text(arena *arena, const natural *number) {
  enum { DIGITS_AT_ONCE = 19 };
  const uint64_t ten_to_those = UINT64_C(10000000000000000000);
  natural rest = *number;
  rest.items = arena_copy(arena, number->items, number->count, sizeof *rest.items);
  size_t start = 2 * DIGITS_AT_ONCE * (number->count + 1);
  char *digits = arena_alloc(arena, start + 1, 1);
  if (!rest.items || !digits)
    return NULL;
  do {
    uint64_t part = natural_divide_word(&rest, ten_to_those);
    for (int i = 0; i < DIGITS_AT_ONCE && (!i || part || rest.count); i++, part /= 10)
      digits[--start] = (char)('0' + part % 10);
  } while (rest.count);
  return digits + start;
}

const char *decimal_grouped(arena *arena, const char *digits) {
  buffer out = {.arena = arena};
  for (size_t left = strlen(digits); left; left--) {
    if (out.size && left % 3 == 0)
      buffer_char(&out, ',');
    buffer_char(&out, *digits++);
  }
  return buffer_string(&out);
}

const char *natural_grouped(arena *arena, const natural *number) {
  const char *digits = natural_text(arena, number);
  return digits ? decimal_grouped(arena, digits) : NULL;
}

const char *decimal_sum(arena *arena, const char *a, const char *b) {
  natural sum = {0}, term = {0};
  if (natural_read(arena, &sum, a) != CM_OK || natural_read(arena, &term, b) != CM_OK ||
      natural_add(arena, &sum, &term, 0) != CM_OK)
    return NULL;
  return natural_text(arena, &sum);
}
