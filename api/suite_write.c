/* Writing a suite that is in memory. */
#include "api/choose.h"
#include "api/printer.h"
#include "api/suite.h"
#include "kernel/suite/stream.h"

enum { TESTS_PER_WRITE = 1024 };

/* A tour leaves out the variables that it does not use, and a row a result that is left open. */
static const column *first_open_column(const request *request, const suite *tests) {
  cm_kind kind = request->model->kind;
  for (size_t t = 0; t < tests->tests.count && kind != CM_MACHINE; t++)
    for (size_t i = 0; i < tests->width; i++)
      if (tests->tests.items[t].cells[i] == CELL_NONE &&
          (kind == CM_SPEC || !request->columns->items[i].expected))
        return &request->columns->items[i];
  return NULL;
}

static cm_status check_format(const request *request, const suite *tests,
                              const suite_format_row *format) {
  bool is_read_back = format->open == open_csv || format->open == open_tsv ||
                      format->open == open_jsonl || format->write == write_document;
  const column *open = is_read_back ? NULL : first_open_column(request, tests);
  if (open)
    return invalid(request->job, NOWHERE,
                   "a test leaves '%s' open, which the %s format cannot show; write csv, or keep "
                   "the suite in a new one, which completes its tests",
                   open->name, format->choice.name);
  if (format->write && tests->tests.count > format->most_tests)
    return refuse(
        request->job, NOWHERE, "the suite has %s tests, and the %s format holds at most %s",
        grouped(tests->tests.count).text, format->choice.name, grouped(format->most_tests).text);
  return CM_OK;
}

static cm_status write_in_batches(const request *request, const suite *tests,
                                  const suite_shape *shape, encoder_opener *open,
                                  const cm_output *output) {
  printer out;
  sink stream;
  suite some = {arena_child(request->job->arena), .width = tests->width};
  NEED(some.arena);
  TRY(printer_open(request, shape, open, output, &out, &stream));
  for (size_t first = 0; first < tests->tests.count; first += TESTS_PER_WRITE) {
    some.tests.items = tests->tests.items + first;
    some.tests.count = MIN(tests->tests.count - first, TESTS_PER_WRITE);
    TRY(send_tests(&stream, &some));
    TRY(job_poll(request->job));
    arena_clear(some.arena);
  }
  return printer_close(request->job, &out);
}

cm_status write_tests(request request, const suite *tests, const suite_shape *shape,
                      const suite_format_row *format, const cm_output *output) {
  request.kept = tests; /* where a writer looks for the first id, and for tests' names */
  TRY(check_format(&request, tests, format));
  if (format->open)
    return write_in_batches(&request, tests, shape, format->open, output);
  buffer bytes = {.arena = request.job->arena};
  TRY(format->write(&request, shape, tests, &bytes));
  return call_write(output, &bytes);
}

static cm_status write_suite(cm_job *handle, const cm_suite *given, const cm_output *output) {
  request request;
  const suite_format_row *format;
  TRY(call_begin(handle, given->model, &request));
  TRY(choose_suite_format(&request, output->name, &format));
  request.strategy = given->strategy;
  request.columns = given->columns;
  return write_tests(request, &given->tests, &given->shape, format, output);
}

cm_status cm_suite_write(cm_job *job, const cm_suite *suite, const cm_output *output) {
  return call_end(job, write_suite(job, suite, output));
}
