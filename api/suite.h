/* Suites in memory. */
#pragma once

#include "api/call.h"
#include "api/tables.h"
#include "api/views.h"
#include "io/formats.h"
#include "io/read/suite/suite.h"

struct cm_suite {
  arena *arena; /* a root, with a cap of its own */
  const model *model;
  const char *strategy; /* that made it, or "hand" */
  suite_shape shape;
  suite tests;      /* all with ids; in a child of `arena` */
  uint64_t last_id; /* the greatest */
  /* The model's, until tests bring further entries; from then on copies in `column_arena`. */
  const layout *columns;
  const cm_column *public_columns;
  arena *column_arena;
  test_view view; /* with room for any of the tests */
};

/* The path that stands for a suite in memory. It is told by its address, so no file's can be it. */
extern const char SUITE_IN_MEMORY[];

/* An empty suite. `*made` is for the caller to free, even after a failure. */
cm_status suite_open(cm_job *handle, const model *model, cm_suite **made);

/* The same, shaped for the tests of the job's strategy, which it prepares the request for. */
cm_status suite_open_for_strategy(cm_job *handle, const model *model, request *request,
                                  cm_suite **made);

void widen_shape(suite_shape *shape, const test *test);

/* A test_visitor that appends a copy to the cm_suite `context`. */
cm_status suite_append(void *context, const test *test);

/* Takes over what the request has gained: entries of the suite's columns, and refusals. */
cm_status suite_adopt(cm_suite *into, const request *request);

/* Ends a call that makes a suite, which it frees on failure. */
cm_status suite_end_call(cm_job *handle, cm_status status, cm_suite **made);

/* Writes tests that have the request's columns. */
cm_status write_tests(request request, const suite *tests, const suite_shape *shape,
                      const suite_format_row *format, const cm_output *output);

/* As read_suite, for the file at `path` or for the job's suite in memory. */
cm_status read_given_suite(request *request, const char *path, suite_use use, coverage *found,
                           suite *tests);
