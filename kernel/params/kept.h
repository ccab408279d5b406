/* The tests of --keep, for the strategies that list every row. */
#pragma once

#include "model/request.h"

typedef struct kept_rows {
  suite tests;      /* the valid ones, completed */
  uint64_t last_id; /* of all, dropped ones too */
  params rest;      /* the model, with further constraints that rule those rows out */
} kept_rows;

/* In the job's arena. Warns of each test that it drops. */
cm_status keep_rows(const request *request, kept_rows *kept);
