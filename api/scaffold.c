#include "api/call.h"
#include "api/produce.h"
#include "io/scaffold/folder.h"

/* Compilers and test runners give up not far beyond these. */
enum { LIMIT_SCAFFOLD_TESTS = 100000, LIMIT_SCAFFOLD_STEPS = 1000000 };

static cm_status choose_framework(const request *request, const framework **chosen) {
  static const framework *const frameworks[] = {&pytest_framework, &cmocka_framework,
                                                &junit_framework};
  const char *wanted = request->settings->framework;
  for (size_t i = 0; i < COUNT_OF(frameworks) && wanted; i++) {
    *chosen = frameworks[i];
    if (slice_is_word(slice_of(wanted), frameworks[i]->name))
      return CM_OK;
  }
  if (!wanted)
    return invalid(request->job, NOWHERE, "name a framework with --for: pytest, cmocka or junit");
  return invalid(request->job, NOWHERE, "--for takes pytest, cmocka or junit, not '%s'", wanted);
}

static cm_status check_suite(job *job, const suite *tests) {
  uint64_t steps = 0;
  for (size_t t = 0; t < tests->tests.count; t++)
    steps += tests->tests.items[t].step_count;
  if (tests->tests.count == 0)
    return invalid(job, NOWHERE, "the suite has no tests to write");
  if (steps > LIMIT_SCAFFOLD_STEPS)
    return refuse(job, NOWHERE,
                  "the suite has %s steps, and a scaffold holds at most %s; take fewer with "
                  "--limit or --shard, or use 'casemill run'",
                  grouped(steps).text, grouped(LIMIT_SCAFFOLD_STEPS).text);
  return CM_OK;
}

static cm_status write_scaffold(cm_job *handle, const model *model, const char *folder) {
  request request;
  const framework *framework;
  suite_shape shape;
  suite tests;
  TRY(call_begin(handle, model, &request));
  TRY(choose_framework(&request, &framework));
  TRY(produce_prepare(&request, &shape));
  TRY(produce_suite(&request, LIMIT_SCAFFOLD_TESTS, "a scaffold", &tests));
  TRY(check_suite(request.job, &tests));
  return save_scaffold(&request, framework, &tests, *folder ? folder : ".");
}

cm_status cm_scaffold(cm_job *job, const cm_model *model, const char *folder) {
  return call_end(job, write_scaffold(job, model, folder));
}
