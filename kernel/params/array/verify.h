/* The self-check of a covering array. */
#pragma once

#include "kernel/params/array/promise.h"

/* CM_INTERNAL unless the circuit finds every row valid, and the solver finds every promised tuple
   that is in no row impossible. Cells are values. */
cm_status verify_array(job *job, const promise *promise, const suite *rows);
