/* Covering arrays, as the other kernels use them. */
#pragma once

#include "model/report.h"
#include "model/request.h"

/* Appends to `rows`, whose width is the number of parameters, valid rows of plain values that hold
   every possible tuple of up to `strength` values; none if no row is valid. Made for many calls on
   small models: it searches only briefly, and on one thread. */
cm_status brief_array(job *job, const params *model, size_t strength, uint64_t seed, double effort,
                      suite *rows);

/* How many tuples `tway` has to cover in rows without a negative value, leaving out those that
   are part of a larger one: what PICT calls combinations. */
cm_status params_tuple_count(const request *request, uint64_t *count);
