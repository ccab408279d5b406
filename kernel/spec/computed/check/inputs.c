/* Comparisons that never vary, and inputs that vary to no purpose. */
#include "kernel/spec/computed/cases.h"
#include "kernel/spec/computed/check/review.h"

enum { MOST_USES_SHOWN = 3, MOST_TESTS_VARIED = 64 };

static cm_status check_atom(flow_review *review, uint32_t node, bool value) {
  const operation *atom = &review->flow->nodes.items[node];
  constraint_blame blame;
  answer varies;
  TRY(can_happen(review, claim_is(node, !value), &varies));
  if (varies == ANSWER_UNKNOWN)
    return tell_unknown(review, atom->where, "%s can be %s", atom->text, value ? "false" : "true");
  if (varies == ANSWER_YES || !tells_another(review, "fixed-cause"))
    return CM_OK;
  TRY(blame_validity(review, claim_is(node, !value), &blame));
  warn(review->job, "fixed-cause", atom->where,
       "%s is %s in every valid test, because of %s; no test can try it the other way", atom->text,
       value ? "true" : "false", *blame.labels ? blame.labels : "the values that it compares");
  show_culprits(review, "fixed-cause", &blame);
  return CM_OK;
}

/* A table's entry may well repeat a bound of its column, so only formulas count. */
cm_status check_comparisons(flow_review *review) {
  const dataflow *flow = review->flow;
  bool *checked;
  ALLOC(review->arena, checked, flow->nodes.count);
  for (uint32_t node = 0; node < flow->nodes.count; node++) {
    const operation *each = &flow->nodes.items[node];
    if (!review->observed[node] || !is_atom(flow, node) || checked[each->canonical] ||
        review->repeated[node] || (each->origin != FROM_FORMULA && each->op != TERM_VARIABLE))
      continue;
    checked[each->canonical] = true;
    TRY(check_atom(review, node, false));
    TRY(check_atom(review, node, true));
  }
  return CM_OK;
}

/* ---- Idle inputs ----
   If setting an input to either end of its range changes the results of no valid test, then no two
   valid tests that differ only in it have different results. */

static int64_t end_of(const dataflow *flow, size_t input, bool high) {
  return high ? domain_last_step(input_domain(flow, input)) : input_domain(flow, input)->low;
}

/* Marks the inputs whose ends change the results of this valid test. */
static cm_status vary_test(flow_review *review, int64_t *steps, rational *results, bool *matters) {
  const dataflow *flow = review->flow;
  inquiry *ask = &review->ask;
  TRY(inquiry_evaluate(ask, steps));
  for (size_t r = 0; r < flow->results.count; r++)
    results[r] = ask->values.items[flow->results.items[r].node];
  for (size_t input = 0; input < flow->inputs.count; input++) {
    int64_t own = steps[input];
    for (int high = 0; high <= 1 && !matters[input]; high++) {
      steps[input] = end_of(flow, input, high);
      TRY(inquiry_evaluate(ask, steps));
      for (size_t r = 0; r < flow->results.count; r++)
        matters[input] |= !values_equal(results[r], ask->values.items[flow->results.items[r].node]);
    }
    steps[input] = own;
  }
  return CM_OK;
}

/* Sets `image` to a further copy of the model in `thrice`, with this node for the input. */
static cm_status add_copy(const dataflow *model, size_t input, uint32_t stand_in, dataflow *thrice,
                          uint32_t **image) {
  uint32_t *inputs;
  ALLOC(thrice->arena, inputs, model->inputs.count);
  ALLOC(thrice->arena, *image, model->nodes.count);
  for (size_t i = 0; i < model->inputs.count; i++)
    inputs[i] = i == input ? stand_in : thrice->inputs.items[i].node;
  return dataflow_append(thrice, model, inputs, *image);
}

/* The model as it is, and with the input at either end. `*changes` holds where they differ. */
static cm_status build_miter(const dataflow *model, size_t input, dataflow *thrice,
                             uint32_t *changes) {
  const value_domain *domain = input_domain(model, input);
  uint32_t *own, *changed, differ;
  for (size_t i = 0; i < model->symbols.count; i++)
    dataflow_symbol(thrice, slice_of(model->symbols.items[i]));
  for (size_t i = 0; i < model->inputs.count; i++)
    dataflow_input(thrice, model->inputs.items[i].name, NOWHERE, input_domain(model, i));
  TRY(thrice->status);
  TRY(add_copy(model, input, thrice->inputs.items[input].node, thrice, &own));
  thrice->valid = own[model->valid];
  *changes = NODE_FALSE;
  for (int high = 0; high <= 1; high++) {
    rational end = domain_value(domain, end_of(model, input, high));
    TRY(add_copy(model, input, dataflow_constant(thrice, domain->type, end), thrice, &changed));
    for (size_t r = 0; r < model->results.count; r++) {
      uint32_t result = model->results.items[r].node;
      TRY(node_of_difference(thrice, own[result], changed[result], &differ));
      *changes = dataflow_join(thrice, TERM_OR, *changes, differ);
    }
  }
  return thrice->status;
}

static cm_status ask_if_it_matters(const flow_review *review, size_t input, answer *found) {
  arena *scratch;
  dataflow thrice;
  inquiry ask;
  uint32_t changes;
  NEED(scratch = arena_child(review->arena));
  TRY(dataflow_open(scratch, &thrice));
  TRY(build_miter(review->flow, input, &thrice, &changes));
  TRY(inquiry_open(review->job, scratch, &thrice, review->request->settings->effort, &ask));
  TRY(inquire_both(&ask, claim_that(thrice.valid), claim_that(changes), found));
  arena_free(scratch);
  return CM_OK;
}

static cm_status check_used_input(flow_review *review, size_t input) {
  const dataflow *flow = review->flow;
  const dataflow_port *port = &flow->inputs.items[input];
  location where = flow->nodes.items[port->node].where;
  answer found;
  TRY(ask_if_it_matters(review, input, &found));
  if (found == ANSWER_UNKNOWN)
    return tell_unknown(review, where, "%s changes a result", port->name);
  if (found == ANSWER_YES || !tells_another(review, "idle-cause"))
    return CM_OK;
  warn(review->job, "idle-cause", where,
       "%s changes no result: wherever it is used, the other inputs decide alone", port->name);
  for (size_t node = port->node + 1, shown = 0; node < flow->nodes.count; node++) {
    const operation *use = &flow->nodes.items[node];
    if (use->canonical == port->node && use->origin == FROM_FORMULA && review->observed[node] &&
        shown++ < MOST_USES_SHOWN)
      note(review->job, "idle-cause", use->where, "%s is used here", port->name);
  }
  return CM_OK;
}

cm_status check_idle_inputs(flow_review *review, const point_list *tests) {
  const dataflow *flow = review->flow;
  bool *matters, *constrained;
  rational *results;
  ALLOC(review->arena, matters, flow->inputs.count);
  ALLOC(review->arena, results, flow->results.count);
  ALLOC(review->arena, constrained, flow->nodes.count);
  constrained[flow->allowed] = true;
  dataflow_mark_cone(flow, constrained);
  for (size_t i = 0; i < MIN(tests->count, MOST_TESTS_VARIED); i++)
    TRY(vary_test(review, tests->items[i], results, matters));
  for (size_t input = 0; input < flow->inputs.count; input++) {
    const dataflow_port *port = &flow->inputs.items[input];
    if (matters[input] || end_of(flow, input, false) == end_of(flow, input, true))
      continue;
    if (review->observed[port->node])
      TRY(check_used_input(review, input));
    else if (!constrained[port->node] && tells_another(review, "idle-cause"))
      warn(review->job, "idle-cause", flow->nodes.items[port->node].where,
           "%s changes no result: no rule that leads to one uses it; use it, or remove it",
           port->name);
  }
  return CM_OK;
}
