/* The promise of `tway` for a small model, by brute force. */
#pragma once

#include "model/params.h"

typedef struct twin_tuple {
  unsigned parameters; /* a bit for each */
  const cell *values;  /* a valid row that holds it */
  bool positive;       /* a valid row without a negative value holds it */
} twin_tuple;

typedef LIST(twin_tuple) twin_tuples;

/* Every promised tuple, of any length, that a valid row holds. */
twin_tuples twin_list(arena *arena, const params *model, size_t strength);

/* Whether a row of values counts for the tuple. */
bool twin_holds(const params *model, const cell *row, const twin_tuple *tuple);

bool twin_is_negative(const params *model, const cell *row);

/* Replaces each alias by the value that it stands for. */
void twin_plain_values(const layout *columns, suite *rows);
