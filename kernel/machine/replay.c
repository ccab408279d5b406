#include "kernel/machine/replay.h"

#include "base/bits.h"
#include "kernel/machine/strategies.h"

cm_status replayer_open(reachability *reach, bool ends_anywhere, replayer *replay) {
  arena *arena = reach->job->arena;
  *replay = (replayer){reach, ends_anywhere, .why = {.arena = arena}};
  ALLOC(arena, replay->values, reach->machine->variables.count);
  ALLOC(arena, replay->used, reach->words);
  replay->now = (valuation){.machine = reach->machine, .values = replay->values};
  ALLOC(arena, replay->now.counters, reach->machine->counters.count);
  return CM_OK;
}

/* Guards are judged up to the first that needs an empty variable. */
static void walk(replayer *replay, const test *walked) {
  const reachability *reach = replay->reach;
  const state *states = reach->machine->states.items;
  uint32_t at = reach->states.root;
  bool known = true;
  valuation_reset(&replay->now);
  for (uint32_t i = 0; i < walked->step_count; i++) {
    const transition *step = &reach->machine->transitions.items[walked->steps[i]];
    tribool holds = known ? term_truth(&replay->now, step->guard) : TRUTH_OPEN;
    if (step->from != at || holds == TRUTH_NO) {
      buffer_format(&replay->why, "step %u, '", i + 1);
      put_transition_name(&replay->why, reach->machine, walked->steps[i]);
      if (step->from != at)
        buffer_format(&replay->why, "', cannot be taken in the state '%s'", states[at].name);
      else if (step->refused)
        buffer_text(&replay->why, "', is accepted by the machine at that point");
      else
        buffer_text(&replay->why, "', is taken while its guard does not hold");
      return;
    }
    known = known && valuation_update(&replay->now, step);
    at = step->to;
  }
  if (!walked->step_count)
    buffer_text(&replay->why, "it has no steps");
  else if (!replay->ends_anywhere && !reach->states.nodes.items[at].final)
    buffer_format(&replay->why, "it ends in '%s', which is no exit", states[at].name);
  else if (!replay->ends_anywhere && walked->step_count > reach->max_length)
    buffer_format(&replay->why, "its %u steps are more than --max-length", walked->step_count);
}

static bool lacks_data(const replayer *replay, const cell *values) {
  for (size_t i = 0; i < replay->reach->machine->variables.count; i++)
    if (values[i] == CELL_NONE && bit_get(replay->used, i))
      return true;
  return false;
}

static cm_status judge_data(replayer *replay, const test *walked) {
  reachability *reach = replay->reach;
  const params *model = &reach->data.logic.model;
  bool possible;
  TRY(requirements_allow(&reach->data, replay->values, &possible));
  if (!possible) {
    buffer_format(&replay->why, "its data breaks %s",
                  model->constraints.count == 1 ? "the requirement" : "a requirement");
    return CM_OK;
  }
  if (!tour_variables(reach, walked, replay->used) || !lacks_data(replay, replay->values))
    return CM_OK;
  TRY(requirements_complete(&reach->data, walked->steps, walked->step_count, replay->used,
                            replay->values, &possible));
  if (!possible)
    buffer_text(&replay->why, "no data lets it pass all its guards");
  return CM_OK;
}

cm_status replay_test(replayer *replay, const test *walked, const char **why) {
  const layout *columns = replay->reach->request->columns;
  *why = walked->flaw;
  if (walked->validity != RULE_VALID)
    return CM_OK;
  for (size_t i = 0; i < columns->count; i++)
    replay->values[i] = column_value(&columns->items[i], walked->cells[i]);
  replay->why.size = 0;
  walk(replay, walked);
  if (!replay->why.size)
    TRY(judge_data(replay, walked));
  NEED(buffer_string(&replay->why));
  *why = replay->why.size ? replay->why.bytes : NULL;
  return job_poll(replay->reach->job);
}

static cm_status screen(const request *request, bool ends_anywhere, const suite *tests,
                        const char **reasons) {
  reachability reach;
  replayer replay;
  TRY(reachability_open(request, &reach));
  TRY(replayer_open(&reach, ends_anywhere, &replay));
  for (size_t i = 0; i < tests->tests.count; i++) {
    TRY(replay_test(&replay, &tests->tests.items[i], &reasons[i]));
    for (size_t step = 0; ends_anywhere && step < tests->tests.items[i].step_count; step++)
      if (tests->tests.items[i].steps[step] >= reach.machine->transitions.count)
        reasons[i] = "it has a refusal, which is no part of a conformance test";
    if (reasons[i])
      NEED(reasons[i] = text_copy(request->job->arena, slice_of(reasons[i])));
  }
  return CM_OK;
}

cm_status screen_tours(const request *request, const suite *tests, const char **reasons) {
  return screen(request, false, tests, reasons);
}

cm_status screen_unfinished_walks(const request *request, const suite *tests,
                                  const char **reasons) {
  return screen(request, true, tests, reasons);
}

cm_status machine_start_suite(const request *request, suite *tests) {
  reachability reach;
  replayer replay;
  TRY(reachability_open(request, &reach));
  TRY(replayer_open(&reach, true, &replay));
  for (size_t i = 0; i < request->kept->tests.count; i++) {
    test old = request->kept->tests.items[i];
    TRY(replay_test(&replay, &old, &(const char *){NULL}));
    for (size_t v = 0; v < tests->width; v++)
      replay.values[v] = old.cells[v] == CELL_NONE ? replay.values[v] : old.cells[v];
    old.cells = replay.values;
    TRY(suite_add_copy(tests, &old));
  }
  return CM_OK;
}
