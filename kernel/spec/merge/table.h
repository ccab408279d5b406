/* A merged decision table: for each outcome, the cubes that cover it. */
#pragma once

#include "kernel/spec/merge/frozen_bdd.h"
#include "kernel/spec/merge/outcomes.h"
#include "model/batch.h"
#include "model/request.h"

/* Every walk over a diagram here recurses once for each cause, so this bounds the stack. */
enum { LIMIT_MERGE_CAUSES = 2000 };

typedef struct merged_table {
  const request *request;
  outcome_covers found;
  frozen_bdd valid;
  cube_list cubes;
} merged_table;

/* Finds the outcomes and makes room for their cubes. Refuses a table that is too large. */
cm_status plan_table(const request *request, merged_table *table);

/* Lists the cubes, as few as this effort finds, and checks them. May be called again. */
cm_status minimise_covers(merged_table *table, double effort);

/* Streams the cubes as tests. */
cm_status stream_merged(const merged_table *table, const sink *out);
