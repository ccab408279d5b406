/* Arrays in which each column is a vector over a field, each row a linear form, and a cell the
   form's value at the vector. Columns whose vectors are independent hold all their tuples. */
#pragma once

#include "kernel/params/algebra/galois.h"
#include "model/suite.h"

/* Appends a row for each form, but for those that read only the first `spared` coordinates; with 0,
   that is the form 0. SIZE_MAX spares none. Each column's `length` coordinates start `stride` after
   the last one's. */
cm_status add_linear_rows(const galois *field, const uint16_t *vectors, size_t length,
                          size_t stride, size_t spared, suite *made);
