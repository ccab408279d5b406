/* Columns and tests, as casemill.h shows them. */
#pragma once

#include "model/model.h"

/* Gives each column and value its type. The texts stay those of `columns`. */
cm_status view_columns(arena *arena, const model *model, const layout *columns,
                       const cm_column **shown);

cm_step view_step(const machine *machine, size_t index);
cm_step_detail view_step_detail(const machine *machine, size_t index);

/* Room for one test at a time. Start one as `test_view view = {.arena = arena};`. */
typedef struct test_view {
  cm_test shown; /* first, so that cm_test_value finds the rest */
  arena *arena;
  const model *model;
  const layout *columns;
  const test *test;
  index_list column_of; /* for each field */
  LIST(cm_field) fields;
  LIST(cm_step) steps;
  LIST(cm_step_detail) details;
} test_view;

/* Once there is room for a test of so many steps, `view_test` cannot fail on one. */
cm_status view_reserve(test_view *view, size_t width, size_t steps);

const cm_test *view_test(test_view *view, const model *model, const layout *columns,
                         const test *test);
