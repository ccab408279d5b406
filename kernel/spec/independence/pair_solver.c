#include "kernel/spec/independence/pair_solver.h"

#include "kernel/spec/slip/knobs.h"

enum { MITER_GROWTH = 3 }; /* over its size at the first question, before it is renewed */

static cm_status add_copy(arena *arena, const dataflow *flow, dataflow *doubled, uint32_t **image) {
  uint32_t *inputs;
  ALLOC(arena, inputs, flow->inputs.count);
  ALLOC(arena, *image, flow->nodes.count);
  for (size_t i = 0; i < flow->inputs.count; i++)
    inputs[i] = dataflow_input(doubled, flow->inputs.items[i].name, NOWHERE, input_domain(flow, i));
  TRY(dataflow_append(doubled, flow, inputs, *image));
  for (size_t i = 0; i < flow->results.count; i++)
    PUSH(arena, doubled->results, (dataflow_port){.node = (*image)[flow->results.items[i].node]});
  doubled->valid = dataflow_join(doubled, TERM_AND, doubled->valid, (*image)[flow->valid]);
  return doubled->status;
}

cm_status pair_solver_open(job *job, arena *arena, const decision_list *list, pair_solver *solver) {
  dataflow doubled;
  *solver = (pair_solver){job, list, .arena = arena_child(arena)};
  NEED(solver->arena);
  ALLOC(arena, solver->steps, 2 * list->flow.inputs.count);
  TRY(dataflow_open(arena, &doubled));
  doubled.rounds = list->flow.rounds;
  for (size_t i = 0; i < list->flow.symbols.count; i++)
    dataflow_symbol(&doubled, slice_of(list->flow.symbols.items[i]));
  TRY(add_copy(arena, &list->flow, &doubled, &solver->image[0]));
  TRY(add_copy(arena, &list->flow, &doubled, &solver->image[1]));
  return list_slips(job, arena, &doubled, 0, &solver->doubled);
}

static wire holds_in(pair_solver *solver, size_t copy, uint32_t node) {
  return symbolic_holds(&solver->miter.encoding, solver->image[copy][node]);
}

static wire holds_in_both(pair_solver *solver, uint32_t node) {
  wire first = holds_in(solver, 0, node);
  return circuit_and(&solver->miter.encoding.logic, first, holds_in(solver, 1, node));
}

static wire differs(pair_solver *solver, uint32_t node) {
  wire first = holds_in(solver, 0, node);
  return circuit_xor(&solver->miter.encoding.logic, first, holds_in(solver, 1, node));
}

/* Old questions slow every later one. */
static cm_status renew_miter(pair_solver *solver) {
  symbolic *encoding = &solver->miter.encoding;
  const dataflow *flow = &solver->list->flow;
  if (encoding->logic.gates.count < solver->most_gates)
    return CM_OK;
  arena_clear(solver->arena);
  solver->assumed = solver->differing = (wire_list){0};
  TRY(slip_miter_open(solver->job, solver->arena, &solver->doubled, &solver->miter));
  for (size_t i = 0; i < flow->inputs.count; i++) {
    uint32_t node = flow->inputs.items[i].node;
    symbolic_value first = symbolic_node(encoding, solver->image[0][node]);
    PUSH(solver->arena, solver->differing,
         symbolic_differ(encoding, flow->nodes.items[node].type, first,
                         symbolic_node(encoding, solver->image[1][node])));
  }
  solver->one_input =
      circuit_at_most_one(&encoding->logic, solver->differing.items, flow->inputs.count);
  solver->most_gates = 0;
  return CM_OK;
}

/* What the goal asks of one of the decision's uses. */
static wire use_as_asked(pair_solver *solver, pair_goal goal, uint32_t use) {
  circuit *logic = &solver->miter.encoding.logic;
  const condition_use *each = &solver->list->uses.items[use];
  wire changed = differs(solver, each->node);
  if (goal.kind == PAIR_UNIQUE_CAUSE)
    return wire_is(changed, each->first == goal.use);
  if (goal.kind == PAIR_SHORT_CIRCUIT)
    return wire_is(circuit_and(logic, changed, holds_in_both(solver, each->evaluated)),
                   use == goal.use);
  return use == goal.use ? circuit_and(logic, changed, holds_in_both(solver, each->critical))
                         : WIRE_TRUE;
}

static cm_status assume_goal(pair_solver *solver, pair_goal goal) {
  const decision *in = goal.in;
  wire_list *assumed = &solver->assumed;
  assumed->count = 0;
  PUSH(solver->arena, *assumed, differs(solver, in->rule->condition));
  PUSH(solver->arena, *assumed, holds_in_both(solver, in->reached));
  for (uint32_t use = in->first_use; use < in->first_use + in->use_count; use++)
    PUSH(solver->arena, *assumed, use_as_asked(solver, goal, use));
  if (pair_has_one_input(goal.rank))
    PUSH(solver->arena, *assumed, solver->one_input);
  for (size_t copy = 0; pair_is_observed(goal.rank) && copy < 2; copy++) {
    wire observed;
    TRY(site_observed(&solver->miter, solver->image[copy][in->rule->condition], &observed));
    PUSH(solver->arena, *assumed, observed);
  }
  return CM_OK;
}

cm_status solve_for_pair(pair_solver *solver, pair_goal goal, pair_start start, const int64_t *test,
                         answer *found) {
  size_t width = solver->list->flow.inputs.count;
  TRY(renew_miter(solver));
  TRY(assume_goal(solver, goal));
  if (!solver->most_gates)
    solver->most_gates = MITER_GROWTH * solver->miter.encoding.logic.gates.count;
  if (start == SENSITIVE_NEAR_TEST)
    PUSH(solver->arena, solver->assumed, holds_in(solver, 0, goal.in->sensitive));
  for (size_t input = 0; input < width; input++) {
    solver->steps[input] = solver->steps[width + input] = test[input];
    if (start == AT_TEST)
      PUSH(solver->arena, solver->assumed,
           symbolic_step_is(&solver->miter.encoding, input, test[input]));
  }
  return symbolic_try(&solver->miter.encoding, solver->assumed.items, solver->assumed.count,
                      &(uint64_t){SOLVER_BUDGET}, solver->steps, found);
}
