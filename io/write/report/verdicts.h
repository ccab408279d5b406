/* Writing what `run` finds: for a terminal, as JUnit XML, and as a page. */
#pragma once

#include "model/request.h"
#include "model/verdict.h"

typedef struct run_totals {
  uint64_t passed, failed;
  double seconds;
  bool interrupted;
  diagnosis_list diagnoses;
} run_totals;

/* Each part is built in `out`'s arena. A report's head and tail are written last, around its
   verdicts. */
typedef struct run_format {
  cm_status (*head)(const request *request, const run_totals *totals, buffer *out);
  cm_status (*verdict)(const request *request, const verdict *result, buffer *out);
  const char *tail;
} run_format;

extern const run_format junit_report, html_report;

void put_failure(const request *request, const verdict *result, buffer *out);
void put_diagnosis(const request *request, const diagnosis *found, buffer *out);
void put_totals(const run_totals *totals, buffer *out);

/* A test's inputs, steps and expected results, as indented lines. */
void put_verdict_lines(const request *request, const verdict *result, buffer *out);
