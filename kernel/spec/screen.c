#include "kernel/spec/screen.h"

#include "kernel/logic/conflict.h"
#include "kernel/spec/random_patterns.h"
#include "kernel/spec/strategies.h"

static cm_status need_solver(screened_tests *screened) {
  if (screened->sat)
    return CM_OK;
  TRY(solver_open(screened->request->job, screened->arena, &screened->space->logic,
                  &screened->sat));
  for (size_t i = 0; i < screened->space->variables.count; i++)
    solver_prefer(screened->sat, wire_not(screened->space->variables.items[i]));
  return CM_OK;
}

static cm_status assume_given(screened_tests *screened, size_t index) {
  screened->assumed.count = 0;
  FOR_EACH_ONE (variable, &screened->given.matrix, index)
    PUSH(screened->arena, screened->assumed,
         wire_is(screened->space->variables.items[variable],
                 bit_get(rule_at(&screened->rules, index), variable)));
  return need_solver(screened);
}

cm_status screened_fill(screened_tests *screened, size_t index, wire condition, bool *possible) {
  TRY(assume_given(screened, index));
  PUSH(screened->arena, screened->assumed, screened->space->valid);
  PUSH(screened->arena, screened->assumed, condition);
  TRY(solver_solve(screened->sat, screened->assumed.items, screened->assumed.count, possible));
  if (*possible)
    rule_from_solution(screened->space, screened->sat, rule_at(&screened->rules, index));
  return CM_OK;
}

void screened_evaluate(screened_tests *screened, size_t first) {
  evaluate_rules(screened->space, &screened->rules, first, screened->lanes, screened->words);
}

cm_status screen_tests(const request *request, arena *arena, const rule_space *space,
                       const suite *tests, screened_tests *screened) {
  size_t count = tests ? tests->tests.count : 0;
  *screened = (screened_tests){request, arena, space, .rules = rule_list_of(arena, space),
                               .given = rule_list_of(arena, space)};
  ALLOC(arena, screened->valid, count);
  ALLOC(arena, screened->lanes, space->variables.count);
  ALLOC(arena, screened->words, space->logic.gates.count);
  for (size_t i = 0; i < count; i++) {
    TRY(rules_add(&screened->rules, NULL));
    TRY(rules_add(&screened->given, NULL));
    rule_from_cells(space, request->columns, tests->tests.items[i].cells,
                    rule_at(&screened->rules, i), rule_at(&screened->given, i));
  }
  for (size_t i = 0; i < count; i++) {
    if (i % WORD_BITS == 0) {
      TRY(job_poll(request->job));
      screened_evaluate(screened, i);
    }
    screened->valid[i] = wire_word(screened->words, space->valid) >> (i % WORD_BITS) & 1;
    if (!screened->valid[i] && !screened_is_whole(screened, i))
      TRY(screened_fill(screened, i, WIRE_TRUE, &screened->valid[i]));
  }
  return CM_OK;
}

cm_status describe_breach(screened_tests *screened, size_t index, buffer *out) {
  const constraint_list *constraints = &screened->space->spec->constraints;
  index_list culprits;
  const char *labels;
  arena *scratch;
  NEED(scratch = arena_child(screened->arena));
  TRY(assume_given(screened, index));
  TRY(find_conflict(scratch, screened->sat, constraints, screened->assumed.items,
                    screened->assumed.count, &culprits));
  NEED(labels = conflict_labels(scratch, constraints, &culprits));
  buffer_text(out, labels);
  if (culprits.count == 1 && constraints->items[culprits.items[0]].text)
    buffer_format(out, ": %s", constraints->items[culprits.items[0]].text);
  arena_free(scratch);
  return buffer_status(out);
}

cm_status spec_screen(const request *request, const suite *tests, const char **reasons) {
  rule_space space;
  screened_tests screened;
  arena *scratch;
  NEED(scratch = arena_child(request->job->arena));
  TRY(rule_space_open(scratch, &request->model->spec, false, &space));
  TRY(screen_tests(request, scratch, &space, tests, &screened));
  for (size_t i = 0; i < tests->tests.count; i++) {
    if (screened.valid[i])
      continue;
    buffer reason = {.arena = request->job->arena};
    buffer_text(&reason, "it breaks ");
    TRY(describe_breach(&screened, i, &reason));
    NEED(reasons[i] = buffer_string(&reason));
  }
  arena_free(scratch);
  return CM_OK;
}
