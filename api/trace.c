/* trace: each requirement with its tests. */
#include "io/write/report/trace.h"
#include "api/call.h"
#include "api/choose.h"
#include "api/produce.h"
#include "kernel/trace/conditions.h"
#include "kernel/trace/requirements.h"

/* docs/limits.md lists these. */
enum { LIMIT_TRACED_TESTS = 1000000, LIMIT_TRACED_DECISIONS = 10000000 };

static cm_status summarize_trace(job *job, const trace_matrix *matrix, size_t tests,
                                 size_t *lacking) {
  size_t needing = 0, paired = 0;
  *lacking = 0;
  for (size_t i = 0; i < matrix->requirements.count; i++) {
    needing += !matrix->requirements.items[i].is_constraint;
    *lacking += lacks_tests(&matrix->requirements.items[i]);
  }
  for (size_t i = 0; i < matrix->conditions.count; i++)
    paired += matrix->conditions.items[i].kind != NULL;
  job->summary.size = 0;
  summarize(job, "%s test%s for %s of %s requirement%s", grouped(tests).text, plural(tests),
            grouped(needing - *lacking).text, grouped(needing).text, plural(needing));
  if (matrix->conditions.count)
    summarize(job, "independence pairs for %s of %s conditions", grouped(paired).text,
              grouped(matrix->conditions.count).text);
  NEED(buffer_string(&job->summary));
  return CM_OK;
}

static cm_status find_matrix(const request *request, const suite *tests, trace_matrix *matrix) {
  job *job = request->job;
  requirement_tracer *tracer;
  TRY(tracer_open(request, &tracer));
  TRY(trace_requirements(tracer, tests, &matrix->requirements));
  if (!matrix->requirements.count)
    return invalid(
        job, NOWHERE, "%s has no requirements to trace: %s", request->model->source->name,
        request->model->kind == CM_SPEC ? "it has no rules" : "only GraphWalker's tags name them");
  if (request->model->kind != CM_SPEC)
    return CM_OK;
  if (tests->tests.count * request->model->spec.flow->rules.count <= LIMIT_TRACED_DECISIONS)
    return trace_conditions(request, tests, matrix);
  warn(job, "limit", NOWHERE, "conditions are left out, as tests times rules are more than %s",
       grouped(LIMIT_TRACED_DECISIONS).text);
  return CM_OK;
}

static cm_status trace(cm_job *handle, const model *model, const char *path,
                       const cm_output *output) {
  static const char *const formats[] = {"table", "csv", "json", "xlsx", "html", NULL};
  static trace_writer *const writers[] = {write_trace_table, write_trace_csv, write_trace_json,
                                          write_trace_xlsx, write_trace_html};
  request request;
  suite_shape shape;
  suite tests;
  trace_matrix matrix = {0};
  size_t format, lacking;
  TRY(call_begin(handle, model, &request));
  if (model->kind == CM_PARAMS)
    return invalid(request.job, NOWHERE,
                   "a parameter model has no requirements to trace; "
                   "'casemill coverage' tells what a suite of it covers");
  TRY(choose_report_format(&request, output->name, formats, &format));
  TRY(call_need_flow(&request));
  TRY(produce_prepare(&request, &shape));
  TRY(path ? produce_read_whole(&request, path, &tests)
           : produce_suite(&request, LIMIT_TRACED_TESTS, "a trace", &tests));
  TRY(find_matrix(&request, &tests, &matrix));
  TRY(summarize_trace(request.job, &matrix, tests.tests.count, &lacking));
  buffer text = {.arena = request.job->arena};
  TRY(writers[format](
      &(trace_report){&matrix, {&request, &shape, &tests}, request.job->summary.bytes}, &text));
  TRY(call_write(output, &text));
  return lacking ? CM_NEGATIVE : CM_OK;
}

cm_status cm_trace(cm_job *job, const cm_model *model, const char *suite, const cm_output *output) {
  return call_end(job, trace(job, model, suite, output));
}
