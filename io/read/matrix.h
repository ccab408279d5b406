/* A coverage matrix in CSV: a row for each test, with its name, perhaps a cost, and then 0 or 1
   for each requirement. */
#pragma once

#include "io/read/grid.h"

typedef struct coverage_matrix {
  grid_row header;
  size_t first_requirement; /* its column; the one before holds the costs, unless it is the first */
  size_t tests, requirements;
  grid_row *rows;  /* for each test, at least its cells before the requirements */
  uint64_t *bits;  /* for each test, whole words with a bit for each requirement */
  uint32_t *costs; /* in units of `cost_unit`; or NULL */
  double cost_unit;
} coverage_matrix;

/* Into the job's arena. The path "-" is standard input. */
cm_status read_coverage_matrix(job *job, const char *path, const char *encoding,
                               coverage_matrix *matrix);
