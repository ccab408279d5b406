/* A suite of any kind as rows of text: one for each test, or for each step of a tour. */
#pragma once

#include "base/map.h"
#include "io/write/suite/remarks.h"
#include "io/write/workbook.h"

typedef struct sheet_heading {
  const char *name;
  const char *description; /* or NULL */
  bool expected;
} sheet_heading;

typedef struct suite_sheet {
  const request *request;
  LIST(sheet_heading) headings;
  const char **edges; /* for each transition, if the sheet has that column; else NULL */
  bool conditions;
  size_t first_column; /* of the model's, among the headings */
  remark remarks[REMARKS];
  size_t remark_count;
  map kept_ids; /* to their tests' places, if other columns are carried over */
} suite_sheet;

/* The kept suite's columns that are to be written beside the model's; NULL if there are none. */
static inline const text_list *carried_columns(const request *request) {
  const suite *kept = request->settings->other_columns ? request->kept : NULL;
  return kept && kept->other_columns.count ? &kept->other_columns : NULL;
}

cm_status sheet_open(const request *request, const suite_shape *shape, suite_sheet *opened);

/* Sets `cells` to the test's rows, one after another, all in `scratch`. */
cm_status sheet_rows(const suite_sheet *sheet, arena *scratch, const test *test, text_list *cells);

/* A whole suite as a part of a workbook or of a page. */

typedef struct sheet_source {
  const request *request;
  const suite_shape *shape;
  const suite *tests;
} sheet_source;

workbook_filler add_suite_sheet; /* of a sheet_source */

/* With `anchors`, a test's first row has the id "test-7". */
cm_status put_suite_table(buffer *out, const sheet_source *from, bool anchors);

/* As in `type("two words", 3)`. */
void put_token_call(buffer *out, const machine *machine, const token_call *made);
