#include "kernel/spec/computed/abstraction/outcomes.h"

#include "base/limits.h"
#include "kernel/spec/computed/formula.h"
#include "model/test_values.h"

static cm_status add_effect(spec_abstraction *view, const char *name, wire holds,
                            effect_meaning meaning) {
  NEED(name);
  if (view->effects.count == LIMIT_EFFECTS)
    return refuse(view->request.job, NOWHERE,
                  "the results can get more than the limit of %s constants and formulas; use "
                  "--strategy mutation, mcdc or rules",
                  grouped(LIMIT_EFFECTS).text);
  PUSH(view->arena, view->model.spec.effects, (target){name, .value = holds});
  PUSH(view->arena, view->effects, meaning);
  return CM_OK;
}

static cm_status add_cases(spec_abstraction *view, const logic_draft *draft, uint32_t result) {
  const dataflow *flow = &view->ask.flow;
  const dataflow_port *port = &flow->results.items[result];
  const operation *output = &flow->nodes.items[port->node];
  const node_image *image = image_of(draft, port->node);
  if (output->type == TYPE_BOOLEAN)
    return add_effect(view, port->name, image->truth.holds, (effect_meaning){result, NO_INDEX});
  for (size_t i = 0; i < image->cases.count; i++) {
    value_case each = image->cases.items[i];
    const operation *value = &flow->nodes.items[each.node];
    buffer name = {.arena = view->arena};
    buffer_format(&name, "%s = ", port->name);
    if (value->op == TERM_DECIMAL)
      put_value(&name, flow, value->type, output->domain, value->constant);
    else
      put_expression(&name, flow, each.node, NULL);
    TRY(add_effect(view, buffer_string(&name), each.when, (effect_meaning){result, each.node}));
  }
  return CM_OK;
}

static cm_status add_distinction(spec_abstraction *view, const char *name, wire holds) {
  return wire_gate(holds) ? add_effect(view, name, holds, (effect_meaning){NO_INDEX, NO_INDEX})
                          : CM_OK;
}

/* A list, or a sum of what several rules give, is no formula that somebody typed. Its parts belong
   to the outcome. */
static cm_status add_parts(spec_abstraction *view, logic_draft *draft, const char *name,
                           value_case whole, case_list *open) {
  const dataflow *flow = &view->ask.flow;
  const operation *each = &flow->nodes.items[whole.node];
  circuit *logic = &draft->logic;
  if (each->type == TYPE_BOOLEAN)
    return add_distinction(
        view, name, circuit_and(logic, whole.when, image_of(draft, whole.node)->truth.holds));
  for (size_t i = 0; i < each->count && (each->origin != FROM_FORMULA || !each->text); i++) {
    const uint32_t *operands = node_operands(flow, whole.node);
    const case_list *cases = &image_of(draft, operands[i])->cases;
    wire present =
        each->op == TERM_LIST && i % 2 ? image_of(draft, operands[i - 1])->truth.holds : WIRE_TRUE;
    if (flow->nodes.items[operands[i]].type == TYPE_BOOLEAN) {
      PUSH(view->arena, *open, (value_case){circuit_and(logic, whole.when, present), operands[i]});
      continue;
    }
    for (size_t k = 0; k < cases->count; k++) {
      wire when = circuit_and(logic, whole.when, circuit_and(logic, present, cases->items[k].when));
      if (canonical_at(flow, operands[i])->op == TERM_SELECT)
        TRY(add_distinction(view, name, when));
      PUSH(view->arena, *open, (value_case){when, cases->items[k].node});
    }
  }
  return CM_OK;
}

static cm_status add_distinctions(spec_abstraction *view, logic_draft *draft,
                                  const dataflow_port *result) {
  const node_image *image = image_of(draft, result->node);
  case_list open = {0};
  if (view->ask.flow.nodes.items[result->node].type == TYPE_BOOLEAN)
    return add_distinction(view, text_format(view->arena, "%s = null", result->name),
                           image->truth.null);
  const char *name = text_format(view->arena, "another %s", result->name);
  for (size_t i = 0; i < image->cases.count; i++)
    PUSH(view->arena, open, image->cases.items[i]);
  while (open.count) {
    TRY(job_poll(view->request.job));
    value_case next = open.items[--open.count];
    TRY(add_parts(view, draft, name, next, &open));
  }
  return CM_OK;
}

static cm_status mark_computed_with(spec_abstraction *view) {
  const dataflow *flow = view->ask.model;
  bool *read;
  ALLOC(view->arena, read, flow->nodes.count);
  ALLOC(view->arena, view->computed_with, flow->inputs.count);
  for (size_t i = 0; i < flow->results.count; i++)
    read[flow->results.items[i].node] =
        flow->nodes.items[flow->results.items[i].node].type != TYPE_BOOLEAN;
  mark_value_cone(flow, read);
  for (size_t i = 0; i < flow->inputs.count; i++)
    view->computed_with[i] = read[flow->inputs.items[i].node];
  return CM_OK;
}

/* Only those that allowed inputs may meet, as each can bring in comparisons that nobody wrote. */
static cm_status mark_excluding_hazards(inquiry *ask, bool *needed) {
  const dataflow *flow = ask->model;
  for (size_t i = 0; i < flow->hazards.count; i++) {
    const dataflow_hazard *hazard = &flow->hazards.items[i];
    claim both[] = {claim_that(flow->allowed), claim_that(hazard->occurs)};
    bool refuted = true;
    if (hazard->kind == HAZARD_CONFLICT || hazard->kind == HAZARD_DIVISION)
      TRY(inquiry_refutes(ask, both, COUNT_OF(both), &refuted));
    needed[hazard->occurs] |= !refuted;
  }
  return CM_OK;
}

static cm_status add_hazard_constraint(spec_abstraction *view, logic_draft *draft,
                                       const bool *needed, hazard_kind kind) {
  const dataflow *flow = view->ask.model;
  constraint added = {excluded_by_hazard(kind), .holds = WIRE_TRUE};
  for (size_t i = 0; i < flow->hazards.count; i++) {
    uint32_t occurs = flow->hazards.items[i].occurs;
    if (flow->hazards.items[i].kind == kind && needed[occurs])
      added.holds =
          circuit_and(&draft->logic, added.holds, wire_not(image_of(draft, occurs)->truth.holds));
  }
  if (added.holds != WIRE_TRUE)
    PUSH(view->arena, view->model.spec.constraints, added);
  return CM_OK;
}

cm_status draft_outcomes(spec_abstraction *view, logic_draft *draft) {
  const dataflow *flow = view->ask.model;
  bool *needed;
  ALLOC(view->arena, needed, flow->nodes.count);
  TRY(mark_excluding_hazards(&view->ask, needed));
  for (size_t i = 0; i < flow->inputs.count; i++)
    needed[flow->inputs.items[i].node] = true;
  for (size_t i = 0; i < flow->results.count; i++)
    needed[flow->results.items[i].node] = true;
  for (size_t i = 0; i < flow->constraints.count; i++)
    needed[flow->constraints.items[i].holds] = true;
  TRY(draft_logic(&view->ask, view->arena, needed, draft));

  for (uint32_t i = 0; i < flow->results.count; i++)
    TRY(add_cases(view, draft, i));
  view->named_effects = view->effects.count;
  for (size_t i = 0; i < flow->results.count; i++)
    TRY(add_distinctions(view, draft, &flow->results.items[i]));
  if (!view->effects.count)
    TRY(add_effect(view, "nothing", WIRE_TRUE, (effect_meaning){NO_INDEX, NO_INDEX}));
  for (size_t i = 0; i < flow->constraints.count; i++) {
    const dataflow_condition *each = &flow->constraints.items[i];
    PUSH(view->arena, view->model.spec.constraints,
         (constraint){each->label, each->text, each->where,
                      image_of(draft, each->holds)->truth.holds});
  }
  TRY(add_hazard_constraint(view, draft, needed, HAZARD_CONFLICT));
  TRY(add_hazard_constraint(view, draft, needed, HAZARD_DIVISION));
  TRY(draft->logic.status);
  return mark_computed_with(view);
}
