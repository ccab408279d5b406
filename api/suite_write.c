/* Writing a suite that is in memory. */
#include "api/choose.h"
#include "api/suite.h"

enum { TESTS_PER_WRITE = 1024 };

/* A tour leaves out the variables that it does not use, and a row a result that is left open. */
static const column *first_open_column(const cm_suite *given) {
  cm_kind kind = given->model->kind;
  for (size_t t = 0; t < cm_suite_size(given) && kind != CM_MACHINE; t++)
    for (size_t i = 0; i < given->tests.width; i++)
      if (given->tests.tests.items[t].cells[i] == CELL_NONE &&
          (kind == CM_SPEC || !given->columns->items[i].expected))
        return &given->columns->items[i];
  return NULL;
}

static cm_status check_format(job *job, const cm_suite *given, const suite_format_row *format) {
  bool is_read_back = format->open == open_csv || format->open == open_tsv ||
                      format->open == open_jsonl || format->write == write_document;
  const column *open = is_read_back ? NULL : first_open_column(given);
  if (open)
    return invalid(job, NOWHERE,
                   "a test leaves '%s' open, which the %s format cannot show; write csv, or keep "
                   "the suite in a new one, which completes its tests",
                   open->name, format->choice.name);
  if (format->write && cm_suite_size(given) > format->most_tests)
    return refuse(job, NOWHERE, "the suite has %s tests, and the %s format holds at most %s",
                  grouped(cm_suite_size(given)).text, format->choice.name,
                  grouped(format->most_tests).text);
  return CM_OK;
}

static cm_status write_in_batches(const request *request, const cm_suite *given,
                                  encoder_opener *open, const cm_output *output) {
  arena *lasting = request->job->arena, *scratch;
  encoder format = {.head.arena = lasting, .tail.arena = lasting};
  NEED(scratch = arena_child(lasting));
  TRY(open(request, &given->shape, &format));
  TRY(call_write(output, &format.head));
  for (size_t first = 0, size = cm_suite_size(given); first < size; first += TESTS_PER_WRITE) {
    batch some = {MIN(size - first, TESTS_PER_WRITE), .tests = given->tests.tests.items + first};
    buffer bytes = {.arena = scratch};
    TRY(format.encode(format.context, &some, scratch, &bytes));
    TRY(call_write(output, &bytes));
    TRY(job_poll(request->job));
    arena_clear(scratch);
  }
  return call_write(output, &format.tail);
}

cm_status suite_write(request request, const cm_suite *given, const suite_format_row *format,
                      const cm_output *output) {
  request.strategy = given->strategy;
  request.columns = given->columns;
  request.kept = &given->tests; /* where a writer looks for the first id, and for tests' names */
  TRY(check_format(request.job, given, format));
  if (format->open)
    return write_in_batches(&request, given, format->open, output);
  buffer bytes = {.arena = request.job->arena};
  TRY(format->write(&request, &given->shape, &given->tests, &bytes));
  return call_write(output, &bytes);
}

static cm_status write_suite(cm_job *handle, const cm_suite *given, const cm_output *output) {
  request request;
  const suite_format_row *format;
  TRY(call_begin(handle, given->model, &request));
  TRY(choose_suite_format(&request, output->name, &format));
  return suite_write(request, given, format, output);
}

cm_status cm_suite_write(cm_job *job, const cm_suite *suite, const cm_output *output) {
  return call_end(job, write_suite(job, suite, output));
}
