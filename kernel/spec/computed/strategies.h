/* The strategies and analyses for a spec that is only a dataflow graph. */
#pragma once

#include "kernel/suite/strategy.h"

extern const kind_row computed_kind;

model_inspector computed_validate, computed_remark, computed_check;

/* CM_INVALID, with the rules that conflict, unless the job allows that and other inputs are left;
   then the summary says that these have no test. It warns of inputs that divide by zero. */
model_inspector computed_require_no_conflict;
