/* Which tuples a covering array of a model has to hold. */
#pragma once

#include "base/bits.h"
#include "model/request.h"

typedef enum row_kind { POSITIVE_ROWS, ANY_ROWS } row_kind;

typedef struct tuple_criterion {
  const params *model;
  size_t strength;
  size_t highest;    /* no promised tuple is longer */
  uint32_t *orders;  /* for each parameter; 0 for a result */
  uint64_t *members; /* for each group, a bit for each parameter */
  bool even;         /* every tuple of inputs up to the strength is promised, and no other */
  bool has_submodels;
  bool capped; /* a sub-model's order is below the strength, which spares some tuples */
  bool has_negatives;
} tuple_criterion;

/* The strength alone, whatever the model's orders and groups say. */
cm_status criterion_plain(arena *arena, const params *model, size_t strength,
                          tuple_criterion *made);

cm_status criterion_open(arena *arena, const params *model, size_t strength, tuple_criterion *made);

/* --strength, or else the model's own, or else 2. */
size_t requested_strength(const request *request, const params *model);

/* The criterion of `tway`. */
cm_status criterion_of_request(const request *request, arena *arena, const params *model,
                               tuple_criterion *made);

/* Whether a row of values, some of which may be empty, has a negative one. */
bool criterion_row_is_negative(const tuple_criterion *criterion, const cell *values);

/* How many sub-models there are, and inputs outside all of them. */
size_t criterion_units(const tuple_criterion *criterion);

size_t criterion_group_order(const tuple_criterion *criterion, const group *group);

bool criterion_in_submodel(const tuple_criterion *criterion, size_t parameter);

/* Whether the tuples of these different parameters are promised. If so, those of any part of them
   are too. */
bool criterion_includes(const tuple_criterion *criterion, const uint32_t *parameters, size_t count);
