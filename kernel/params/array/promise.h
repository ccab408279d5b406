/* Which tuples a covering array of a model has to hold. */
#pragma once

#include "base/bits.h"
#include "model/request.h"

typedef enum row_kind { POSITIVE_ROWS, ANY_ROWS } row_kind;

typedef struct promise {
  const params *model;
  size_t strength;
  size_t highest;    /* no promised tuple is longer */
  uint32_t *orders;  /* for each parameter; 0 for a result */
  uint64_t *members; /* for each group, a bit for each parameter */
  bool even;         /* every tuple of inputs up to the strength is promised, and no other */
  bool has_submodels;
  bool capped; /* a sub-model's order is below the strength, which spares some tuples */
  bool has_negatives;
} promise;

/* The strength alone, whatever the model's orders and groups say. */
cm_status promise_plain(arena *arena, const params *model, size_t strength, promise *made);

cm_status promise_open(arena *arena, const params *model, size_t strength, promise *made);

/* The promise of the request's strategy: `each`, or else `tway`. */
cm_status promise_of_request(const request *request, arena *arena, const params *model,
                             promise *made);

/* Whether a row of values, some of which may be empty, has a negative one. */
bool promise_row_is_negative(const promise *promise, const cell *values);

size_t promise_group_order(const promise *promise, const group *group);

bool promise_in_submodel(const promise *promise, size_t parameter);

/* Whether the tuples of these different parameters are promised. If so, those of any part of them
   are too. */
bool promise_includes(const promise *promise, const uint32_t *parameters, size_t count);
