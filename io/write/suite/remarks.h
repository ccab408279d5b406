/* The columns that may follow a test's cells in a tabular format. */
#pragma once

#include "io/formats.h"

typedef enum remark {
  REMARK_RULE,
  REMARK_VALIDITY,
  REMARK_NAME,
  REMARK_PURPOSE,
  REMARK_ANY,
  REMARKS
} remark;

const char *remark_heading(remark which);

/* Lists those that the suite has, and returns how many. A table for people to read shows rule
   numbers unasked, and marks free causes in their own cells. */
size_t list_remarks(const request *request, const suite_shape *shape, bool for_people,
                    remark listed[static REMARKS]);

/* The names of what a merged rule leaves free, one for each call and then NULL: columns, and then
   comparisons of inputs that are free only in part. Start `*at` at 0. */
const char *next_free_name(const request *request, const test *test, size_t *at);

/* Its text for a test, which may be built in `spare`; "" if that fails. */
const char *remark_text(const request *request, const test *test, remark which, buffer *spare);

/* A text with an item to a line, on one line; likewise in `spare`. */
const char *join_items(const char *items, const char *joint, buffer *spare);

/* A purpose as a further member of a JSON object. */
void put_json_purpose(const char *purpose, buffer *spare, buffer *out);
