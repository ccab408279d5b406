/* An element is a polynomial over the prime field, written as a number in that base. */
#include "kernel/params/algebra/galois.h"

#include <assert.h>

size_t least_prime_factor(size_t number) {
  for (size_t factor = 2; factor * factor <= number; factor++)
    if (number % factor == 0)
      return factor;
  return number;
}

size_t galois_order_from(size_t least) {
  for (size_t order = least;; order++) {
    size_t prime = least_prime_factor(order), rest = order;
    while (rest % prime == 0)
      rest /= prime;
    if (rest == 1)
      return order;
  }
}

/* Digit by digit; the sum of the higher digits is in the table already. */
static void fill_sums(galois *field, size_t prime) {
  for (size_t a = 0; a < field->order; a++)
    for (size_t b = 0; b < field->order; b++) {
      size_t higher = a ? galois_add(field, a / prime, b / prime) : b / prime;
      field->sums[a * field->order + b] = (uint16_t)(higher * prime + (a + b) % prime);
      if (!galois_add(field, a, b))
        field->negatives[a] = (uint16_t)b;
    }
}

/* Lists the powers of x, where the one that is too long to be an element equals `wrapped`. False
   unless they are all the elements but 0. */
static bool list_powers(const galois *field, size_t prime, size_t wrapped, uint16_t *powers) {
  size_t highest_place = field->order / prime, next = 1;
  for (size_t n = 0; n + 1 < field->order; n++) {
    if (n && next == 1)
      return false;
    powers[n] = (uint16_t)next;
    next = next % highest_place * prime;
    for (size_t carried = powers[n] / highest_place; carried; carried--)
      next = galois_add(field, next, wrapped);
  }
  return next == 1;
}

cm_status galois_open(arena *arena, size_t order, galois *field) {
  assert(order <= LARGEST_FIELD && galois_order_from(order) == order);
  size_t prime = least_prime_factor(order), units = order - 1;
  uint16_t *powers;
  field->order = order;
  ALLOC(arena, field->sums, order * order);
  ALLOC(arena, field->products, order * order);
  ALLOC(arena, field->negatives, order);
  ALLOC(arena, field->inverses, order);
  ALLOC(arena, powers, units);
  fill_sums(field, prime);
  for (size_t wrapped = 1; !list_powers(field, prime, wrapped, powers);)
    wrapped++;
  for (size_t i = 0; i < units; i++) {
    field->inverses[powers[i]] = powers[(units - i) % units];
    for (size_t k = 0; k < units; k++)
      field->products[powers[i] * order + powers[k]] = powers[(i + k) % units];
  }
  return CM_OK;
}
