#include "kernel/spec/computed/formula.h"

#include "model/test_values.h"

/* The operation that a node's value comes from, past choices and the names of those. */
static uint32_t chosen_source(const dataflow *flow, uint32_t result, const rational *values) {
  for (uint32_t node = result;;) {
    const operation *each = &flow->nodes.items[node];
    const uint32_t *operands = node_operands(flow, node);
    size_t at = 0;
    while (each->op == TERM_SELECT && at < each->count && !value_holds(values[operands[at]]))
      at += 2;
    bool is_use =
        each->op == TERM_NAME && (node == result || canonical_at(flow, node)->op == TERM_SELECT ||
                                  canonical_at(flow, node)->op == TERM_LIST);
    if (!is_use && (each->op != TERM_SELECT || at == each->count))
      return node;
    node = operands[is_use ? 0 : at + 1];
  }
}

bool put_case(buffer *out, const dataflow *flow, uint32_t result, const rational *values) {
  return put_expression(out, flow, chosen_source(flow, result, values), values);
}

void put_node_value(buffer *out, const dataflow *flow, uint32_t node, const rational *values) {
  uint32_t source = chosen_source(flow, node, values);
  const operation *each = &flow->nodes.items[source];
  if (each->op != TERM_LIST) {
    put_value(out, flow, each->type, flow->nodes.items[node].domain, values[node]);
    return;
  }
  buffer_char(out, '[');
  for (size_t i = 0, listed = 0; i < each->count; i += 2)
    if (value_holds(values[node_operands(flow, source)[i]])) {
      buffer_text(out, listed++ ? ", " : "");
      put_node_value(out, flow, node_operands(flow, source)[i + 1], values);
    }
  buffer_char(out, ']');
}

term_op claimed_operation(const dataflow *flow, claim made) {
  term_op op = flow->nodes.items[claim_node(made)].op;
  return is_comparison(op) && claim_denies(made) ? comparison_negation(op) : op;
}

void put_claim(buffer *out, const dataflow *flow, claim made) {
  uint32_t node = claim_node(made);
  term_op op = claimed_operation(flow, made);
  if (is_comparison(op)) {
    put_compared(out, flow, node, op);
    return;
  }
  bool bracketed = claim_denies(made) && op != TERM_VARIABLE && op != TERM_NAME;
  buffer_text(out, bracketed ? "not (" : claim_denies(made) ? "not " : "");
  put_expression(out, flow, node, NULL);
  buffer_text(out, bracketed ? ")" : "");
}

bool is_atom(const dataflow *flow, size_t node) {
  const operation *each = &flow->nodes.items[node];
  return each->type == TYPE_BOOLEAN && (each->op == TERM_VARIABLE || each->op == TERM_CALL ||
                                        each->op == TERM_IN || is_comparison(each->op));
}

uint32_t lone_input_of(const dataflow *flow, size_t atom) {
  const operation *each = &flow->nodes.items[atom];
  uint32_t input = each->op == TERM_VARIABLE ? each->index : NO_INDEX;
  for (size_t i = 0; i < each->count; i++) {
    const operation *operand = canonical_at(flow, node_operands(flow, atom)[i]);
    if (operand->op == TERM_DECIMAL)
      continue;
    if (operand->op != TERM_VARIABLE || input != NO_INDEX || each->op == TERM_CALL)
      return NO_INDEX;
    input = operand->index;
  }
  return input;
}

const char *rule_labels(arena *arena, const dataflow *flow, const index_list *rules) {
  buffer names = {.arena = arena};
  for (size_t i = 0; i < MIN(rules->count, MOST_RULES_NAMED); i++) {
    if (i)
      buffer_text(&names, i + 1 == rules->count ? " and " : ", ");
    buffer_text(&names, flow->rules.items[rules->items[i]].label);
  }
  if (rules->count > MOST_RULES_NAMED)
    buffer_format(&names, " and %s more", grouped(rules->count - MOST_RULES_NAMED).text);
  return buffer_string(&names);
}
