/* One column of a hash family against each set of others that is one short of the strength. In a
   block, the whole set is independent if the others' normal is not 0 at the column's vector. */
#pragma once

#include "kernel/params/algebra/galois.h"

enum { LONGEST_VECTOR = 8 };

typedef struct column_set {
  uint16_t columns[LONGEST_VECTOR];
} column_set;

typedef struct hash_family {
  galois field;
  size_t length, blocks;
  size_t columns;    /* so far */
  uint16_t *vectors; /* for each column and block */
} hash_family;

typedef struct normals {
  size_t count;
  column_set *sets; /* the column itself comes first in each */
  uint16_t *forms;  /* for each set and block; 0 where the others are dependent */
  uint16_t *values; /* for each set and block, that form at the column's vector */
} normals;

static inline uint16_t *family_vector(const hash_family *family, size_t column, size_t block) {
  return family->vectors + (column * family->blocks + block) * family->length;
}

/* Fills arrays that have room for all the sets. */
void normals_find(const hash_family *family, size_t column, normals *found);

/* Sets the values anew, after the column's vectors have changed. */
void normals_evaluate(const hash_family *family, size_t column, normals *found);
