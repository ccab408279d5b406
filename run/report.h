/* A report file of a run. Its verdicts wait on disk, since its head holds the totals. */
#pragma once

#include "io/write/report/verdicts.h"

typedef struct run_report run_report;

/* It lives in the job's arena; unless it is finished, `path` stays as it was. */
cm_status report_open(const request *request, const char *path, const run_format *format,
                      run_report **opened);
cm_status report_add(run_report *report, const verdict *result, arena *scratch);
cm_status report_finish(run_report *report, const run_totals *totals);
