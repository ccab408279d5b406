/* What the constructions that take a search have in common. */
#pragma once

#include "kernel/params/algebra/algebra.h"
#include "kernel/params/binomial.h"

typedef struct construction construction;

typedef struct construction_attempt {
  const shape *wanted;
  arena *scratch;
  rng random;
  uint64_t work, allowed; /* in about nanoseconds */
  suite *made;            /* stays empty unless the attempt succeeds */
} construction_attempt;

struct construction {
  cm_status (*build)(const construction *chosen, construction_attempt *run);
  size_t rows;
  /* The tuples or sets that a random choice would miss, over the logarithm of the number of
     choices. From about 0.6 on, a search seldom succeeds. */
  double hardness;
  bool exhaustive; /* a second attempt would give the same */
  uint64_t tries;  /* so far */
  size_t order;    /* of the field, or of the group on the symbols */
  size_t parts;    /* blocks, or starters */
  size_t shared;   /* coordinates that the blocks have in common */
  size_t cycle;    /* columns that the group rotates */
  bool as_powers;  /* the columns of a cyclotomy */
};

typedef LIST(construction) construction_list;

/* Each appends those of its constructions that have fewer than `rows` rows. */
cm_status list_hash_families(arena *arena, const shape *wanted, size_t rows,
                             construction_list *constructions);
cm_status list_starters(arena *arena, const shape *wanted, size_t rows,
                        construction_list *constructions);
cm_status list_cyclotomies(arena *arena, const shape *wanted, size_t rows,
                           construction_list *constructions);

/* These use nothing but the four basic operations, which round alike on every machine. */
double power(double base, size_t exponent);
double natural_log(double number);
