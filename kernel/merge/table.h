/* A merged decision table: for each outcome, the cubes that cover it. */
#pragma once

#include "kernel/merge/cube_set.h"
#include "kernel/merge/region.h"
#include "model/batch.h"
#include "model/request.h"

/* Every walk over a diagram here recurses once for each cause, so this bounds the stack. */
enum { LIMIT_MERGE_CAUSES = 2000 };

typedef struct outcome {
  bdd off;              /* the valid combinations with other effects */
  cube_set first_cover; /* irredundant, but seldom the smallest */
  size_t first, count;  /* its place among the table's cubes */
  bool minimal;
} outcome;

typedef struct merged_table {
  const request *request;
  diagram *dd;
  cube_store store;
  region valid;
  LIST(outcome) outcomes;
  LIST(uint64_t) effects; /* for each outcome, whole words with a bit for each effect */
  size_t first_size;      /* of the first covers together */
  cube_list cubes;
} merged_table;

/* Finds the outcomes that valid combinations have, and a first cover of each, without listing a
   cube. Refuses a table that is too large. */
cm_status find_outcomes(const request *request, merged_table *table);

/* Lists the cubes, as few as this effort finds, and checks them. May be called again. */
cm_status minimise_covers(merged_table *table, double effort);

/* Streams the cubes as tests. */
cm_status stream_merged(const merged_table *table, const sink *out);
