/* The self-check of a covering array. */
#pragma once

#include "kernel/params/criterion.h"

/* CM_INTERNAL unless the circuit finds every row valid, and the solver finds every promised tuple
   that is in no row impossible. Cells are values. */
cm_status verify_array(job *job, const tuple_criterion *criterion, const suite *rows);
