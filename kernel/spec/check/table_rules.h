/* A decision table that contradicts itself gets no suite. */
#pragma once

#include "model/request.h"

static inline bool is_decision_table(const model *model) {
  return strcmp(model->format, "ceg") != 0;
}

/* CM_INVALID, with the rules that conflict, unless the job allows that and other inputs are left;
   then the summary says that these have no test. Any other spec passes. */
cm_status table_require_no_conflict(const request *request);
