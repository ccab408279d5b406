/* Predicate abstraction, after Graf and Saïdi: each distinct comparison becomes a variable. A
   comparison and its opposite are one, and a comparison of constants, whichever rules chose them,
   is logic. */
#include "kernel/spec/computed/abstraction/logic_draft.h"

#include "kernel/spec/computed/formula.h"
#include "model/test_values.h"

enum { MOST_CASE_PAIRS = 1 << 16 }; /* of two chosen constants that are compared */

static const wire_truth NULL_TRUTH = {WIRE_FALSE, WIRE_TRUE};

static wire fails(circuit *logic, wire_truth value) {
  return wire_not(circuit_or(logic, value.holds, value.null));
}

static uint32_t canonical_of(const logic_draft *draft, uint32_t node) {
  return draft->ask->flow.nodes.items[node].canonical;
}

static uint32_t operand_of(const logic_draft *draft, uint32_t node, size_t position) {
  return canonical_of(draft, node_operands(&draft->ask->flow, node)[position]);
}

/* ---- Causes ---- */

/* The wire of the comparison that `key` stands for. `added` is that, or its opposite. */
static cm_status intern_cause(logic_draft *draft, const int64_t key[3], draft_cause added,
                              bool opposite, wire *holds) {
  wire fresh = wire_is(gate_wire(draft->logic.gates.count), !opposite);
  size_t known = draft->cause_of_key.count;
  *holds = fresh;
  TRY(map_intern(&draft->cause_of_key, (slice){(const char *)key, 3 * sizeof *key}, holds));
  if (draft->cause_of_key.count == known)
    return CM_OK;
  added.holds = circuit_input(&draft->logic);
  PUSH(draft->arena, draft->causes, added);
  return draft->logic.status;
}

static cm_status name_threshold(logic_draft *draft, cause *shown) {
  const dataflow *flow = &draft->ask->flow;
  const value_domain *domain = input_domain(flow, shown->input);
  buffer name = {.arena = draft->arena};
  buffer_format(&name, "%s %s ", flow->inputs.items[shown->input].name,
                comparison_symbol(shown->compare));
  put_value(&name, flow, domain->type, domain, domain_value(domain, shown->constant));
  NEED(shown->name = buffer_string(&name));
  return CM_OK;
}

/* Compares an input's step with one of its steps. Null is the highest. */
static cm_status compare_step(logic_draft *draft, uint32_t input, term_op op, int64_t step,
                              wire *holds) {
  dataflow *flow = &draft->ask->flow;
  const value_domain *domain = input_domain(flow, input);
  draft_cause added = {.shown = {.input = input, .compare = op, .constant = step}};
  bool opposite = op == TERM_UNEQUAL || op == TERM_LESS || op == TERM_AT_MOST;
  int64_t from = step + (op == TERM_AT_MOST || op == TERM_GREATER);
  if (!is_equality(op) && (from <= domain->low || from > domain->high)) {
    *holds = wire_is(WIRE_TRUE, (from <= domain->low) != opposite);
    return CM_OK;
  }
  int64_t key[] = {input, is_equality(op) ? TERM_EQUAL : TERM_AT_LEAST, from};
  if (map_find(&draft->cause_of_key, (slice){(const char *)key, sizeof key}) == NO_INDEX) {
    uint32_t limit = dataflow_constant(flow, domain->type, domain_value(domain, from));
    uint32_t node = dataflow_join(flow, is_equality(op) ? TERM_EQUAL : TERM_LESS,
                                  flow->inputs.items[input].node, limit);
    added.meaning = claim_is(node, is_equality(op) != opposite);
    TRY(name_threshold(draft, &added.shown));
  }
  TRY(intern_cause(draft, key, added, opposite, holds));
  *holds = wire_is(*holds, !opposite);
  return CM_OK;
}

/* It means nothing where the input is null. */
static cm_status compare_input(logic_draft *draft, uint32_t input, term_op op, rational constant,
                               wire *holds) {
  const value_domain *domain = input_domain(&draft->ask->flow, input);
  int64_t step;
  if (domain_step(domain, constant, &step))
    return compare_step(draft, input, op, step, holds);
  step = is_equality(op) ? domain->low - 1 : domain_step_at_most(domain, constant);
  return compare_step(draft, input,
                      op == TERM_UNEQUAL || comparison_accepts(op, 1) ? TERM_GREATER : TERM_AT_MOST,
                      step, holds);
}

/* `node` is a comparison of two operands, or a call. One that nobody wrote is no cause if it never
   varies. It means nothing where the node is null. */
static cm_status add_general(logic_draft *draft, uint32_t node, bool written, wire *holds) {
  const dataflow *flow = &draft->ask->flow;
  term_op op = flow->nodes.items[node].op;
  int64_t key[] = {-1, TERM_CALL, node};
  if (op != TERM_CALL) {
    uint32_t left = operand_of(draft, node, 0), right = operand_of(draft, node, 1);
    op = left < right ? op : comparison_mirror(op);
    key[0] = -1 - (int64_t)MIN(left, right);
    key[1] = MIN(op, comparison_negation(op));
    key[2] = MAX(left, right);
  }
  for (int value = 0; value <= 1 && !written; value++) {
    bool refuted;
    TRY(inquiry_refutes(draft->ask, &(claim){claim_is(node, value)}, 1, &refuted));
    *holds = wire_is(WIRE_TRUE, !value);
    if (refuted)
      return CM_OK;
  }
  buffer name = {.arena = draft->arena};
  draft_cause added = {{.input = NO_INDEX}, .meaning = claim_that(node)};
  put_claim(&name, flow, added.meaning);
  NEED(added.shown.name = buffer_string(&name));
  TRY(intern_cause(draft, key, added, op != key[1], holds));
  *holds = wire_is(*holds, op == key[1]);
  return CM_OK;
}

/* ---- Comparisons ---- */

static bool chooses_constants(const logic_draft *draft, const case_list *cases) {
  for (size_t i = 0; i < cases->count; i++)
    if (draft->ask->flow.nodes.items[cases->items[i].node].op != TERM_DECIMAL)
      return false;
  return true;
}

static rational constant_of(const logic_draft *draft, value_case chosen) {
  return draft->ask->flow.nodes.items[chosen.node].constant;
}

static wire compare_constants(logic_draft *draft, term_op op, const case_list *left,
                              const case_list *right) {
  wire any = WIRE_FALSE;
  for (size_t i = 0; i < left->count; i++)
    for (size_t k = 0; k < right->count; k++)
      if (value_holds(apply_binary(op, constant_of(draft, left->items[i]),
                                   constant_of(draft, right->items[k]))))
        any = circuit_or(&draft->logic, any,
                         circuit_and(&draft->logic, left->items[i].when, right->items[k].when));
  return any;
}

/* It means nothing where an operand is null. `typed` is the comparison's node, or NO_INDEX. */
static cm_status compare_values(logic_draft *draft, term_op op, uint32_t a, uint32_t b,
                                uint32_t typed, bool written, wire *holds) {
  dataflow *flow = &draft->ask->flow;
  node_image left = *image_of(draft, a), right = *image_of(draft, b);
  if (flow->nodes.items[a].type == TYPE_BOOLEAN && flow->nodes.items[b].type == TYPE_BOOLEAN) {
    *holds = wire_is(circuit_xor(&draft->logic, left.truth.holds, right.truth.holds),
                     op == TERM_UNEQUAL);
    return CM_OK;
  }
  if (chooses_constants(draft, &left.cases) && chooses_constants(draft, &right.cases) &&
      left.cases.count * right.cases.count <= MOST_CASE_PAIRS) {
    *holds = compare_constants(draft, op, &left.cases, &right.cases);
    return CM_OK;
  }
  const operation *input = &flow->nodes.items[left.constant ? b : a];
  if ((left.constant || right.constant) && input->op == TERM_VARIABLE &&
      (is_equality(op) || input->type != TYPE_TEXT))
    return compare_input(draft, input->index, left.constant ? comparison_mirror(op) : op,
                         draft->ask->values.items[left.constant ? a : b], holds);
  return add_general(draft, typed != NO_INDEX ? typed : dataflow_join(flow, op, a, b), written,
                     holds);
}

static cm_status compare(logic_draft *draft, term_op op, uint32_t a, uint32_t b, uint32_t typed,
                         bool written, wire_truth *truth) {
  circuit *logic = &draft->logic;
  wire left = image_of(draft, a)->truth.null, right = image_of(draft, b)->truth.null;
  wire null = circuit_or(logic, left, right), holds = WIRE_FALSE;
  if (null != WIRE_TRUE)
    TRY(compare_values(draft, op, a, b, typed, written, &holds));
  *truth = (wire_truth){circuit_and(logic, holds, wire_not(null)), null};
  if (!is_equality(op))
    return CM_OK;
  wire by_nulls =
      op == TERM_EQUAL ? circuit_and(logic, left, right) : circuit_xor(logic, left, right);
  *truth = (wire_truth){circuit_or(logic, truth->holds, by_nulls), WIRE_FALSE};
  return CM_OK;
}

/* ---- Logic ---- */

/* TERM_IN is an OR of equalities. */
static cm_status translate_connective(logic_draft *draft, uint32_t node, wire_truth *truth) {
  operation each = draft->ask->flow.nodes.items[node];
  circuit *logic = &draft->logic;
  wire_list holding = {0};
  wire null = WIRE_FALSE, decided = WIRE_FALSE;
  for (size_t i = each.op == TERM_IN; i < each.count; i++) {
    wire_truth next = image_of(draft, operand_of(draft, node, i))->truth;
    if (each.op == TERM_IN)
      TRY(compare(draft, TERM_EQUAL, operand_of(draft, node, 0), operand_of(draft, node, i),
                  NO_INDEX, true, &next));
    PUSH(draft->arena, holding, next.holds);
    null = circuit_or(logic, null, next.null);
    if (each.op != TERM_XOR)
      decided = circuit_or(logic, decided, each.op == TERM_AND ? fails(logic, next) : next.holds);
  }
  gate_op op = each.op == TERM_AND ? GATE_AND : each.op == TERM_XOR ? GATE_XOR : GATE_OR;
  truth->null = circuit_and(logic, null, wire_not(decided));
  truth->holds = circuit_fold(logic, op, holding.items, holding.count);
  if (each.op == TERM_XOR)
    truth->holds = circuit_and(logic, truth->holds, wire_not(null));
  return CM_OK;
}

static cm_status add_case(logic_draft *draft, case_list *cases, value_case added) {
  uint32_t *slot = &draft->images.items[added.node].slot;
  if (added.when == WIRE_FALSE)
    return CM_OK;
  if (*slot >= cases->count || cases->items[*slot].node != added.node) {
    *slot = (uint32_t)cases->count;
    PUSH(draft->arena, *cases, (value_case){WIRE_FALSE, added.node});
  }
  cases->items[*slot].when = circuit_or(&draft->logic, cases->items[*slot].when, added.when);
  return CM_OK;
}

static cm_status translate_select(logic_draft *draft, uint32_t node, node_image *image) {
  circuit *logic = &draft->logic;
  wire open = WIRE_TRUE; /* no condition so far holds */
  for (size_t i = 0; i < draft->ask->flow.nodes.items[node].count; i += 2) {
    wire condition = image_of(draft, operand_of(draft, node, i))->truth.holds;
    wire chosen = circuit_and(logic, open, condition);
    const node_image *value = image_of(draft, operand_of(draft, node, i + 1));
    open = circuit_and(logic, open, wire_not(condition));
    image->truth.holds =
        circuit_or(logic, image->truth.holds, circuit_and(logic, chosen, value->truth.holds));
    image->truth.null =
        circuit_or(logic, image->truth.null, circuit_and(logic, chosen, value->truth.null));
    for (size_t k = 0; k < value->cases.count; k++) {
      const value_case *each = &value->cases.items[k];
      TRY(add_case(draft, &image->cases,
                   (value_case){circuit_and(logic, chosen, each->when), each->node}));
    }
  }
  image->truth.null = circuit_or(logic, image->truth.null, open);
  return CM_OK;
}

/* ---- Values ---- */

static cm_status translate_input(logic_draft *draft, uint32_t node, wire_truth *truth) {
  const dataflow *flow = &draft->ask->flow;
  uint32_t input = flow->nodes.items[node].index;
  const value_domain *domain = input_domain(flow, input);
  if (is_cause_domain(domain)) {
    draft_cause added = {{flow->inputs.items[input].name, .input = input}, claim_that(node), 0};
    return intern_cause(draft, (int64_t[]){input, TERM_VARIABLE, 0}, added, false, &truth->holds);
  }
  if (domain->nullable)
    TRY(compare_step(draft, input, TERM_EQUAL, domain->high + 1, &truth->null));
  if (domain->type == TYPE_BOOLEAN)
    TRY(compare_input(draft, input, TERM_EQUAL, rational_of(true), &truth->holds));
  return CM_OK;
}

/* Gives room to the nodes that have been added, and makes a constant its own one case. */
static cm_status add_constant(logic_draft *draft, term_type type, rational value,
                              node_image *image) {
  dataflow *flow = &draft->ask->flow;
  *image = (node_image){NULL_TRUTH, .constant = true};
  if (rational_failed(value))
    return CM_OK;
  uint32_t node = canonical_of(draft, dataflow_constant(flow, type, value));
  image->truth = (wire_truth){wire_is(WIRE_TRUE, type == TYPE_BOOLEAN && value_holds(value)), 0};
  PUSH(draft->arena, image->cases, (value_case){WIRE_TRUE, node});
  RESERVE(draft->arena, draft->images, flow->nodes.count);
  draft->images.count = flow->nodes.count;
  return flow->status;
}

static cm_status translate_quotient(logic_draft *draft, uint32_t node, wire *null) {
  dataflow *flow = &draft->ask->flow;
  uint32_t divisor = operand_of(draft, node, 1);
  node_image zero, image = *image_of(draft, divisor);
  wire is_zero;
  TRY(add_constant(draft, TYPE_NUMBER, rational_of(0), &zero));
  if (chooses_constants(draft, &image.cases))
    is_zero = compare_constants(draft, TERM_EQUAL, &image.cases, &zero.cases);
  else if (flow->nodes.items[divisor].op == TERM_VARIABLE)
    TRY(compare_input(draft, flow->nodes.items[divisor].index, TERM_EQUAL, rational_of(0),
                      &is_zero));
  else
    TRY(add_general(
        draft,
        dataflow_join(flow, TERM_EQUAL, node_operands(flow, node)[1], zero.cases.items[0].node),
        false, &is_zero));
  *null = circuit_or(&draft->logic, *null, is_zero);
  return CM_OK;
}

static cm_status translate_call(logic_draft *draft, uint32_t node, wire_truth *truth) {
  dataflow *flow = &draft->ask->flow;
  TRY(add_general(draft, dataflow_join(flow, TERM_EQUAL, node, NODE_NULL), true, &truth->null));
  return flow->nodes.items[node].type == TYPE_BOOLEAN
             ? add_general(draft, node, true, &truth->holds)
             : CM_OK;
}

static cm_status translate_operation(logic_draft *draft, uint32_t node, wire_truth *truth) {
  operation each = draft->ask->flow.nodes.items[node];
  if (each.op == TERM_VARIABLE)
    return translate_input(draft, node, truth);
  if (each.op == TERM_CALL)
    return translate_call(draft, node, truth);
  if (is_comparison(each.op))
    return compare(draft, each.op, operand_of(draft, node, 0), operand_of(draft, node, 1), node,
                   each.origin != FROM_READER, truth);
  if (each.op == TERM_NOT || each.op == TERM_HOLDS) {
    wire_truth operand = image_of(draft, operand_of(draft, node, 0))->truth;
    *truth = each.op == TERM_NOT ? (wire_truth){fails(&draft->logic, operand), operand.null}
                                 : (wire_truth){operand.holds, WIRE_FALSE};
    return CM_OK;
  }
  if (each.type == TYPE_BOOLEAN)
    return translate_connective(draft, node, truth);
  for (size_t i = 0; i < each.count && each.op != TERM_LIST; i++)
    truth->null = circuit_or(&draft->logic, truth->null,
                             image_of(draft, operand_of(draft, node, i))->truth.null);
  return each.op == TERM_DIVIDE ? translate_quotient(draft, node, &truth->null) : CM_OK;
}

static cm_status translate(logic_draft *draft, uint32_t node) {
  operation each = draft->ask->flow.nodes.items[node];
  node_image image = {.constant = each.op != TERM_VARIABLE && each.op != TERM_LIST};
  for (size_t i = 0; i < each.count; i++)
    image.constant &= image_of(draft, operand_of(draft, node, i))->constant;
  if (image.constant) {
    TRY(add_constant(draft, each.type, draft->ask->values.items[node], &image));
  } else if (each.op == TERM_SELECT) {
    TRY(translate_select(draft, node, &image));
  } else {
    TRY(translate_operation(draft, node, &image.truth));
    PUSH(draft->arena, image.cases, (value_case){wire_not(image.truth.null), node});
  }
  draft->images.items[node] = image;
  return CM_OK;
}

cm_status draft_logic(inquiry *ask, arena *arena, const bool *needed, logic_draft *draft) {
  const dataflow *model = ask->model;
  bool *wanted;
  *draft = (logic_draft){ask, arena, .cause_of_key.arena = arena};
  TRY(circuit_open(arena, &draft->logic));
  RESERVE(arena, draft->images, ask->flow.nodes.count);
  draft->images.count = ask->flow.nodes.count;
  ALLOC(arena, wanted, model->nodes.count);
  for (size_t node = model->nodes.count; node--;) {
    uint32_t canonical = model->nodes.items[node].canonical;
    wanted[canonical] |= needed[node];
    for (size_t i = 0; wanted[node] && i < model->nodes.items[node].count; i++)
      wanted[model->nodes.items[node_operands(model, node)[i]].canonical] = true;
  }
  for (uint32_t node = 0; node < model->nodes.count; node++)
    if (wanted[node]) {
      TRY(job_poll(ask->job));
      TRY(translate(draft, node));
    }
  TRY(ask->flow.status);
  return draft->logic.status;
}
