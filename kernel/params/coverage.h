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
  arena *arena; /* of the review; the caller frees it */
  suite values; /* the tests' inputs */
  bool *valid;  /* for each test */
} row_review;

/* Adds the invalid tests and the wrong ones to the findings. */
cm_status review_rows(const request *request, const suite *tests, coverage *found,
                      row_review *judge);

bool has_all_inputs(const params *model, const cell *values);

/* Appends "OS = mac" to a list that commas divide. */
void describe_value(buffer *out, const params *model, size_t parameter, size_t value);
