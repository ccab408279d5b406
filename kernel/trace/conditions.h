/* Each use of a condition with the best independence pair that a suite has for it, or why none. */
#pragma once

#include "model/request.h"
#include "model/trace.h"

/* For a spec with a dataflow graph, and valid tests. Allocates in the job's arena. */
cm_status trace_conditions(const request *request, const suite *tests, trace_matrix *found);
