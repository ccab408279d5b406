#include "kernel/spec/computed/formula.h"

#include "base/limits.h"
#include "model/test_values.h"

typedef struct formula_writer {
  buffer *out;
  const dataflow *flow;
  const rational *values;
  size_t depth;
  bool varies; /* with an input */
} formula_writer;

static void put_node(formula_writer *to, uint32_t node);

static const char *infix_of(term_op op) {
  static const char *const signs[TERM_SELECT + 1] = {
      [TERM_AND] = "and",    [TERM_OR] = "or",      [TERM_XOR] = "xor", [TERM_ADD] = "+",
      [TERM_SUBTRACT] = "-", [TERM_MULTIPLY] = "*", [TERM_DIVIDE] = "/"};
  return is_comparison(op) ? comparison_symbol(op) : signs[op];
}

static void put_call(formula_writer *to, const char *name, uint32_t node, size_t first) {
  buffer_format(to->out, "%s(", name);
  for (size_t i = first; i < to->flow->nodes.items[node].count; i++) {
    buffer_text(to->out, i > first ? ", " : "");
    put_node(to, node_operands(to->flow, node)[i]);
  }
  buffer_char(to->out, ')');
}

static void put_infix(formula_writer *to, uint32_t node, term_op op) {
  for (size_t i = 0; i < to->flow->nodes.items[node].count; i++) {
    uint32_t operand = node_operands(to->flow, node)[i];
    term_op inner = to->flow->nodes.items[operand].op;
    bool bare = !infix_of(inner) || (is_arithmetic(inner) && is_comparison(op)) ||
                (inner == op && (!i || op == TERM_ADD));
    buffer_format(to->out, i ? " %s %s" : "%.0s%s", infix_of(op), bare ? "" : "(");
    put_node(to, operand);
    buffer_text(to->out, bare ? "" : ")");
  }
}

static void put_cases(formula_writer *to, uint32_t node) {
  bool is_list = to->flow->nodes.items[node].op == TERM_LIST;
  const uint32_t *pairs = node_operands(to->flow, node);
  size_t shown = 0;
  buffer_text(to->out, is_list ? "[" : "");
  for (size_t i = 0; i < to->flow->nodes.items[node].count && (is_list || !shown); i += 2)
    if (value_holds(to->values[pairs[i]])) {
      buffer_text(to->out, shown++ ? ", " : "");
      put_node(to, pairs[i + 1]);
    }
  buffer_text(to->out, is_list ? "]" : shown ? "" : "null");
}

static void put_untyped(formula_writer *to, uint32_t node) {
  static const char *const names[TERM_SELECT + 1] = {[TERM_NOT] = "not ",
                                                     [TERM_MIN] = "min",
                                                     [TERM_MAX] = "max",
                                                     [TERM_ABS] = "abs",
                                                     [TERM_FLOOR] = "floor"};
  const operation *each = &to->flow->nodes.items[node];
  if (each->op == TERM_NAME || each->op == TERM_HOLDS || each->op == TERM_ROUND) {
    put_node(to, node_operands(to->flow, node)[0]);
  } else if (each->op == TERM_IN) {
    put_node(to, node_operands(to->flow, node)[0]);
    put_call(to, " in ", node, 1);
  } else if (infix_of(each->op)) {
    put_infix(to, node, each->op);
  } else if (names[each->op]) {
    put_call(to, names[each->op], node, 0);
  } else if (each->op != TERM_CALL && to->values) {
    put_cases(to, node);
  } else {
    to->varies = true;
    buffer_text(to->out, each->text ? each->text : "...");
  }
}

static void put_node(formula_writer *to, uint32_t node) {
  const operation *each = &to->flow->nodes.items[node];
  bool is_word = each->op == TERM_NAME || each->op == TERM_VARIABLE;
  if (each->op == TERM_DECIMAL && (each->origin != FROM_FORMULA || each->type == TYPE_TEXT)) {
    put_value(to->out, to->flow, each->type, NULL, each->constant);
  } else if (each->text && (is_word || each->origin == FROM_FORMULA)) {
    to->varies |= canonical_at(to->flow, node)->op != TERM_DECIMAL;
    buffer_text(to->out, each->text);
  } else if (to->depth == LIMIT_NESTING) {
    to->varies = true;
    buffer_text(to->out, "...");
  } else {
    to->depth++;
    put_untyped(to, node);
    to->depth--;
  }
}

bool put_expression(buffer *out, const dataflow *flow, uint32_t node, const rational *values) {
  formula_writer to = {out, flow, values, .depth = 0};
  put_node(&to, node);
  return !to.varies;
}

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

void put_claim(buffer *out, const dataflow *flow, claim made) {
  formula_writer to = {out, flow, .depth = 0};
  uint32_t node = claim_node(made);
  term_op op = flow->nodes.items[node].op;
  if (is_comparison(op)) {
    put_infix(&to, node, claim_denies(made) ? comparison_negation(op) : op);
    return;
  }
  bool bracketed = claim_denies(made) && op != TERM_VARIABLE && op != TERM_NAME;
  buffer_text(out, bracketed ? "not (" : claim_denies(made) ? "not " : "");
  put_node(&to, node);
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
