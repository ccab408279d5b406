/* The report of `trace`, in each of its formats. */
#pragma once

#include "io/write/suite/sheet.h"
#include "model/trace.h"

typedef struct trace_report {
  const trace_matrix *matrix;
  sheet_source suite;
  const char *summary;
} trace_report;

typedef cm_status trace_writer(const trace_report *report, buffer *out);

trace_writer write_trace_table, write_trace_csv, write_trace_json, write_trace_xlsx,
    write_trace_html;
