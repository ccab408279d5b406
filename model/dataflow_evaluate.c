/* The meaning of each operation of a dataflow graph. */
#include <assert.h>

#include "base/random.h"
#include "model/dataflow.h"
#include "model/decimal128.h"

rational apply_binary(term_op op, rational a, rational b) {
  if (rational_failed(a) || rational_failed(b)) {
    if (rational_overflowed(a) || rational_overflowed(b))
      return RATIONAL_OVERFLOW;
    return is_equality(op) ? rational_of(values_equal(a, b) == (op == TERM_EQUAL))
                           : RATIONAL_UNDEFINED;
  }
  switch (op) {
  case TERM_ADD:
    return rational_add(a, b);
  case TERM_SUBTRACT:
    return rational_subtract(a, b);
  case TERM_MULTIPLY:
    return rational_multiply(a, b);
  case TERM_DIVIDE:
    return rational_divide(a, b);
  case TERM_MIN:
    return rational_compare(a, b) <= 0 ? a : b;
  case TERM_MAX:
    return rational_compare(a, b) >= 0 ? a : b;
  default:
    assert(is_comparison(op));
    return rational_of(comparison_accepts(op, rational_compare(a, b)));
  }
}

static rational apply_unary(const operation *node, rational a) {
  if (rational_failed(a))
    return node->op == TERM_HOLDS && !rational_overflowed(a) ? rational_of(false) : a;
  switch (node->op) {
  case TERM_NOT:
    return rational_of(!a.numerator);
  case TERM_ABS:
    return a.numerator < 0 ? rational_negate(a) : a;
  case TERM_FLOOR:
    return rational_floor(a);
  case TERM_ROUND:
    return rational_round(a, node->index);
  default:
    return a;
  }
}

typedef struct application {
  const operation *node;
  const uint32_t *operands;
  operand_value *value;
  const void *context;
} application;

static rational operand_at(const application *call, size_t position) {
  return call->value(call->context, call->operands[position]);
}

/* TERM_IN is an OR of equalities. */
static rational apply_connective(const application *call) {
  term_op op = call->node->op;
  rational result = rational_of(op == TERM_AND);
  rational subject = op == TERM_IN ? operand_at(call, 0) : result;
  for (size_t i = op == TERM_IN; i < call->node->count; i++) {
    rational next = operand_at(call, i);
    if (op == TERM_IN)
      next = apply_binary(TERM_EQUAL, subject, next);
    if (rational_failed(next))
      result = rational_overflowed(result) ? result : next;
    else if (op != TERM_XOR && value_holds(next) == (op != TERM_AND))
      return next;
    else if (op == TERM_XOR && !rational_failed(result))
      result.numerator ^= next.numerator;
  }
  return result;
}

static uint128 hash_item(uint128 hash, rational item) {
  item = rational_reduce(item);
  uint64_t words[] = {(uint64_t)item.numerator, (uint64_t)(item.numerator >> 64),
                      (uint64_t)item.denominator, (uint64_t)(item.denominator >> 64)};
  for (size_t i = 0; i < COUNT_OF(words); i++)
    hash = hash << 64 | scramble((uint64_t)(hash >> 64) + scramble((uint64_t)hash + words[i] + 1));
  return hash;
}

static rational apply_guarded(const application *call) {
  uint128 hash = 0;
  for (size_t i = 0; i < call->node->count; i += 2) {
    rational condition = operand_at(call, i);
    if (rational_overflowed(condition))
      return condition;
    if (!value_holds(condition))
      continue;
    rational item = operand_at(call, i + 1);
    if (call->node->op == TERM_SELECT || rational_overflowed(item))
      return item;
    hash = hash_item(hash, item);
  }
  return call->node->op == TERM_SELECT ? RATIONAL_UNDEFINED : rational_of((int128)(hash >> 1));
}

static rational apply_function(const application *call) {
  rational operands[MOST_CALL_OPERANDS];
  for (size_t i = 0; i < call->node->count; i++) {
    operands[i] = operand_at(call, i);
    if (rational_overflowed(operands[i]))
      return operands[i];
  }
  return call->node->function(operands, call->node->count);
}

rational apply_operation(const dataflow *flow, size_t node, operand_value *operand,
                         const void *context) {
  application call = {&flow->nodes.items[node], node_operands(flow, node), operand, context};
  switch (call.node->op) {
  case TERM_DECIMAL:
    return call.node->constant;
  case TERM_NAME:
  case TERM_NOT:
  case TERM_HOLDS:
  case TERM_ABS:
  case TERM_FLOOR:
  case TERM_ROUND:
    return apply_unary(call.node, operand_at(&call, 0));
  case TERM_AND:
  case TERM_OR:
  case TERM_XOR:
  case TERM_IN:
    return apply_connective(&call);
  case TERM_SELECT:
  case TERM_LIST:
    return apply_guarded(&call);
  case TERM_CALL:
    return apply_function(&call);
  default: {
    rational result = operand_at(&call, 0);
    if (flow->rounds && is_arithmetic(call.node->op))
      return decimal128_apply(call.node->op, result, operand_at(&call, 1));
    for (size_t i = 1; i < call.node->count; i++)
      result = apply_binary(call.node->op, result, operand_at(&call, i));
    return result;
  }
  }
}

static rational stored_value(const void *values, uint32_t node) {
  return ((const rational *)values)[node];
}

void dataflow_evaluate(const dataflow *flow, const rational *inputs, rational *values) {
  for (size_t node = 0; node < flow->nodes.count; node++) {
    const operation *each = &flow->nodes.items[node];
    values[node] = each->canonical != node     ? values[each->canonical]
                   : each->op == TERM_VARIABLE ? inputs[each->index]
                                               : apply_operation(flow, node, stored_value, values);
  }
}

void dataflow_evaluate_steps(const dataflow *flow, const int64_t *steps, rational *values) {
  rational *inputs = values + flow->nodes.count;
  for (size_t i = 0; i < flow->inputs.count; i++)
    inputs[i] = domain_value(input_domain(flow, i), steps[i]);
  dataflow_evaluate(flow, inputs, values);
}
