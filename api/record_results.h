/* The results that a model expects of given inputs, which need not be those of a valid test. */
#pragma once

#include "kernel/spec/decision/rule_index.h"
#include "model/request.h"

/* What all threads share. */
typedef struct record_model {
  const rule_index *table; /* of a decision table, whose graph is slow for many rules; or NULL */
} record_model;

/* In the job's arena. Refuses a model that has no results to compute. */
cm_status prepare_records(const request *request, record_model *prepared);

/* Sets the results of whole records, which were read from `file`. It warns of one that breaks a
   constraint, divides by zero or leaves a range; one that meets a conflict is an error. */
cm_status compute_records(const request *request, const record_model *prepared, const source *file,
                          suite *records);
