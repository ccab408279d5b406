#include "kernel/params/algebra/normals.h"

#include <string.h>

/* From `count` forms, makes one fewer that span those that are 0 at the vector. If all are, the set
   is dependent, and the result is 0. */
static void eliminate(const hash_family *family, const uint16_t *forms, size_t count,
                      const uint16_t *vector, uint16_t *fewer) {
  const galois *field = &family->field;
  size_t length = family->length, pivot = count;
  uint16_t values[LONGEST_VECTOR];
  for (size_t i = 0; i < count; i++) {
    values[i] = galois_dot(field, forms + i * length, vector, length);
    pivot = values[i] ? i : pivot;
  }
  if (pivot == count) {
    memset(fewer, 0, (count - 1) * length * sizeof *fewer);
    return;
  }
  uint16_t scale = field->negatives[field->inverses[values[pivot]]];
  for (size_t i = 0; i < count; i++) {
    uint16_t factor = galois_multiply(field, scale, values[i]);
    for (size_t k = 0; i != pivot && k < length; k++)
      *fewer++ = galois_add(field, forms[i * length + k],
                            galois_multiply(field, factor, forms[pivot * length + k]));
  }
}

/* The `count` forms are 0 at the set's columns from place `count` on. The others are below `end`.
 */
static void extend_set(const hash_family *family, size_t block, column_set *set,
                       const uint16_t *forms, size_t count, size_t end, normals *found) {
  for (size_t c = count - 2; c < end; c++) {
    uint16_t fewer[LONGEST_VECTOR * LONGEST_VECTOR];
    if (c == set->columns[0])
      continue;
    set->columns[count - 1] = (uint16_t)c;
    if (count > 2) {
      eliminate(family, forms, count, family_vector(family, c, block), fewer);
      extend_set(family, block, set, fewer, count - 1, c, found);
      continue;
    }
    eliminate(family, forms, count, family_vector(family, c, block),
              found->forms + (found->count * family->blocks + block) * family->length);
    found->sets[found->count++] = *set;
  }
}

void normals_evaluate(const hash_family *family, size_t column, normals *found) {
  for (size_t s = 0, i = 0; s < found->count; s++)
    for (size_t b = 0; b < family->blocks; b++, i++)
      found->values[i] = galois_dot(&family->field, found->forms + i * family->length,
                                    family_vector(family, column, b), family->length);
}

void normals_find(const hash_family *family, size_t column, normals *found) {
  uint16_t identity[LONGEST_VECTOR * LONGEST_VECTOR] = {0};
  for (size_t i = 0; i < family->length; i++)
    identity[i * family->length + i] = 1;
  for (size_t b = 0; b < family->blocks; b++) {
    found->count = 0;
    extend_set(family, b, &(column_set){{(uint16_t)column}}, identity, family->length,
               family->columns, found);
  }
  normals_evaluate(family, column, found);
}
