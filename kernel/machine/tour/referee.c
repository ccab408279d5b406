#include "kernel/machine/tour/referee.h"

#include "base/bits.h"

bool is_conformance(const request *request) {
  const char *name = request->strategy;
  return name && (strcmp(name, "wp") == 0 || strcmp(name, "conformance") == 0);
}

cm_status referee_open(atlas *land, referee *judge) {
  arena *arena = land->job->arena;
  *judge = (referee){land, is_conformance(land->request), .why = {.arena = arena}};
  ALLOC(arena, judge->values, land->machine->variables.count);
  ALLOC(arena, judge->used, land->words);
  judge->now = (valuation){.machine = land->machine, .values = judge->values};
  ALLOC(arena, judge->now.counters, land->machine->counters.count);
  return CM_OK;
}

/* Guards are judged up to the first that needs an empty variable. */
static void walk(referee *judge, const test *walked) {
  const atlas *land = judge->land;
  const state *states = land->machine->states.items;
  uint32_t at = land->states.root;
  bool known = true;
  valuation_reset(&judge->now);
  for (uint32_t i = 0; i < walked->step_count; i++) {
    const transition *step = &land->machine->transitions.items[walked->steps[i]];
    truth holds = known ? term_truth(&judge->now, step->guard) : TRUTH_OPEN;
    if (step->from != at || holds == TRUTH_NO) {
      buffer_format(&judge->why, "step %u, '", i + 1);
      put_transition_name(&judge->why, land->machine, walked->steps[i]);
      if (step->from != at)
        buffer_format(&judge->why, "', cannot be taken in the state '%s'", states[at].name);
      else
        buffer_text(&judge->why, "', is taken while its guard does not hold");
      return;
    }
    known = known && valuation_update(&judge->now, step);
    at = step->to;
  }
  if (!walked->step_count)
    buffer_text(&judge->why, "it has no steps");
  else if (!judge->ends_anywhere && !land->states.nodes.items[at].final)
    buffer_format(&judge->why, "it ends in '%s', which is no exit", states[at].name);
  else if (!judge->ends_anywhere && walked->step_count > land->max_length)
    buffer_format(&judge->why, "its %u steps are more than --max-length", walked->step_count);
}

static bool lacks_data(const referee *judge, const cell *values) {
  for (size_t i = 0; i < judge->land->machine->variables.count; i++)
    if (values[i] == CELL_NONE && bit_get(judge->used, i))
      return true;
  return false;
}

static cm_status judge_data(referee *judge, const test *walked) {
  atlas *land = judge->land;
  const params *model = &land->data.logic.model;
  bool possible;
  TRY(rules_allow(&land->data, judge->values, &possible));
  if (!possible) {
    buffer_format(&judge->why, "its data breaks %s",
                  model->constraints.count == 1 ? "the requirement" : "a requirement");
    return CM_OK;
  }
  if (!tour_variables(land, walked, judge->used) || !lacks_data(judge, judge->values))
    return CM_OK;
  TRY(rules_complete(&land->data, walked->steps, walked->step_count, judge->used, judge->values,
                     &possible));
  if (!possible)
    buffer_text(&judge->why, "no data lets it pass all its guards");
  return CM_OK;
}

cm_status referee_judge(referee *judge, const test *walked, const char **why) {
  const layout *columns = judge->land->request->columns;
  *why = walked->flaw;
  if (walked->validity != RULE_VALID)
    return CM_OK;
  for (size_t i = 0; i < columns->count; i++)
    judge->values[i] = column_value(&columns->items[i], walked->cells[i]);
  judge->why.size = 0;
  walk(judge, walked);
  if (!judge->why.size)
    TRY(judge_data(judge, walked));
  NEED(buffer_string(&judge->why));
  *why = judge->why.size ? judge->why.bytes : NULL;
  return job_poll(judge->land->job);
}

cm_status verify_tests(atlas *land, const suite *tests) {
  referee judge;
  TRY(referee_open(land, &judge));
  for (size_t i = 0; i < tests->tests.count; i++) {
    const char *why;
    TRY(referee_judge(&judge, &tests->tests.items[i], &why));
    if (why || lacks_data(&judge, tests->tests.items[i].cells))
      return fail(land->job, CM_INTERNAL, "test %zu was built wrong: %s", i + 1,
                  why ? why : "it lacks data");
  }
  return CM_OK;
}
