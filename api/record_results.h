/* The results that a model expects of given inputs, which need not be those of a valid test. */
#pragma once

#include "model/request.h"

/* Refuses a model that has no results to compute. */
cm_status require_results(const request *request);

/* Sets the results of whole records, which were read from `file`. It warns of one that breaks a
   constraint, divides by zero or leaves a range; one that meets a conflict is an error. */
cm_status compute_records(const request *request, const source *file, suite *records);
