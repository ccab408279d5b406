/* The strategy `refusals`. One without a guard can be tried wherever a tour passes its state. So
   the search is only for tours that pass those states and take the others, which is exact unless
   tests have a greatest length; then every refusal is an arc like any other. */
#include "kernel/machine/strategies.h"
#include "kernel/machine/tour/cover.h"

static cm_status plan_detours(cover_builder *builder, const goal_set *goals) {
  const machine *machine = builder->reach.machine;
  arena *arena = builder->reach.job->arena;
  ALLOC(arena, builder->detours, machine->states.count);
  for (uint32_t goal = 0; goal < goals->count; goal++) {
    uint32_t step = (uint32_t)machine->transitions.count + goal;
    if (goal_is_missing(goals, goal) && !is_arc(&builder->reach, step))
      PUSH(arena, builder->detours[machine->transitions.items[step].from], step);
  }
  return CM_OK;
}

/* Labels the arcs of the missing refusals, and those into states with detours, without gaps. Every
   test passes the state that it starts in. */
static cm_status label_arcs(const cover_builder *builder, goal_set *goals, size_t *count) {
  const reachability *reach = &builder->reach;
  graph *digraph = &goals->labelled;
  uint32_t *numbers; /* from 1: for each refusal, then for each state */
  ALLOC(reach->job->arena, numbers, goals->count + reach->machine->states.count);
  *count = 0;
  FOR_ARCS(step, digraph) {
    uint32_t state = digraph->nodes.items[step->to].state, *number = NULL;
    if (step->goal != NO_INDEX && goal_is_missing(goals, step->goal))
      number = &numbers[step->goal];
    else if (step->goal == NO_INDEX && builder->detours[state].count && state != reach->states.root)
      number = &numbers[goals->count + state];
    if (number && !*number)
      *number = (uint32_t)++ * count;
    step->goal = number ? *number - 1 : NO_INDEX;
  }
  return CM_OK;
}

cm_status machine_refusals(const request *request, suite *tests) {
  cover_builder builder;
  goal_set goals;
  size_t kept = tests->tests.count, count;
  TRY(cover_begin(request, GOAL_REFUSALS, tests, &builder));
  TRY(cover_open_goals(&builder, GOAL_REFUSALS, &goals));
  TRY(plan_detours(&builder, &goals));
  TRY(label_arcs(&builder, &goals, &count));
  if (!count && builder.detours[builder.reach.states.root].count) {
    index_list arcs = {0};
    TRY(append_way_out(request->job->arena, &goals.labelled, goals.labelled.root, &arcs));
    TRY(cover_add_tour(&builder, &goals, arcs.items, arcs.count));
  }
  TRY(cover_labelled_goals(&builder, &goals, count));
  TRY(cover_end(&builder));
  if (tests->tests.count)
    cover_summarize(&builder, &goals, kept);
  else
    warn(
        request->job, "empty-suite", NOWHERE,
        "the machine accepts every action wherever a test can try it, so it has nothing to refuse");
  return CM_OK;
}
