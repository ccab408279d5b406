#include "run/report.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>

#include "io/write/file.h"

struct run_report {
  const request *request;
  const run_format *format;
  cm_file *file;
  FILE *spool;
};

static void release(void *context) {
  const run_report *report = context;
  cm_file_discard(report->file);
  if (report->spool)
    fclose(report->spool);
}

static cm_status spool_failed(const run_report *report) {
  return fail(report->request->job, CM_IO_ERROR, "cannot keep the report in a temporary file: %s",
              strerror(errno));
}

cm_status report_open(const request *request, const char *path, const run_format *format,
                      run_report **opened) {
  run_report *report;
  ALLOC(request->job->arena, report, 1);
  *report = (run_report){request, .format = format};
  TRY(arena_defer(request->job->arena, release, report));
  TRY(file_open(request->job, path, &report->file));
  report->spool = tmpfile();
  *opened = report;
  return report->spool && !fcntl(fileno(report->spool), F_SETFD, FD_CLOEXEC) ? CM_OK
                                                                             : spool_failed(report);
}

cm_status report_add(run_report *report, const verdict *result, arena *scratch) {
  buffer text = {.arena = scratch};
  TRY(report->format->verdict(report->request, result, &text));
  TRY(buffer_status(&text));
  return fwrite(text.bytes, 1, text.size, report->spool) == text.size ? CM_OK
                                                                      : spool_failed(report);
}

cm_status report_finish(run_report *report, const run_totals *totals) {
  const cm_output *out = cm_file_output(report->file);
  buffer head = {.arena = report->request->job->arena};
  TRY(report->format->head(report->request, totals, &head));
  TRY(buffer_status(&head));
  TRY(out->write(out->context, head.bytes, head.size));
  if (fseek(report->spool, 0, SEEK_SET))
    return spool_failed(report);
  char block[BUFSIZ];
  for (size_t size; (size = fread(block, 1, sizeof block, report->spool));)
    TRY(out->write(out->context, block, size));
  if (ferror(report->spool))
    return spool_failed(report);
  TRY(out->write(out->context, report->format->tail, strlen(report->format->tail)));
  cm_file *file = report->file;
  report->file = NULL;
  return cm_file_commit(file);
}
