/* Random valid tests: what `compare` measures a strategy against. */
#include "kernel/spec/random_patterns.h"
#include "kernel/spec/start.h"
#include "kernel/suite/strategies.h"

cm_status spec_sample(const request *request, const suite *like, uint64_t seed, suite *tests) {
  arena *scratch;
  rule_space space;
  pattern_source source;
  NEED(scratch = arena_child(request->job->arena));
  TRY(rule_space_open(scratch, &request->model->spec, true, &space));
  TRY(pattern_source_open(request->job, scratch, &space, seed, &source));
  rule_list rules = rule_list_of(scratch, &space);
  while (rule_count(&rules) < like->tests.count) {
    TRY(job_poll(request->job));
    TRY(add_random_patterns(&source, 4, &rules));
  }
  rules.matrix.rows = like->tests.count;
  TRY(add_rule_tests(request, &space, NULL, &rules, tests));
  arena_free(scratch);
  return CM_OK;
}
