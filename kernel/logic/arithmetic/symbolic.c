#include "kernel/logic/arithmetic/symbolic.h"

enum { MOST_CHAINED_CASES = 6 };

static const quantity ZERO = {.denominator.constant = 1};

cm_status symbolic_open(job *job, arena *arena, const dataflow *flow, symbolic *opened) {
  *opened = (symbolic){arena, .flow = flow};
  ALLOC(arena, opened->variable_of, flow->inputs.count);
  memset(opened->variable_of, 0xff, flow->inputs.count * sizeof *opened->variable_of);
  TRY(circuit_open(arena, &opened->logic));
  return arithmetic_open(job, arena, &opened->logic, &opened->theory);
}

static symbolic_value of_truth(wire holds, wire null) {
  return (symbolic_value){ZERO, holds, null, true};
}

static symbolic_value of_number(quantity number, wire null) {
  return (symbolic_value){number, WIRE_FALSE, null, true};
}

static quantity whole(int128 number) { return quantity_of_constant(rational_of(number)); }

/* ---- Inputs ---- */

static bool is_plain_boolean(const value_domain *domain) {
  return domain->type == TYPE_BOOLEAN && !domain->nullable && domain->low < domain->high;
}

static uint32_t variable_of(symbolic *encoding, size_t input) {
  const value_domain *domain = input_domain(encoding->flow, input);
  uint32_t *variable = &encoding->variable_of[input];
  if (*variable == NO_INDEX)
    *variable = is_plain_boolean(domain)
                    ? circuit_input(&encoding->logic)
                    : arithmetic_unknown(encoding->theory,
                                         (interval){domain->low, domain_last_step(domain)});
  return *variable;
}

wire symbolic_step_is(symbolic *encoding, size_t input, int64_t step) {
  uint32_t variable = variable_of(encoding, input);
  if (is_plain_boolean(input_domain(encoding->flow, input)))
    return wire_is(variable, step);
  return quantity_equal(encoding->theory, quantity_of_unknown(encoding->theory, variable),
                        whole(step));
}

/* A choice's symbols mostly follow each other, and each such run is linear in the step. */
static quantity symbol_at(arithmetic *theory, const value_domain *domain, quantity step) {
  const uint32_t *symbols = domain->symbols.items;
  quantity symbol = ZERO;
  for (size_t i = 0; i < domain->symbols.count; i++)
    if (i == 0 || symbols[i] != symbols[i - 1] + 1)
      symbol = quantity_choose(theory, quantity_at_least(theory, step, whole(i)),
                               quantity_add(theory, step, whole((int128)symbols[i] - i)), symbol);
  return symbol;
}

static symbolic_value encode_input(symbolic *encoding, size_t input) {
  const value_domain *domain = input_domain(encoding->flow, input);
  arithmetic *theory = encoding->theory;
  wire null = domain->nullable ? symbolic_step_is(encoding, input, domain->high + 1) : WIRE_FALSE;
  if (domain->type == TYPE_BOOLEAN)
    return of_truth(
        circuit_and(&encoding->logic, symbolic_step_is(encoding, input, 1), wire_not(null)), null);
  quantity step = quantity_of_unknown(theory, variable_of(encoding, input));
  quantity unit = quantity_of_constant(rational_from_steps(1, domain->decimals));
  return of_number(domain->type == TYPE_TEXT ? symbol_at(theory, domain, step)
                                             : quantity_multiply(theory, step, unit),
                   null);
}

/* ---- Operations ---- */

typedef struct symbolic_call {
  symbolic *encoding;
  const operation *node;
  const uint32_t *operands;
  symbolic_operand *value;
  void *context;
} symbolic_call;

static symbolic_value operand_at(const symbolic_call *call, size_t position) {
  return call->value(call->context, call->operands[position]);
}

static wire choose_wire(circuit *logic, wire condition, wire then, wire otherwise) {
  if (then == otherwise)
    return then;
  wire taken = circuit_and(logic, condition, then);
  return circuit_or(logic, taken, circuit_and(logic, wire_not(condition), otherwise));
}

static wire fails(circuit *logic, symbolic_value value) {
  return wire_not(circuit_or(logic, value.holds, value.null));
}

wire symbolic_differ(symbolic *encoding, term_type type, symbolic_value a, symbolic_value b) {
  circuit *logic = &encoding->logic;
  wire either_null = circuit_or(logic, a.null, b.null), unequal = WIRE_FALSE;
  if (either_null != WIRE_TRUE)
    unequal = type == TYPE_BOOLEAN ? circuit_xor(logic, a.holds, b.holds)
                                   : wire_not(quantity_equal(encoding->theory, a.number, b.number));
  return choose_wire(logic, either_null, circuit_xor(logic, a.null, b.null), unequal);
}

static wire operands_equal(const symbolic_call *call, size_t position) {
  term_type type = call->encoding->flow->nodes.items[call->operands[0]].type;
  symbolic_value first = operand_at(call, 0);
  return wire_not(symbolic_differ(call->encoding, type, first, operand_at(call, position)));
}

static symbolic_value apply_connective(const symbolic_call *call) {
  circuit *logic = &call->encoding->logic;
  term_op op = call->node->op;
  wire decided = WIRE_FALSE, null = WIRE_FALSE; /* by an operand that is true, or for AND false */
  for (size_t i = op == TERM_IN; i < call->node->count; i++) {
    symbolic_value next =
        op == TERM_IN ? of_truth(operands_equal(call, i), WIRE_FALSE) : operand_at(call, i);
    null = circuit_or(logic, null, next.null);
    decided = op == TERM_XOR
                  ? circuit_xor(logic, decided, next.holds)
                  : circuit_or(logic, decided, op == TERM_AND ? fails(logic, next) : next.holds);
  }
  if (op == TERM_XOR)
    return of_truth(circuit_and(logic, decided, wire_not(null)), null);
  null = circuit_and(logic, null, wire_not(decided));
  return of_truth(op == TERM_AND ? wire_not(circuit_or(logic, decided, null)) : decided, null);
}

static symbolic_value apply_binary_symbolic(symbolic *encoding, term_op op, symbolic_value left,
                                            symbolic_value right) {
  arithmetic *theory = encoding->theory;
  circuit *logic = &encoding->logic;
  quantity a = left.number, b = right.number;
  wire null = circuit_or(logic, left.null, right.null), holds;
  switch (op) {
  case TERM_ADD:
    return of_number(quantity_add(theory, a, b), null);
  case TERM_SUBTRACT:
    return of_number(quantity_subtract(theory, a, b), null);
  case TERM_MULTIPLY:
    return of_number(quantity_multiply(theory, a, b), null);
  case TERM_DIVIDE:
    null = circuit_or(logic, null, quantity_equal(theory, b, ZERO));
    return of_number(quantity_divide(theory, a, b), null);
  case TERM_MIN:
  case TERM_MAX:
    holds = wire_is(quantity_at_least(theory, a, b), op == TERM_MAX);
    return of_number(quantity_choose(theory, holds, a, b), null);
  case TERM_AT_LEAST:
  case TERM_LESS:
    holds = wire_is(quantity_at_least(theory, a, b), op == TERM_AT_LEAST);
    break;
  default:
    holds = wire_is(quantity_at_least(theory, b, a), op == TERM_AT_MOST);
  }
  return of_truth(circuit_and(logic, holds, wire_not(null)), null);
}

/* One of the different numbers that a selection gives, and when. */
typedef struct select_case {
  quantity number;
  wire taken;
} select_case;

static quantity choose_case(symbolic *encoding, const select_case *cases, size_t count, wire *any) {
  wire in_first, in_second;
  if (count == 1) {
    *any = cases->taken;
    return cases->number;
  }
  quantity first = choose_case(encoding, cases, count / 2, &in_first);
  quantity second = choose_case(encoding, cases + count / 2, count - count / 2, &in_second);
  *any = circuit_or(&encoding->logic, in_first, in_second);
  return quantity_choose(encoding->theory, in_first, first, second);
}

/* A table has many rules and few results. As a balanced tree of those, its number takes few
   unknowns, and short chains of them. */
static quantity select_by_result(const symbolic_call *call) {
  circuit *logic = &call->encoding->logic;
  select_case *cases = arena_alloc(call->encoding->arena, call->node->count / 2, sizeof *cases);
  size_t count = 0;
  wire earlier = WIRE_FALSE;
  if (!cases)
    logic->status = CM_NO_MEMORY;
  for (size_t i = 0; cases && i < call->node->count; i += 2) {
    wire condition = operand_at(call, i).holds;
    symbolic_value value = operand_at(call, i + 1);
    size_t at = 0;
    while (at < count && !(forms_equal(cases[at].number.numerator, value.number.numerator) &&
                           forms_equal(cases[at].number.denominator, value.number.denominator)))
      at++;
    if (value.null != WIRE_TRUE) {
      wire taken = circuit_and(logic, condition, wire_not(earlier));
      cases[at] = (select_case){value.number, circuit_or(logic, cases[at].taken, taken)};
      count += at == count;
    }
    earlier = circuit_or(logic, earlier, condition);
  }
  return count ? choose_case(call->encoding, cases, count, &earlier) : ZERO;
}

static symbolic_value apply_select(const symbolic_call *call) {
  circuit *logic = &call->encoding->logic;
  symbolic_value chosen = of_truth(WIRE_FALSE, WIRE_TRUE);
  bool is_long = call->node->count / 2 > MOST_CHAINED_CASES;
  if (is_long)
    chosen.number = select_by_result(call);
  for (size_t i = call->node->count; i; i -= 2) {
    wire condition = operand_at(call, i - 2).holds;
    symbolic_value value = operand_at(call, i - 1);
    /* Under null any number will do, and the fewer cases the better. */
    if (value.null != WIRE_TRUE && !is_long)
      chosen.number = chosen.null == WIRE_TRUE ? value.number
                                               : quantity_choose(call->encoding->theory, condition,
                                                                 value.number, chosen.number);
    chosen.holds = choose_wire(logic, condition, value.holds, chosen.holds);
    chosen.null = choose_wire(logic, condition, value.null, chosen.null);
  }
  return chosen;
}

static symbolic_value apply_opaque(const symbolic_call *call) {
  arithmetic *theory = call->encoding->theory;
  wire null = call->node->op == TERM_LIST ? WIRE_FALSE : arithmetic_opaque(theory);
  wire holds = circuit_and(&call->encoding->logic, arithmetic_opaque(theory), wire_not(null));
  return (symbolic_value){OPAQUE_QUANTITY, holds, null, true};
}

static symbolic_value apply_unary(const symbolic_call *call, symbolic_value a) {
  arithmetic *theory = call->encoding->theory;
  switch (call->node->op) {
  case TERM_NOT:
    return of_truth(fails(&call->encoding->logic, a), a.null);
  case TERM_HOLDS:
    return of_truth(a.holds, WIRE_FALSE);
  case TERM_ABS:
    return apply_binary_symbolic(call->encoding, TERM_MAX, a,
                                 of_number(quantity_subtract(theory, ZERO, a.number), WIRE_FALSE));
  case TERM_FLOOR:
    return of_number(quantity_floor(theory, a.number), a.null);
  case TERM_ROUND:
    return of_number(quantity_round(theory, a.number, call->node->index), a.null);
  default:
    return a;
  }
}

symbolic_value symbolic_apply(symbolic *encoding, uint32_t node, symbolic_operand *operand,
                              void *context) {
  const operation *each = &encoding->flow->nodes.items[node];
  symbolic_call call = {encoding, each, node_operands(encoding->flow, node), operand, context};
  switch (each->op) {
  case TERM_DECIMAL:
    if (rational_failed(each->constant))
      return of_truth(WIRE_FALSE, WIRE_TRUE);
    return (symbolic_value){quantity_of_constant(each->constant),
                            wire_is(WIRE_TRUE, value_holds(each->constant)), WIRE_FALSE, true};
  case TERM_VARIABLE:
    return encode_input(encoding, each->index);
  case TERM_AND:
  case TERM_OR:
  case TERM_XOR:
  case TERM_IN:
    return apply_connective(&call);
  case TERM_EQUAL:
  case TERM_UNEQUAL:
    return of_truth(wire_is(operands_equal(&call, 1), each->op == TERM_EQUAL), WIRE_FALSE);
  case TERM_SELECT:
    return apply_select(&call);
  case TERM_LIST:
  case TERM_CALL:
    return apply_opaque(&call);
  default: {
    symbolic_value result = apply_unary(&call, operand_at(&call, 0));
    for (size_t i = 1; i < each->count; i++)
      result = apply_binary_symbolic(encoding, each->op, result, operand_at(&call, i));
    return result;
  }
  }
}

/* ---- The graph as it is ---- */

static symbolic_value encoded_value(void *context, uint32_t node) {
  const symbolic *encoding = context;
  return encoding->values.items[encoding->flow->nodes.items[node].canonical];
}

/* Without recursion: a chain of rules is as deep as it is long. */
static cm_status encode_cone(symbolic *encoding, uint32_t root) {
  const dataflow *flow = encoding->flow;
  index_list *pending = &encoding->pending;
  RESERVE(encoding->arena, encoding->values, flow->nodes.count);
  encoding->values.count = flow->nodes.count;
  PUSH(encoding->arena, *pending, root);
  while (pending->count) {
    size_t waiting = pending->count;
    uint32_t node = flow->nodes.items[pending->items[waiting - 1]].canonical;
    symbolic_value *value = &encoding->values.items[node];
    for (size_t i = 0; !value->encoded && i < flow->nodes.items[node].count; i++)
      if (!encoded_value(encoding, node_operands(flow, node)[i]).encoded)
        PUSH(encoding->arena, *pending, node_operands(flow, node)[i]);
    if (pending->count > waiting)
      continue;
    if (!value->encoded)
      *value = symbolic_apply(encoding, node, encoded_value, encoding);
    pending->count--;
  }
  return CM_OK;
}

symbolic_value symbolic_node(symbolic *encoding, uint32_t node) {
  if (encoding->status == CM_OK)
    encoding->status = encode_cone(encoding, node);
  return encoding->status == CM_OK ? encoded_value(encoding, node)
                                   : of_truth(WIRE_FALSE, WIRE_TRUE);
}

cm_status symbolic_try(symbolic *encoding, const wire *assumed, size_t count, uint64_t *budget,
                       int64_t *steps, answer *found) {
  const dataflow *flow = encoding->flow;
  arithmetic *theory = encoding->theory;
  const uint32_t *variables = encoding->variable_of;
  TRY(encoding->status);
  for (size_t i = 0; i < flow->inputs.count; i++)
    if (variables[i] != NO_INDEX && is_plain_boolean(input_domain(flow, i)))
      arithmetic_prefer(theory, wire_is(variables[i], steps[i]));
    else if (variables[i] != NO_INDEX)
      arithmetic_prefer_value(theory, variables[i], steps[i]);
  TRY(arithmetic_try(theory, assumed, count, budget, found));
  for (size_t i = 0; arithmetic_has_values(theory) && i < flow->inputs.count; i++)
    if (variables[i] != NO_INDEX)
      steps[i] = is_plain_boolean(input_domain(flow, i))
                     ? arithmetic_holds(theory, variables[i])
                     : (int64_t)arithmetic_value(theory, variables[i]);
  return CM_OK;
}
