/* What every strategy's judge starts with: which tests are valid, and which expect wrong results.
 */
#pragma once

#include "model/report.h"
#include "model/request.h"

typedef struct row_review {
  const request *request;
  const params *model;
  const suite *tests;
  coverage *found;
  arena *arena;    /* of the review; the caller frees it */
  suite values;    /* the tests' inputs */
  bool *valid;     /* for each test */
  cell **outcomes; /* for each test with all inputs: those, and the results that the model gives */
} row_review;

/* Adds the invalid tests and the wrong ones to the findings. */
cm_status review_rows(const request *request, const suite *tests, coverage *found,
                      row_review *judge);

/* Appends a measure of the results' possible values, if there are any, and lists the missing.
   Marks in `useful`, unless it is NULL, each test that is the first to have one. */
cm_status measure_results(const row_review *judge, bool *useful);

/* For a verifier: CM_INTERNAL, with the first finding, unless the coverage is complete. */
cm_status require_no_fault(job *job, const coverage *found);

bool has_all_inputs(const params *model, const cell *values);

/* Appends "OS = mac" to a list that commas divide. */
void describe_value(buffer *out, const params *model, size_t parameter, size_t value);
