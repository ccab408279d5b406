#include "kernel/spec/fault/intake.h"

#include "kernel/logic/conflict.h"
#include "kernel/spec/fault/scatter.h"

static cm_status need_solver(intake *read) {
  if (read->sat)
    return CM_OK;
  TRY(solver_open(read->request->job, read->arena, &read->space->logic, &read->sat));
  for (size_t i = 0; i < read->space->variables.count; i++)
    solver_prefer(read->sat, wire_not(read->space->variables.items[i]));
  return CM_OK;
}

static cm_status assume_given(intake *read, size_t index) {
  read->assumed.count = 0;
  FOR_EACH_ONE (variable, &read->given.matrix, index)
    PUSH(read->arena, read->assumed,
         wire_is(read->space->variables.items[variable],
                 bit_get(rule_at(&read->rules, index), variable)));
  return need_solver(read);
}

cm_status intake_fill(intake *read, size_t index, wire condition, bool *possible) {
  TRY(assume_given(read, index));
  PUSH(read->arena, read->assumed, read->space->valid);
  PUSH(read->arena, read->assumed, condition);
  TRY(solver_solve(read->sat, read->assumed.items, read->assumed.count, possible));
  if (*possible)
    rule_from_solution(read->space, read->sat, rule_at(&read->rules, index));
  return CM_OK;
}

void intake_evaluate(intake *read, size_t first) {
  evaluate_rules(read->space, &read->rules, first, read->lanes, read->words);
}

cm_status take_in(const request *request, arena *arena, const rule_space *space, const suite *tests,
                  intake *read) {
  size_t count = tests ? tests->tests.count : 0;
  *read = (intake){request, arena, space, .rules = rule_list_of(arena, space),
                   .given = rule_list_of(arena, space)};
  ALLOC(arena, read->valid, count);
  ALLOC(arena, read->lanes, space->variables.count);
  ALLOC(arena, read->words, space->logic.gates.count);
  for (size_t i = 0; i < count; i++) {
    TRY(rules_add(&read->rules, NULL));
    TRY(rules_add(&read->given, NULL));
    rule_from_cells(space, request->columns, tests->tests.items[i].cells, rule_at(&read->rules, i),
                    rule_at(&read->given, i));
  }
  for (size_t i = 0; i < count; i++) {
    if (i % WORD_BITS == 0) {
      TRY(job_poll(request->job));
      intake_evaluate(read, i);
    }
    read->valid[i] = wire_word(read->words, space->valid) >> (i % WORD_BITS) & 1;
    if (!read->valid[i] && !intake_is_whole(read, i))
      TRY(intake_fill(read, i, WIRE_TRUE, &read->valid[i]));
  }
  return CM_OK;
}

cm_status describe_breach(intake *read, size_t index, buffer *out) {
  const constraint_list *constraints = &read->space->spec->constraints;
  index_list culprits;
  const char *labels;
  arena *scratch;
  NEED(scratch = arena_child(read->arena));
  TRY(assume_given(read, index));
  TRY(find_conflict(scratch, read->sat, constraints, read->assumed.items, read->assumed.count,
                    &culprits));
  NEED(labels = conflict_labels(scratch, constraints, &culprits));
  buffer_text(out, labels);
  if (culprits.count == 1 && constraints->items[culprits.items[0]].text)
    buffer_format(out, ": %s", constraints->items[culprits.items[0]].text);
  arena_free(scratch);
  return buffer_status(out);
}
