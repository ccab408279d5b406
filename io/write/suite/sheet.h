/* A suite of any kind as rows of text: one for each test, or for each step of a tour. */
#pragma once

#include "io/write/suite/remarks.h"

typedef struct heading {
  const char *name;
  const char *description; /* or NULL */
  bool expected;
} heading;

typedef struct sheet {
  const request *request;
  LIST(heading) headings;
  const char **edges;  /* for each transition, if the sheet has that column; else NULL */
  size_t first_column; /* of the model's, among the headings */
  remark remarks[REMARKS];
  size_t remark_count;
} sheet;

cm_status sheet_open(const request *request, const suite_shape *shape, sheet *opened);

/* Sets `cells` to the test's rows, one after another, all in `scratch`. */
cm_status sheet_rows(const sheet *sheet, arena *scratch, const test *test, text_list *cells);

/* As in `type("two words", 3)`. */
void put_token_call(buffer *out, const machine *machine, const token_call *made);

/* The model's file name without folder and extension, as a title. */
slice model_title(const model *model);
