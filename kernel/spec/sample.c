/* Random valid tests, no two alike: what `compare` measures a strategy against. */
#include "kernel/spec/random_patterns.h"
#include "kernel/spec/start.h"
#include "kernel/spec/strategies.h"

/* Rounds of 64 draws without a new rule, after which the solver finds those that are left. */
enum { MOST_IDLE_ROUNDS = 16 };

static cm_status draw_rules(job *job, pattern_source *source, size_t wanted, rule_list *rules) {
  rule_list drawn = rule_list_of(rules->arena, source->space);
  map known = {.arena = rules->arena};
  for (size_t idle = 0; rule_count(rules) < wanted && idle < MOST_IDLE_ROUNDS;) {
    size_t before = rule_count(rules);
    drawn.matrix.rows = 0;
    TRY(job_poll(job));
    TRY(add_random_patterns(source, 4, &drawn));
    for (size_t i = 0; i < rule_count(&drawn) && rule_count(rules) < wanted; i++) {
      TRY(map_intern(&known, rule_key(&drawn, rule_at(&drawn, i)), &(uint32_t){0}));
      if (known.count > rule_count(rules))
        TRY(rules_add(rules, rule_at(&drawn, i)));
    }
    idle = rule_count(rules) > before ? 0 : idle + 1;
  }
  return CM_OK;
}

static cm_status solve_for_rules(job *job, pattern_source *source, size_t wanted,
                                 rule_list *rules) {
  const rule_space *space = source->space;
  solver *sat;
  wire *differs;
  ALLOC(rules->arena, differs, space->variables.count);
  TRY(solver_open(job, rules->arena, &space->logic, &sat));
  solver_require(sat, space->valid);
  bool possible = true;
  for (size_t blocked = 0; possible && rule_count(rules) < wanted;) {
    for (; blocked < rule_count(rules); blocked++) {
      for (size_t i = 0; i < space->variables.count; i++)
        differs[i] = wire_is(space->variables.items[i], !bit_get(rule_at(rules, blocked), i));
      solver_require_any(sat, differs, space->variables.count);
    }
    prefer_random_rule(sat, space, &source->justifier.random);
    TRY(solver_solve(sat, NULL, 0, &possible));
    if (possible)
      TRY(rules_add_solution(rules, space, sat));
  }
  return CM_OK;
}

cm_status spec_sample(const request *request, const suite *like, uint64_t seed, suite *tests) {
  arena *scratch;
  rule_space space;
  pattern_source source;
  NEED(scratch = arena_child(request->job->arena));
  TRY(rule_space_open(scratch, &request->model->spec, true, &space));
  TRY(pattern_source_open(request->job, scratch, &space, seed, &source));
  rule_list rules = rule_list_of(scratch, &space);
  TRY(draw_rules(request->job, &source, like->tests.count, &rules));
  if (rule_count(&rules) < like->tests.count)
    TRY(solve_for_rules(request->job, &source, like->tests.count, &rules));
  TRY(add_rule_tests(request, &space, NULL, &rules, tests));
  arena_free(scratch);
  return CM_OK;
}
